"""Pictures of forecasts, vectors, drift, nodes' stories and backtests. They need matplotlib.

Each function draws on `ax`, or on a new figure, and returns the axes: the top ones, if there are
several panels.
"""

from collections.abc import Iterable
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from ._errors import DataError
from ._library import Array
from ._model import Model
from ._nodes import Side

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["backtest", "drift", "forecast", "node_map", "story"]

Reports = pd.DataFrame | Iterable[pd.DataFrame]
_FLAG_COLOUR = "tab:red"


def _panels(ax: "Axes | None", count: int, height: float) -> "list[Axes]":
    """Axes above one another, which share their x axis."""
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plots need matplotlib: pip install matplotlib") from error
        figure = pyplot.figure(figsize=(8, height), layout="constrained")
        panels = [figure.add_subplot(count, 1, row + 1) for row in range(count)]
    elif count == 1:
        panels = [ax]
    else:
        ax.set_axis_off()
        panels = [
            ax.inset_axes((0, 1 - (row + 0.85) / count, 1, 0.85 / count)) for row in range(count)
        ]
    for above, below in pairwise(panels):
        below.sharex(above)
        above.tick_params(labelbottom=False)
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return panels


def _axes(ax: "Axes | None", title: str, x: str, y: str, height: float = 4.5) -> "Axes":
    (ax,) = _panels(ax, 1, height)
    ax.set(title=title, xlabel=x, ylabel=y)
    return ax


def _label(name: object) -> str:
    """Matplotlib reads $...$ as a formula, and leaves names that open with _ out of a legend."""
    return f" {name}".replace("$", r"\$")


def _times(table: pd.DataFrame) -> "pd.Series[Any]":
    """The snapshots' dates, or their numbers if they have none."""
    dated = "start" in table and table["start"].dtype.kind == "M"
    return table["start" if dated else "snapshot"]


def _finish_timeline(panels: "list[Axes]", times: "pd.Series[Any]") -> "Axes":
    from matplotlib import dates

    bottom = panels[-1]
    if times.dtype.kind == "M":
        starts = np.unique(dates.date2num(times))  # type: ignore[no-untyped-call]
        ticks = starts[::-1][:: max(1, -(-len(starts) // 6))][::-1]
        form = "%Y-%m-%d\n%H:%M:%S" if (starts % 1).any() else "%Y-%m-%d"
        bottom.set_xticks(ticks, [f"{dates.num2date(tick):{form}}" for tick in ticks])  # type: ignore[no-untyped-call]
        bottom.set_xlabel("start of the snapshot")
    else:
        bottom.locator_params(axis="x", integer=True, min_n_ticks=1)
        bottom.set_xlabel("snapshot")
    for panel in panels:
        if panel.get_legend_handles_labels()[0]:
            panel.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return panels[0]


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
    vectors = model.embed().iloc[:, structure]
    newest = _directions(vectors)
    centre = newest.mean(axis=0)
    centred = newest - centre
    plane = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    size = float(np.clip(20000 / len(newest), 1, 20))
    crowds = vectors.groupby(level="side") if "side" in vectors.index.names else [("", vectors)]
    for (crowd, rows), colour, marker in zip(crowds, ("0.65", "burlywood"), "o^", strict=False):
        x, y = ((_directions(rows) - centre) @ plane).T
        label = f"{crowd}s" if crowd else None
        ax.scatter(x, y, size, colour, marker=marker, linewidths=0, rasterized=True, label=label)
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
    if ax.get_legend_handles_labels()[0]:
        legend = ax.legend(
            frameon=False,
            title="dot: now\nfainter: earlier" if len(followed) else None,
            loc="upper left",
            bbox_to_anchor=(1, 1),
        )
        for mark in legend.legend_handles[: 2 * (len(crowds) > 1)]:
            cast("Any", mark).set_sizes([30])
    ax.set(xticks=[], yticks=[])
    return ax


def _gather(reports: Reports) -> pd.DataFrame:
    """One table, in which a later report on a snapshot replaces an earlier one."""
    table = reports if isinstance(reports, pd.DataFrame) else pd.concat(reports)
    keys = [key for key in ("side", "node", "snapshot") if key in table]
    return table.drop_duplicates(keys, keep="last").sort_values("snapshot").reset_index(drop=True)


def _draw_scores(ax: "Axes", table: pd.DataFrame, top: int) -> None:
    usual = table.groupby(_times(table))["score"].quantile(0.95)
    ax.fill_between(usual.index, 0, usual, color="0.88", label="95% of nodes")
    by_node = table.groupby("node", sort=False)["score"]
    peaks = table.assign(peak=by_node.transform("max"), number=by_node.ngroup())
    leaders = peaks.sort_values("peak", ascending=False)["number"].unique()[:top]
    for number in leaders:
        rows = peaks[peaks["number"] == number]
        reasons = rows["reason"][rows["flagged"] > 0].unique() if "reason" in rows else []
        label = _label(rows["node"].iloc[0]) + (f": {', '.join(reasons)}" if len(reasons) else "")
        ax.plot(_times(rows), rows["score"], ".-", label=label)
    flags = peaks[peaks["number"].isin(leaders) & (peaks["flagged"] > 0)]
    ax.plot(_times(flags), flags["score"], "ko", ms=10, fillstyle="none", label="flagged")
    if np.isfinite(threshold := table.attrs.get("threshold", np.inf)):
        ax.axhline(threshold, color=_FLAG_COLOUR, linestyle=":", label="threshold")
    ax.set_yscale("symlog", linthresh=5, linscale=1.5)  # a flag's score may be in the hundreds
    ax.set_ylim(0, 1.3 * max(ax.get_ylim()[1], 3))
    highest = ax.get_ylim()[1]
    ticks = [tick for tick in (0, 1, 2, 3, 5, 10, 30, 100, 300, 1000) if tick <= highest]
    ax.set_yticks(ticks, map(str, ticks))
    ax.set_ylabel("score")


def drift(reports: Reports, top: int = 5, *, ax: "Axes | None" = None) -> "Axes":
    """The `top` nodes by their highest score in `reports`: results of `drift`, one per update.

    Each side of a bipartite network gets a panel.
    """
    table = _gather(reports)
    sides = list(table.groupby("side")) if "side" in table else [("node", table)]
    panels = _panels(ax, len(sides), 1.5 + 3 * len(sides))
    for panel, (side, rows) in zip(panels, sides, strict=True):
        rows.attrs = table.attrs
        panel.set_title(f"Drift of the {side!s}s")
        _draw_scores(panel, rows, top)
    return _finish_timeline(panels, _times(table))


def _figure_text(value: float) -> str:
    return f"{value:,.0f}" if 10 <= value < 1e12 else f"{value:.2g}"


def _draw_flags(ax: "Axes", rows: pd.DataFrame, flags: pd.DataFrame) -> None:
    """Marks each flagged snapshot, and writes the evidence for the highest two above the bars."""
    flags = rows.merge(flags[["snapshot", "score", "reason", "measure", "expected", "seen"]])
    flags = flags.sort_values("score", ascending=False)
    if len(flags):
        ax.plot(
            _times(flags),
            flags["partners"],
            "v",
            color=_FLAG_COLOUR,
            clip_on=False,
            label="flagged",
        )
    for (_, flag), time, line in zip(flags.iterrows(), _times(flags), (0.9, 0.78), strict=False):
        early = flag["snapshot"] < rows["snapshot"].median()
        ax.annotate(
            f"{flag['reason']}: {flag['measure'].replace('_', ' ')} {_figure_text(flag['seen'])},"
            f" expected {_figure_text(flag['expected'])}",
            (time, line),
            xycoords=("data", "axes fraction"),
            ha="left" if early else "right",
            color=_FLAG_COLOUR,
        )


def story(
    model: Model,
    node: Any,
    reports: Reports | None = None,
    *,
    side: Side | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """One node's partners and weight over time, with its flags in `reports` or else the newest."""
    table = model.story(node, side=side)
    flags = _gather(model.drift() if reports is None else reports).query("flagged > 0")
    for key in table.columns.intersection(["side", "node"]):
        flags = flags[flags[key].isin(table[key])]
    roles = list(table.groupby("role", sort=False))
    *panels, weights = _panels(ax, len(roles) + 1, 3 + 1.7 * len(roles))
    for panel, (role, rows), style in zip(panels, roles, ("k.-", "kx--"), strict=False):
        times, new = _times(rows), rows["new_partners"]
        width = 0.8 * times.diff().min() if len(times) > 1 else 0.8
        panel.bar(times, rows["partners"] - new, width, color="0.7", label="known")
        panel.bar(times, new, width, rows["partners"] - new, color="tab:blue", label="new")
        panel.set(
            ylabel=f"partners\n{role}".strip(), ylim=(0, 1.45 * max(rows["partners"].max(), 1))
        )
        panel.locator_params(axis="y", integer=True, nbins=4)
        _draw_flags(panel, rows, flags[flags["role"].fillna("") == role])
        weights.plot(times, rows["weight"], style, label=role)
    panels[0].set_title(f"The story of{_label(table['node'].iloc[0])}")
    weights.set(ylabel="weight", ylim=(0, None))
    return _finish_timeline([*panels, weights], _times(table))


def backtest(
    report: pd.DataFrame, measure: str | None = None, *, ax: "Axes | None" = None
) -> "Axes":
    """One measure (by default the first) in the result of `evaluate`, with a line per method."""
    measure = str(report.columns[0]) if measure is None else measure
    if measure not in report:
        raise DataError(f"there is no measure {measure!r}; pick one of {list(report.columns)}")
    ax = _axes(ax, "Backtest", "", f"{measure} (%)")
    table = report[measure].dropna().reset_index()
    dates = table["snapshot"].map(report.attrs.get("dates", {}))
    if dates.notna().all():
        table["start"] = pd.to_datetime(dates)
    styles = cycle(["o-", "x--", "s:", "^-."])  # a line must not hide one that it nearly equals
    for method, rows in table.groupby("method", sort=False):
        label = f"{method}: mean {rows[measure].mean():.1f}"
        ax.plot(_times(rows), rows[measure], next(styles), label=label)
    return _finish_timeline([ax], _times(table))
