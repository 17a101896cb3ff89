"""SciPy matrices and NetworkX graphs, as columns by role."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ._errors import DataError
from ._library import Array


def _with_bare_nodes(columns: dict[str, Any], sources: Array, targets: Array) -> dict[str, Any]:
    """Adds rows of weight 0, which name their nodes and give them no edge."""
    rows = {"source": sources, "target": targets, "weight": np.zeros(sources.size, np.int8)}
    if "time" in columns:
        rows["time"] = columns["time"][:1].repeat(sources.size)
    return {role: np.concatenate([columns[role], rows[role]]) for role in rows}


def _unused(count: int, *used: Array) -> Array:
    return np.flatnonzero(np.bincount(np.concatenate(used), minlength=count) == 0)


def matrix_columns(matrix: Any, bipartite: bool, directed: bool, is_last: bool) -> dict[str, Any]:
    """Only the last of a list names its empty rows: others are padded with nodes yet to come."""
    if len(matrix.shape) != 2:
        raise DataError(f"a matrix has two dimensions, not the shape {matrix.shape}")
    entries = matrix.tocoo()
    kept: Any = slice(None)
    if not bipartite and matrix.shape[0] != matrix.shape[1]:
        raise DataError(f"a matrix of the shape {matrix.shape} needs bipartite=True")
    if not bipartite and not directed and (entries.tocsr() != entries.T.tocsr()).nnz == 0:
        kept = entries.row <= entries.col  # a symmetric matrix holds each edge twice
    columns = {
        "source": entries.row[kept],
        "target": entries.col[kept],
        "weight": entries.data[kept],
    }
    if not is_last or 0 in matrix.shape:
        return columns
    if not bipartite:
        bare = _unused(matrix.shape[0], entries.row, entries.col)
        return _with_bare_nodes(columns, bare, bare)
    sources, targets = _unused(matrix.shape[0], entries.row), _unused(matrix.shape[1], entries.col)
    columns = _with_bare_nodes(columns, sources, np.zeros_like(sources))
    return _with_bare_nodes(columns, np.zeros_like(targets), targets)


def _node_names(nodes: Iterable[Any]) -> Array:
    """NetworkX's own generators name nodes by tuples, such as (0, 1) in a grid."""
    return np.fromiter((str(n) if isinstance(n, tuple | frozenset) else n for n in nodes), object)


def edge_attributes(graph: Any) -> list[str]:
    return list(dict.fromkeys(str(key) for *_, data in graph.edges(data=True) for key in data))


def graph_columns(
    graph: Any, bipartite: bool, directed: bool, attributes: dict[str, str]
) -> dict[str, Any]:
    """`attributes` says which holds the weight, which is 1 where it is absent, and the time."""
    if (bipartite or directed) and not graph.is_directed():
        option = "bipartite" if bipartite else "directed"
        raise DataError(f"with {option}=True, a graph must be directed from sources to targets")
    edges = list(graph.edges(data=True))
    columns = {
        "source": _node_names(edge[0] for edge in edges),
        "target": _node_names(edge[1] for edge in edges),
    }
    for role, absent in (("weight", 1), ("time", None)):
        if name := attributes.get(role, "weight" if role == "weight" else ""):
            columns[role] = np.fromiter((edge[2].get(name, absent) for edge in edges), object)
    if bipartite or (not edges and "time" in columns):
        return columns
    bare = _node_names(node for node, degree in graph.degree if degree == 0)
    return _with_bare_nodes(columns, bare, bare)
