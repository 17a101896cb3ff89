"""What can be asked of a network without keeping a model."""

from typing import Any

import numpy as np
import pandas as pd

from ._columns import strings_from
from ._drift import snapshot_start
from ._edges import read_labels, read_sequence
from ._library import Array, Handle, c, description
from ._nodes import Nodes, frame_of
from ._options import Options
from ._progress import Progress, run
from ._tables import Data

MEAN = -1


def describe(data: Data, **options: Any) -> dict[str, Any]:
    """What the library understands of `data`: its nodes, snapshots, rows and so on."""
    sequence, _ = read_sequence(data, Options(options))
    return description(c.dynemb_sequence_describe, sequence)


def sequence_edges(sequence: Handle) -> tuple[Array, Array, Array]:
    """Sources and targets as rows, and snapshots."""
    count = c.dynemb_sequence_edge_count(sequence)
    sources, targets = np.empty((2, count), np.int32)
    snapshots = np.empty(count, np.int64)
    c.dynemb_sequence_edges(sequence, sources, targets, snapshots, None, count)
    return sources, targets, snapshots


def curvature_table(sequence: Handle, nodes: Nodes, curvatures: Array) -> pd.DataFrame:
    sources, targets, snapshots = sequence_edges(sequence)
    columns = {
        "source": nodes.names(sources),
        "target": nodes.names(targets),
        "snapshot": snapshots,
        "curvature": curvatures,
    }
    return frame_of(columns)


def curvature(data: Data, *, progress: Progress = None, **options: Any) -> pd.DataFrame:
    """The Ollivier-Ricci curvature of every edge: source, target, snapshot and curvature."""
    settings = Options(options)
    sequence, nodes = read_sequence(data, settings)
    values = np.empty(c.dynemb_sequence_edge_count(sequence))
    run(
        lambda report: c.dynemb_curvature(sequence, settings, report, None, values, values.size),
        progress,
    )
    return curvature_table(sequence, nodes, values)


def evaluate(
    data: Data,
    *,
    features: Data = None,
    labels: Data = None,
    progress: Progress = None,
    **options: Any,
) -> pd.DataFrame:
    """Measures a model beside baselines; by default, in a walk-forward backtest.

    The result is indexed by snapshot and method, with a column for each measure, in percent.
    `.groupby("method").mean()` gives the means. task="next" has only means, under the
    snapshot -1. `labels` are for task="classify".
    """
    settings = Options(options)
    sequence, _ = read_sequence(data, settings, features)
    classes = None if labels is None else read_labels(labels, settings)
    arguments = (sequence, classes, settings)
    report = run(lambda tell: Handle("report", c.dynemb_evaluate, *arguments, tell, None), progress)
    count = c.dynemb_report_count(report)
    snapshots, values = np.empty(count, np.int64), np.empty(count)
    methods, measures = np.empty((2, count), np.uintp)
    c.dynemb_report_rows(report, snapshots, methods, measures, values, count)
    keys = {"snapshot": snapshots, "method": strings_from(methods), "": strings_from(measures)}
    by_snapshot = snapshots != MEAN
    rows = pd.DataFrame({**keys, "value": values})[by_snapshot | ~by_snapshot.any()]
    table: pd.DataFrame = rows.pivot_table("value", ["snapshot", "method"], "", sort=False)
    starts = {
        t: snapshot_start(c.dynemb_sequence_snapshot_start, sequence, t)
        for t in np.unique(snapshots[by_snapshot]).tolist()
    }
    table = table.rename_axis(columns=None)
    # As text, since pandas saves `attrs` as JSON.
    table.attrs["dates"] = {t: str(at) for t, at in starts.items() if not isinstance(at, float)}
    return table
