"""Pictures of forecasts, vectors, drift and backtests. They need matplotlib.

Each function draws on `ax`, or on a new figure, and returns the axes.
"""

from collections.abc import Iterable
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._errors import DataError
from ._library import Array
from ._model import Model
from ._nodes import Side

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["backtest", "drift", "forecast", "node_map"]


def _axes(ax: "Axes | None", title: str, x: str, y: str, height: float = 4.5) -> "Axes":
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plots need matplotlib: pip install matplotlib") from error
        ax = pyplot.subplots(figsize=(8, height), layout="constrained")[1]
    ax.set(title=title, xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _label(name: object) -> str:
    """Matplotlib reads $...$ as a formula, and leaves names that open with _ out of a legend."""
    return f" {name}".replace("$", r"\$")


def _finish_timeline(ax: "Axes") -> "Axes":
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _directions(vectors: pd.DataFrame) -> Array:
    """Rows of length 1, without those of nodes that have had no edge."""
    rows = vectors.to_numpy()
    rows = rows[rows.any(axis=1)]
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def forecast(links: pd.DataFrame, *, ax: "Axes | None" = None) -> "Axes":
    """A bar for each link in the result of `predict`."""
    height = min(1.5 + 0.3 * len(links), 30)
    ax = _axes(ax, "Likeliest links", "probability in the next snapshot", "", height)
    pairs = zip(links["source"], links["target"], strict=True)
    labels = [_label(f"{source} \N{EN DASH} {target}") for source, target in pairs]
    bars = ax.barh(range(len(links)), links["score"], tick_label=labels or None)
    ax.bar_label(bars, fmt=lambda score: f"{100 * score:#.3g}%", padding=3)
    ax.xaxis.set_major_formatter(lambda score, _: f"{100 * score:.3g}%")
    ax.margins(x=0.1, y=0.02)
    ax.invert_yaxis()
    return ax


def node_map(
    model: Model, nodes: Any = (), *, side: Side | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Every node on the two principal axes of the vectors' directions, and the paths of `nodes`."""
    ax = _axes(ax, "Nodes, and their paths over time", "", "", height=6.5)
    # As in `similar`, how active a node is does not count.
    structure = slice(-1 if model.describe()["options"]["activity"] == "true" else None)
    newest = _directions(model.embed().iloc[:, structure])
    centre = newest.mean(axis=0)
    centred = newest - centre
    plane = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    size = float(np.clip(5000 / len(newest), 1, 20))
    x, y = (centred @ plane).T
    ax.scatter(x, y, s=size, color="0.75", linewidths=0, rasterized=True)
    followed = model.embed(nodes, side=side).index
    history = model.hindsight().droplevel("snapshot") if len(followed) else pd.DataFrame()
    for node in followed:
        x, y = (
            (_directions(history.iloc[history.index.isin([node]), structure]) - centre) @ plane
        ).T
        name = _label(node[-1] if isinstance(node, tuple) else node)
        (now,) = ax.plot(x[-1:], y[-1:], "o", ms=9, markeredgecolor="white", label=name, zorder=3)
        for step, strength in enumerate(np.linspace(0.25, 1, len(x))[1:]):
            ax.plot(x[step : step + 2], y[step : step + 2], color=now.get_color(), alpha=strength)
    if len(followed):
        ax.legend(
            frameon=False,
            title="dot: now\nfainter: earlier",
            loc="upper left",
            bbox_to_anchor=(1, 1),
        )
    ax.set(xticks=[], yticks=[])
    return ax


def drift(
    reports: pd.DataFrame | Iterable[pd.DataFrame], top: int = 5, *, ax: "Axes | None" = None
) -> "Axes":
    """The `top` nodes by their highest score in `reports`: results of `drift`, one per update."""
    table = reports if isinstance(reports, pd.DataFrame) else pd.concat(reports)
    keys = ["side", "node"] if "side" in table else ["node"]
    table = table.drop_duplicates([*keys, "snapshot"], keep="last").sort_values("snapshot")
    ax = _axes(ax, "Drift", "snapshot", "score")
    by_node = table.groupby([table[key] for key in keys], sort=False)["score"]
    peaks = table.assign(peak=by_node.transform("max"), number=by_node.ngroup())
    leaders = peaks.sort_values("peak", ascending=False)["number"].unique()[:top]
    usual = table.groupby("snapshot")["score"].quantile(0.95)
    ax.fill_between(usual.index, 0, usual, color="0.88", label="95% of nodes")
    for number in leaders:
        rows = peaks[peaks["number"] == number]
        ax.plot(rows["snapshot"], rows["score"], ".-", label=_label(rows["node"].iloc[0]))
    flags = peaks[peaks["number"].isin(leaders) & peaks["flagged"]]
    ax.plot(flags["snapshot"], flags["score"], "ko", ms=10, fillstyle="none", label="flagged")
    return _finish_timeline(ax)


def backtest(
    report: pd.DataFrame, measure: str | None = None, *, ax: "Axes | None" = None
) -> "Axes":
    """One measure (by default the first) in the result of `evaluate`, with a line per method."""
    measure = str(report.columns[0]) if measure is None else measure
    if measure not in report:
        raise DataError(f"there is no measure {measure!r}; pick one of {list(report.columns)}")
    ax = _axes(ax, "Backtest", "snapshot", f"{measure} (%)")
    styles = cycle(["o-", "x--", "s:", "^-."])  # a line must not hide one that it nearly equals
    for method, values in report[measure].dropna().groupby("method", sort=False):
        snapshots = values.index.get_level_values("snapshot")
        ax.plot(snapshots, values, next(styles), label=f"{method}: mean {values.mean():.1f}")
    return _finish_timeline(ax)
