"""Curvature, scores, predictions and backtests on a Dask cluster.

One fit always runs on one machine. Each function gives what its local namesake gives. A task uses
one thread unless `threads=` says otherwise, since Dask already runs one on each core.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from . import _network
from ._edges import read_sequence
from ._errors import DataError
from ._library import Array
from ._model import Model
from ._options import GROUPS, Options
from ._tables import Data

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["curvature", "evaluate", "predict", "predict_next", "score", "score_next"]

Result = TypeVar("Result")

_TASK = {"threads": 1}


def _slots(client: Any) -> int:
    return max(1, sum(client.nthreads().values()))


def _share(client: Any, value: object) -> Any:
    """One future for the whole of `value`, which a worker fetches once. A list would be split."""
    return client.scatter([value], hash=False)[0]


def _gather(client: Any, task: Callable[..., Result], parts: Any, **arguments: Any) -> list[Result]:
    return list(client.gather(client.map(task, parts, pure=False, **arguments)))


def _curvature_task(edges: Array, options: dict[str, Any]) -> Array:
    """The curvatures of rows of source, target and snapshot, in their order."""
    table = _network.curvature(edges, columns="source,target,snapshot", progress=False, **options)

    def order(rows: Array) -> Array:
        return np.lexsort((rows[:, :2].max(axis=1), rows[:, :2].min(axis=1), rows[:, 2]))

    values = np.empty(len(edges))
    values[order(edges)] = table["curvature"].to_numpy()[order(table.iloc[:, :3].to_numpy())]
    return values


def curvature(client: "Client", data: Data, **options: Any) -> pd.DataFrame:
    """`dynemb.curvature`, by snapshot. `data` is read here, and each task gets only its edges."""
    sequence, nodes = read_sequence(data, Options(options))
    sources, targets, snapshots = _network.sequence_edges(sequence)
    # Numbered without gaps, so that no part is mostly empty.
    _, starts, numbers = np.unique(snapshots, return_index=True, return_inverse=True)
    # Neighbouring snapshots share work, so a task takes a run of them.
    shares = starts * (4 * _slots(client)) // max(len(snapshots), 1)
    cuts = starts[1:][np.diff(shares) > 0]
    parts = np.split(np.column_stack([sources, targets, numbers]), cuts) if len(starts) else []
    kept = {
        name: value for name, value in options.items() if GROUPS[name] not in ("reading", "time")
    }
    futures = [_share(client, part) for part in parts]
    values = _gather(client, _curvature_task, futures, options=_TASK | kept)
    return _network.curvature_table(sequence, nodes, np.concatenate([[], *values]))


def _score_task(
    pairs: pd.DataFrame, model: Model, method: str, options: dict[str, Any]
) -> "pd.Series[float]":
    return pd.Series(getattr(model, method)(pairs, **options), pairs.index, name="score")


def _spread_pairs(
    client: Any, model: Model, method: str, pairs: Any, options: dict[str, Any]
) -> Any:
    from dask.delayed import delayed

    shared = delayed(_share(client, model))
    return pairs.map_partitions(_score_task, shared, method, _TASK | options, meta=("score", float))


def score(client: "Client", model: Model, pairs: Any, **options: Any) -> Any:
    """`model.score` for each partition of a Dask DataFrame, as a lazy Dask Series."""
    return _spread_pairs(client, model, "score", pairs, options)


def score_next(client: "Client", model: Model, pairs: Any, **options: Any) -> Any:
    """Likewise for `model.score_next`."""
    return _spread_pairs(client, model, "score_next", pairs, options)


def _predict_task(
    nodes: Any, model: Model, method: str, among: Any, options: dict[str, Any]
) -> Any:
    return getattr(model, method)(nodes, among=among, **options)


def _spread_nodes(
    client: Any, model: Model, method: str, nodes: Any, among: Any, options: dict[str, Any]
) -> pd.DataFrame:
    listed = nodes if isinstance(nodes, pd.Index | pd.DataFrame) else pd.Series(nodes).to_numpy()
    count = int(np.clip(len(listed), 1, 4 * _slots(client)))
    parts = [listed.take(at) for at in np.array_split(np.arange(len(listed)), count)]
    shared = {"model": _share(client, model), "among": _share(client, among)}
    tables = _gather(client, _predict_task, parts, method=method, options=_TASK | options, **shared)
    links: pd.DataFrame = pd.concat(tables, ignore_index=True)
    return links.fillna({"side": "source"})  # a part with sources alone has no such column


def predict(
    client: "Client", model: Model, nodes: Any, top: int = 10, *, among: Any = None, **options: Any
) -> pd.DataFrame:
    """`model.predict` for each of `nodes`, which are split among the workers."""
    return _spread_nodes(client, model, "predict", nodes, among, options | {"top": top})


def predict_next(
    client: "Client", model: Model, nodes: Any, top: int = 10, *, among: Any = None, **options: Any
) -> pd.DataFrame:
    """Likewise for `model.predict_next`."""
    return _spread_nodes(client, model, "predict_next", nodes, among, options | {"top": top})


def _evaluate_task(part: int, inputs: dict[str, Data], options: dict[str, Any]) -> pd.DataFrame:
    return _network.evaluate(**inputs, progress=False, part=part, **options)


def evaluate(
    client: "Client", data: Data, *, features: Data = None, **options: Any
) -> pd.DataFrame:
    """The backtest of `dynemb.evaluate`, by fold. Every worker must be able to read a path."""
    parts = _slots(client)
    inputs = _share(client, {"data": data, "features": features})
    options = _TASK | options | {"parts": parts, "task": "forecast"}
    tables = _gather(client, _evaluate_task, range(parts), inputs=inputs, options=options)
    judged = [table for table in tables if len(table)]
    if not judged:
        raise DataError("no snapshot can be judged; a backtest needs three closed ones with edges")
    return pd.concat(judged).sort_values("snapshot", kind="stable")
