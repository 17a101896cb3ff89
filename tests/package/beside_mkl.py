"""With MKL loaded and at work, the package gives the command's bytes, and survives forks during an
update. Usage: beside_mkl.py BUILD, after `make demo`."""

import ctypes
import multiprocessing
import subprocess
import sys
import tempfile
import threading
import warnings
from pathlib import Path

import numpy as np

BUILD = Path(sys.argv[1])
MESSAGES, NEXT_WEEK = BUILD / "demo/messages.csv", BUILD / "demo/week9.csv"


def put_mkl_first() -> None:
    """Its symbols become global, so that they would answer any later library's call of a BLAS."""
    ones = np.ones((500, 500))
    assert (ones @ ones == 500).all()
    mapped = Path("/proc/self/maps").read_text().split()
    ctypes.CDLL(next(word for word in mapped if "libmkl_rt" in word), ctypes.RTLD_GLOBAL)
    assert ctypes.CDLL(None).cblas_sgemm


def main(folder: Path) -> None:
    put_mkl_first()
    import dynemb

    for name, kind in (("rnne", dynemb.RNNE), ("dylfg", dynemb.DyLFG)):
        ours, commands = folder / "package", folder / "command"
        model = kind(every="1w", epochs=3, threads=2).fit(MESSAGES)
        model.save(ours)
        flags = ["--every", "1w", "--model", name, "--set", "epochs=3", "--threads", "2"]
        subprocess.run([BUILD / "dynemb", "fit", MESSAGES, *flags, "-o", commands], check=True)
        assert ours.read_bytes() == commands.read_bytes(), name

    settings = {"epochs": 200, "until": "2024-03-04"}
    update = threading.Thread(target=model.update, args=[NEXT_WEEK], kwargs=settings)
    before = model.embed()
    update.start()
    forks = 0
    while update.is_alive():
        child = multiprocessing.get_context("fork").Process(target=model.predict, args=["ops7"])
        child.start()
        child.join(20)
        child.kill()
        assert child.exitcode == 0
        forks += 1
    assert forks > 1
    assert not model.embed().equals(before)
    print(f"hosts: the same bytes, and {forks} forks during an update")


warnings.filterwarnings("ignore", ".*fork")
with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
