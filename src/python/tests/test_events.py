"""Events as they come: observe, and the forecasts of the next one."""

import copy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dynemb


@pytest.fixture(scope="module")
def directed(messages: pd.DataFrame) -> dynemb.Model:
    return dynemb.Forecaster(every="1w", until="2024-02-05", directed=True, threads=1).fit(messages)


@pytest.fixture
def live(directed: dynemb.Model) -> dynemb.Model:
    return copy.deepcopy(directed)


def test_direction_counts(live: dynemb.Model) -> None:
    """Everyone writes to the next three in their team, and never to those before."""
    assert live.score("a5", "a6") > 5 * live.score("a6", "a5")
    assert set(live.predict_next("a5", top=3)["target"]) == {"a6", "a7", "a8"}


def test_a_loaded_model_knows_its_direction(live: dynemb.Model, tmp_path: Path) -> None:
    live.save(tmp_path / "model")
    assert dynemb.load(tmp_path / "model").get_params()["directed"]


def test_numbers_follow_the_time_format_of_the_fit() -> None:
    days = np.arange(27)
    events = {"source": days % 3, "target": (days + 1) % 3, "time": 20240101 + days}
    model = dynemb.Forecaster(every="1w", time_format="%Y%m%d").fit(events)
    assert model.observe(0, 2, 20240128).describe()["newest"] == "2024-01-28"


def test_lists_and_scores_agree(live: dynemb.Model) -> None:
    links = live.predict_next(["a5", "b1"], top=4, at="2024-02-06")
    seconds = pd.Timestamp("2024-02-06").timestamp()
    assert_allclose(live.score_next(links, at=seconds), links["score"], rtol=1e-4)
    assert 0.7 < live.score_next("a5", live.nodes_).sum() < 1.3
    with pytest.raises(dynemb.OptionError, match="at="):
        live.score_next("a5", "a6", at=pd.Timestamp("2024-01-02"))


def test_every_way_to_observe(live: dynemb.Model, last_week: pd.DataFrame, tmp_path: Path) -> None:
    events = last_week[:40]
    events.to_csv(tmp_path / "events.csv", index=False)
    seconds = events["time"].map(pd.Timestamp.timestamp).to_numpy()
    singly = copy.deepcopy(live)
    for source, target, time in zip(events["source"], events["target"], seconds, strict=True):
        singly.observe(source, target, time)
    expected = singly.score_next(events)
    assert (expected != live.score_next(events)).all()
    for given in (
        [events],
        [tmp_path / "events.csv"],
        [events["source"], events["target"], events["time"]],
        [events["source"].tolist(), events["target"].to_numpy(), seconds.astype(int), 1],
    ):
        assert_array_equal(copy.deepcopy(live).observe(*given).score_next(events), expected)


def test_ids_stay_integers_as_nodes_arrive() -> None:
    ids = np.arange(60)
    events = {"source": ids % 6, "target": (ids + 1) % 6, "time": 3600.0 * ids}
    model = dynemb.Forecaster(every="1d", directed=True).fit(events)
    model.observe(np.array([5, 7]), np.array([7, 8]), 3600 * 60)
    assert model.nodes_.tolist() == [0, 1, 2, 3, 4, 5, 7, 8]
    assert model.observe(7, "eight", 3600 * 61).nodes_[-2:].tolist() == ["8", "eight"]


def test_an_unknown_name_can_be_a_newcomer(live: dynemb.Model) -> None:
    scores = live.score_next("nobody", ["a1", "stranger"], unknown="new")
    assert ((scores > 0) & (scores < 1)).all()
    for predict in (live.predict, live.predict_next):
        links = predict(["x", "a1", "y"], top=2, unknown="new")
        assert links["source"].tolist() == ["x", "x", "a1", "a1", "y", "y"]
        assert set(predict("a1", among=["z", "a2"], unknown="new")["target"]) == {"z", "a2"}
        assert set(predict(["x", "a1"], unknown="nan")["source"]) == {"a1"}


def test_why_agrees_with_the_rows(live: dynemb.Model, messages: pd.DataFrame) -> None:
    past = messages[messages["time"] < "2024-02-05"].groupby(["source", "target"])["time"]
    for predict in (live.predict, live.predict_next):
        links = predict("a5", among=["a6", "a11", "b1"], why=True).set_index("target")
        assert links["events"].to_dict() == {"a6": past.size()["a5", "a6"], "a11": 0, "b1": 0}
        assert links["last_time"]["a6"] == past.max()["a5", "a6"]
        assert pd.isna(links["last_time"]["b1"])
        assert (links["steps"]["a11"], links["via"]["a11"], links["via"]["b1"]) == (2, ("a8",), ())
    assert live.predict([], why=True).empty


def test_surprise_is_the_score_just_before(live: dynemb.Model, last_week: pd.DataFrame) -> None:
    events = last_week[:20].reset_index(drop=True)
    table = live.surprise(events)
    assert table[list(events)].values.tolist() == events.values.tolist()
    streamed, expected = copy.deepcopy(live), []
    for source, target, time in events.itertuples(index=False):
        expected.append(-np.log(live.score_next(source, target, at=time)[0]))
        live.observe(source, target, time)
    assert_allclose(table["surprise"], expected, rtol=1e-3)
    halves = [streamed.surprise(half, observe=True) for half in (events[:9], events[9:])]
    assert_array_equal(pd.concat(halves)["surprise"], table["surprise"])


def test_a_long_table_of_surprises_can_be_stopped(live: dynemb.Model) -> None:
    rows = np.arange(5000)
    times = pd.date_range("2024-02-05", periods=rows.size, freq="min", tz="UTC")
    events, reports = pd.DataFrame({"source": rows % 7, "target": rows % 5, "time": times}), []
    live.progress = lambda _, done, total: reports.append(done)
    sliced = live.surprise(events)
    assert len(reports) > 1
    live.progress = lambda _, done, total: 1 / (done == 0)
    with pytest.raises(ZeroDivisionError):
        live.surprise(events)
    assert_array_equal(live.surprise(events, observe=True)["surprise"], sliced["surprise"])


def test_a_far_jump_is_refused_until_allowed(live: dynemb.Model) -> None:
    with pytest.raises(dynemb.DataError, match="max_gap="):
        live.observe("a1", "new", "2042-02-05")
    assert "new" not in live.nodes_
    assert "new" in live.observe("a1", "new", "2025-02-05", max_gap="none").nodes_


def test_a_batch_id_settles_a_retry(live: dynemb.Model, last_week: pd.DataFrame) -> None:
    repeated = [live.update(last_week, batch=name).repeated_ for name in ("one", "one", "two")]
    assert repeated == [False, True, False]


def test_one_thread_observes_while_others_ask(live: dynemb.Model) -> None:
    start = pd.Timestamp("2024-02-05").timestamp()

    def observe() -> None:
        for event in range(300):
            live.observe("a1", f"new{event}", start + event)

    with ThreadPoolExecutor(4) as pool:
        observer = pool.submit(observe)
        lists = list(pool.map(lambda _: live.predict_next("a1", top=3), range(100)))
        observer.result()
    assert {name for links in lists for name in links["target"]} <= set(live.nodes_)
    assert len(live.nodes_) == 340
