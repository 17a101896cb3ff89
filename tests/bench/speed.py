"""Elapsed seconds for one job each, by method, with libdynemb's first. Every tool has all cores."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import orcut
import pandas as pd
import peers
from accuracy import OURS
from peers import Array

import dynemb

WEEKS, WEEK, EVENTS_PER_NODE = 16, 7 * 86400, 10


def seconds(job: Callable[[], object]) -> float:
    start = time.monotonic()
    job()
    return time.monotonic() - start


def read_numbered(path: Path) -> tuple[Array, Array, int]:
    """Sources and targets as numbers from 0, each event's age in weeks, and the count of nodes."""
    rows = pd.read_csv(path)
    ends, names = pd.factorize(np.concatenate([rows.source, rows.target]))
    return ends.reshape(2, -1), (rows.time.max() - rows.time.to_numpy()) // WEEK, len(names)


def whole_fit(build: Path, nodes: int) -> dict[str, float]:
    """From a CSV file to vectors. Ours also learns to forecast, and saves its model."""
    with tempfile.TemporaryDirectory(dir=build) as folder:
        path = Path(folder, "events.csv")
        with path.open("w") as file:
            shape = map(str, (nodes, nodes * EVENTS_PER_NODE, WEEKS))
            subprocess.run([build / "tests/bench/generate", *shape], stdout=file, check=True)

        def ours() -> None:
            fit = ["fit", str(path), "--every", "1w", "-o", f"{folder}/model"]
            subprocess.run([build / "dynemb", *fit], check=True)

        def spectral() -> None:
            (sources, targets), ages, size = read_numbered(path)
            peers.spectral(peers.undirected(sources, targets, size, peers.FADING**ages))

        def cleora() -> None:
            ends, _, size = read_numbered(path)
            peers.cleora(zip(*ends.tolist(), strict=True), size)

        jobs = {OURS: ours, "spectral vectors": spectral, "pycleora": cleora}
        return {method: seconds(job) for method, job in jobs.items()}


def curvature(path: Path) -> dict[str, float]:
    """From an array of edges to their exact curvatures, which must agree."""
    pairs = np.loadtxt(path, int)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    solvers: dict[str, Callable[[Array], Array]] = {
        OURS: lambda edges: dynemb.curvature(edges, progress=False).curvature.to_numpy(),
        "orcut": lambda edges: orcut.curvature(edges, "nonlazy", backend="native"),
    }
    times, values = {}, []
    for method, solve in solvers.items():
        solve(pairs[:100])  # loads and compiles whatever it needs
        start = time.monotonic()
        values.append(solve(pairs))
        times[method] = time.monotonic() - start
    np.testing.assert_allclose(np.sort(values[0]), np.sort(values[1]), atol=1e-9)
    return times
