"""The library as a guest: threads, signals, child processes and other numerical packages."""

import importlib.util
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal

import dynemb


def test_ctrl_c_stops_a_fit(messages: pd.DataFrame) -> None:
    sent = []

    def interrupt_once(*_: object) -> None:
        if not sent:
            sent.append(True)
            os.kill(os.getpid(), signal.SIGINT)

    threads = threading.active_count()
    model = dynemb.DyLFG(every="1w", epochs=10**6, progress=interrupt_once)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's & ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(messages)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert threading.active_count() == threads


def test_a_callback_cancels_an_update(model: dynemb.Model, last_week: pd.DataFrame) -> None:
    before = model.embed()
    model.progress = lambda *_: model.embed()
    with pytest.raises(RuntimeError, match="being updated"):
        model.update(last_week, until="2024-02-12")
    assert_frame_equal(model.embed(), before, check_exact=True)


def test_the_bar_is_drawn_and_cleared(
    messages: pd.DataFrame, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("dynemb._progress._REDRAW_SECONDS", 0)
    dynemb.DyLFG(every="1w", epochs=2).fit(messages)
    assert capsys.readouterr() == ("", "")
    dynemb.DyLFG(every="1w", epochs=2, progress=True).fit(messages)
    drawn = capsys.readouterr().err.split("\r")
    assert any("[#" in line for line in drawn)
    assert drawn[-2].isspace()


def test_the_gil_is_released(tmp_path: Path) -> None:
    """The library waits to read a pipe that only another Python thread can fill."""
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit((tmp_path / "pipe").write_text, "source,target\na,b\n")
        assert dynemb.describe(tmp_path / "pipe")["nodes"] == 2


def test_queries_during_an_update(model: dynemb.Model, last_week: pd.DataFrame) -> None:
    before = model.score("a1", "a2")[0]
    with ThreadPoolExecutor(4) as pool:
        update = pool.submit(model.update, last_week)
        seen = set(pool.map(lambda _: model.score("a1", "a2")[0], range(100)))
    assert seen <= {before, update.result().score("a1", "a2")[0]}


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork")
def test_child_processes(method: str, messages: pd.DataFrame) -> None:
    model = dynemb.DyLFG(every="1w", epochs=2, threads=2).fit(messages)
    with multiprocessing.get_context(method).Pool(1) as pool:
        refitted = pool.apply_async(model.fit, [messages]).get(120)
        scores = pool.apply_async(model.score, [messages]).get(120)
    assert_frame_equal(refitted.embed(), model.embed(), check_exact=True)
    assert_array_equal(scores, model.score(messages))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_during_an_update(model: dynemb.Model, last_week: pd.DataFrame) -> None:
    """The child has the model as it was before, and may update it itself."""
    before = model.score("a1", "a2")
    reporting, forked = threading.Event(), threading.Event()

    def wait_for_the_fork(*_: object) -> None:
        reporting.set()
        forked.wait(60)

    def in_the_child() -> None:
        model.progress = False
        assert model.score("a1", "a2") == before
        assert model.update(last_week).rows_taken_ == len(last_week)

    model.progress = wait_for_the_fork
    child = multiprocessing.get_context("fork").Process(target=in_the_child, daemon=True)
    with ThreadPoolExecutor(1) as pool:
        update = pool.submit(model.update, last_week, until="2024-02-12")
        assert reporting.wait(60)
        child.start()
        forked.set()
    child.join(60)
    assert (child.exitcode, update.result().rows_taken_) == (0, len(last_week))


@pytest.mark.parametrize("neighbour", ["scipy.linalg", "torch"])
def test_either_order_of_imports(neighbour: str) -> None:
    if importlib.util.find_spec(neighbour) is None:
        pytest.skip(f"{neighbour} is not installed")
    script = Path(__file__).with_name("beside.py")
    first, second = (
        subprocess.check_output([sys.executable, script, *order], timeout=300)
        for order in ([neighbour, "dynemb"], ["dynemb", neighbour])
    )
    assert first == second


def test_ctrl_c_stops_a_large_predict(model: dynemb.Model) -> None:
    def interrupt(*_: object) -> None:
        raise KeyboardInterrupt

    model.progress = interrupt
    for nodes in (None, list(model.nodes_) * 500):
        with pytest.raises(KeyboardInterrupt):
            model.predict(nodes)
