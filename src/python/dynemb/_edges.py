"""Whatever holds a network, as the library's rows: paths, frames, arrays, matrices and graphs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ._columns import Kind, is_instance, text_column, to_column, to_names
from ._errors import DataError
from ._library import Array, Handle, c, c_path
from ._nodes import SIDES, SOURCE, TARGET, Nodes, find, side_number, side_numbers
from ._options import Options

# Their types belong to packages that are optional; docs/python.md lists them.
Data: TypeAlias = Any

_ROLES = ("source", "target", "time", "snapshot", "weight")


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def _is_matrix(data: object) -> bool:
    return is_instance(data, "scipy.sparse", "sparray", "spmatrix")


def _split_table(table: Data) -> tuple[Sequence[Any] | None, list[Any]]:
    """A table's headers, if it has any, and its columns."""
    if is_instance(table, "polars", "LazyFrame"):
        table = table.collect()
    if is_instance(table, "polars", "DataFrame"):
        return table.columns, table.get_columns()
    if isinstance(table, pd.DataFrame):
        return list(table.columns), [column for _, column in table.items()]
    if isinstance(table, Mapping):
        return list(table), list(table.values())
    if isinstance(table, np.ndarray) and table.dtype.names is not None:
        return table.dtype.names, [table[name] for name in table.dtype.names]
    if isinstance(table, np.ndarray) and table.ndim == 2:
        return None, list(np.asarray(table).T)
    if isinstance(table, list):
        return None, list(zip(*table, strict=True)) or [(), ()]
    raise TypeError(
        f"cannot read edges from this {type(table).__name__}; give a path, a data frame, an array "
        "or a list of rows, a SciPy matrix or a NetworkX graph"
    )


def columns_by_role(table: Data, options: Options, pairs: bool = False) -> dict[str, Any]:
    headers, columns = _split_table(table)
    if headers == list(range(len(columns))) and not options.get("source"):
        headers = None  # pandas numbers the columns of a table that has no header
    names = None if headers is None else text_column(list(map(str, headers)), "header")
    found = np.empty(len(_ROLES), np.int32)
    c.dynemb_columns_find(options, len(columns), names and names.values, pairs, found)
    return {role: columns[at] for role, at in zip(_ROLES, found, strict=True) if at >= 0}


def _matrix_columns(matrix: Any, bipartite: bool) -> dict[str, Any]:
    entries = matrix.tocoo()
    kept: Any = slice(None)
    if not bipartite and matrix.shape[0] != matrix.shape[1]:
        raise DataError(f"a matrix of the shape {matrix.shape} needs bipartite=True")
    if not bipartite and (entries.tocsr() != entries.T.tocsr()).nnz == 0:
        kept = entries.row <= entries.col  # a symmetric matrix holds each edge twice
    return {"source": entries.row[kept], "target": entries.col[kept], "weight": entries.data[kept]}


def _graph_columns(graph: Any, bipartite: bool) -> dict[str, Any]:
    if bipartite and not graph.is_directed():
        raise DataError("with bipartite=True, a graph must be directed from sources to targets")
    rows = np.fromiter(graph.edges(data="weight", default=1), "O,O,f8")
    return {"source": rows["f0"], "target": rows["f1"], "weight": rows["f2"]}


def _with_nodes(columns: dict[str, Any], nodes: Array) -> dict[str, Any]:
    """Adds a loop of weight 0 for each node, which names the node and gives it no edge."""
    loops = {"source": nodes, "target": nodes, "weight": np.zeros(nodes.size)}
    return {role: np.concatenate([columns[role], loops[role]]) for role in loops}


class Edges(Handle):
    def __init__(self, options: Options) -> None:
        super().__init__("edges", c.dynemb_edges_create, options)
        self._options = options
        self.given_as_text: frozenset[int] = frozenset()

    def add(self, data: Data) -> "Edges":
        """Adds one batch, or each of a list. A list of tuples is one batch."""
        is_single = is_path(data) or hasattr(data, "shape") or isinstance(data, Mapping)
        if is_single or is_instance(data, "networkx", "Graph") or not isinstance(data, Iterable):
            data = [data]
        batches = list(data)
        if not batches or isinstance(batches[0], tuple | list):
            batches = [batches]
        for position, batch in enumerate(batches, 1):
            if is_path(batch):
                c.dynemb_edges_read(self, c_path(batch), self._options)
            else:
                self.add_columns(self._columns_of(batch, is_last=position == len(batches)))
        return self

    def _columns_of(self, batch: Data, is_last: bool) -> dict[str, Any]:
        bipartite = self._options.bipartite
        if _is_matrix(batch):
            columns = _matrix_columns(batch, bipartite)
            if bipartite or not is_last:  # matrices are padded with nodes that are yet to come
                return columns
            linked = np.concatenate([columns["source"], columns["target"]])
            degrees = np.bincount(linked, minlength=batch.shape[0])
            return _with_nodes(columns, np.flatnonzero(degrees == 0))
        if is_instance(batch, "networkx", "Graph"):
            columns = _graph_columns(batch, bipartite)
            nodes = np.fromiter(batch.degree, "O,i8")
            return columns if bipartite else _with_nodes(columns, nodes["f0"][nodes["f1"] == 0])
        return columns_by_role(batch, self._options)

    def add_columns(self, by_role: Mapping[str, Any]) -> "Edges":
        kinds = np.zeros(len(_ROLES), np.int32)
        pointers = np.zeros(len(_ROLES), np.uintp)
        columns = []
        for role, values in by_role.items():
            at = _ROLES.index(role)
            column = (to_names if at <= TARGET else to_column)(values, role)
            if at <= TARGET and column.kind == Kind.TEXT and column.values.size > 0:
                self.given_as_text |= {at}
            kinds[at], pointers[at] = column.kind, column.values.ctypes.data
            columns.append(column)
        lengths = {column.values.size for column in columns}
        if len(lengths) > 1:
            raise DataError(f"the columns differ in length: {sorted(lengths)}")
        c.dynemb_edges_add_columns(self, self._options, lengths.pop(), kinds, pointers)
        return self

    def add_features(self, features: Data, side: int = SOURCE) -> "Edges":
        if is_path(features):
            c.dynemb_edges_read_features(self, c_path(features))
        elif isinstance(features, Mapping):
            for name, table in features.items():
                self.add_features(table, side_number(name))
        elif features is not None:
            nodes, values = _split_features(features)
            names = to_names(nodes, "node")
            if names.kind == Kind.INT64:
                names = text_column(names.values.astype(str).tolist(), "node")
            count, width = values.shape
            c.dynemb_edges_add_features(self, side, count, names.values, width, values)
        return self


def _split_features(table: Data) -> tuple[Any, Array]:
    """The nodes, from a column `node` or else from the index, and their numbers."""
    if is_instance(table, "polars", "DataFrame"):
        table = table.to_dict(as_series=True)
    frame = pd.DataFrame(table.toarray() if _is_matrix(table) else table)
    if "node" in frame:
        frame = frame.set_index("node")
    return frame.index, np.require(frame.to_numpy(np.float32), requirements=["C", "A"])


def read_labels(labels: Data) -> Edges:
    edges = Edges(Options({"bipartite": True}))
    if is_path(labels):
        c.dynemb_edges_read_labels(edges, c_path(labels))
        return edges
    if isinstance(labels, pd.Series | Mapping):
        listed = pd.Series(labels).explode().dropna()
        columns = [listed.index, listed]
    else:
        columns = _split_table(labels)[1]
    if len(columns) != 2:
        raise DataError(f"labels need two columns, a node and a label, not {len(columns)}")
    edges.add_columns({"source": columns[0], "target": columns[1]})
    return edges


def pair_rows(pairs: Data, options: Options, model: Handle, bipartite: bool) -> list[Array]:
    """The model's rows of the sources and of the targets."""
    if is_path(pairs):
        edges = Edges(options)
        c.dynemb_edges_read_pairs(edges, c_path(pairs), options, None)
        ends = np.empty((2, c.dynemb_edges_count(edges)), np.int32)
        c.dynemb_model_find_pairs(model, options, edges, *ends, ends.shape[1])
        return list(ends)
    columns = columns_by_role(pairs, options, pairs=True)
    first, second = (to_names(columns[role], role) for role in SIDES)
    if not bipartite or "side" not in getattr(pairs, "columns", ()):
        return [find(model, options, first, SOURCE), find(model, options, second, TARGET)]
    sides = side_numbers(pairs["side"])  # of the first column, as in the result of predict
    ends = np.array([find(model, options, first, sides), find(model, options, second, 1 - sides)])
    return list(np.where(sides == TARGET, ends[::-1], ends))


def read_sequence(data: Data, options: Options, features: Data = None) -> tuple[Handle, Nodes]:
    edges = Edges(options).add(data).add_features(features)
    sequence = Handle("sequence", c.dynemb_sequence_create, edges, options)
    return sequence, Nodes(sequence, c.dynemb_sequence_nodes, edges.given_as_text)
