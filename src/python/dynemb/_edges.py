"""Whatever holds a network, as the library's rows: paths, frames, arrays, matrices and graphs."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from ctypes import byref, c_char_p, c_int32
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ._arrow import Stream, is_arrow_file, open_arrow_file
from ._columns import Column, Kind, for_c, is_instance, text_column, to_column, to_names
from ._errors import ContainerError, DataError
from ._evidence import as_dates
from ._graphs import edge_attributes, graph_columns, matrix_columns
from ._library import Array, Handle, c, c_path
from ._nodes import EITHER, SIDES, SOURCE, TARGET, Nodes, find, frame_of, side_number, side_numbers
from ._options import Options
from ._tables import (
    NO_ROWS,
    Data,
    Table,
    is_arrow,
    is_graph,
    is_matrix,
    is_path,
    split_batches,
    to_table,
)

_ROLES = ("source", "target", "time", "snapshot", "weight")
_TIME = _ROLES.index("time")
_AS_COLUMNS = "transpose it, or give its columns as a tuple"


def _for_frame(columns: Iterable[Column | None]) -> tuple[Array, Array, int]:
    """The types, the addresses and the one length of columns, which the caller keeps alive."""
    listed = list(columns)
    lengths = {len(column.values) for column in listed if column is not None}
    if len(lengths) > 1:
        raise DataError(f"the columns differ in length: {sorted(lengths)}")
    kinds = np.array([column.kind if column else 0 for column in listed], np.int32)
    pointers = np.array([column.values.ctypes.data if column else 0 for column in listed], np.uintp)
    return kinds, pointers, lengths.pop()


def _opened(data: Data) -> Data:
    if is_path(data) and is_arrow_file(data):
        return open_arrow_file(data)
    return data.collect() if is_instance(data, "polars", "LazyFrame") else data


class Edges(Handle):
    """Rows for a fit or, read as its own were, for the `model` that `describe` tells of."""

    def __init__(
        self,
        options: Options,
        model: Handle | None = None,
        describe: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        if model is None:
            super().__init__("edges", c.dynemb_edges_create, options)
        else:
            super().__init__("edges", c.dynemb_edges_create_for, model, options)
        self._options, self._describe, self._is_for_a_fit = options, describe, model is None
        self.bipartite = bool(c.dynemb_nodes_bipartite(c.dynemb_edges_nodes(self)))
        self.given_as_text: frozenset[int] = frozenset()

    @cached_property
    def _fit(self) -> dict[str, Any]:
        return self._describe()

    def _setting(self, name: str) -> str:
        return self._options.get(name) or self._fit.get("reading", {}).get(name) or ""

    def add(self, data: Data) -> Self:
        """Adds one batch, or each of a list."""
        batches = split_batches(data)
        for position, batch in enumerate(map(_opened, batches), 1):
            if is_path(batch):
                c.dynemb_edges_read(self, c_path(batch), self._options)
            elif is_matrix(batch):
                is_last = position == len(batches)
                self.add_columns(matrix_columns(batch, self.bipartite, self._directed, is_last))
            elif is_graph(batch):
                self._add_graph(batch)
            elif is_arrow(batch):
                self._add_stream(Stream(batch))
            else:
                self._add_table(to_table(batch), self._is_for_a_fit and len(batches) == 1)
        for doubt in self._doubts():
            warnings.warn(doubt, stacklevel=3)
        return self

    def _doubts(self) -> Iterator[str]:
        if skipped := c.dynemb_edges_skipped(self):
            yield f"rows skipped for a missing source or target: {skipped}"
        count, names = c_int32(), (c_char_p(), c_char_p())
        c.dynemb_nodes_lookalikes(c.dynemb_edges_nodes(self), byref(count), *map(byref, names))
        if count.value > 0:
            one, other = ((name.value or b"").decode(errors="replace") for name in names)
            examples = f"{one!r} and {other!r} ({count.value} in all)"
            yield f"names that look alike are different nodes: {examples}"

    @property
    def _directed(self) -> bool:
        return self._options.get("directed") == "true" or bool(self._fit.get("directed"))

    def _roles(self, headers: list[str] | None, count: int, pairs: bool = False) -> list[int]:
        names = None if headers is None else text_column(headers, "header")
        roles = np.empty(count, np.int32)
        c.dynemb_edges_column_roles(
            self, self._options, count, names and names.values, pairs, roles
        )
        return list(roles.tolist())

    def laid_out(self, table: Table, may_transpose: bool, pairs: bool) -> tuple[Table, list[int]]:
        """The table, and each column's role. A grid may hold a column in each of its rows."""
        width = len(table.columns)
        if table.headers is None and self._options.get("source").isdigit():
            table = table._replace(headers=list(map(str, range(width))))
        height = len(table.columns[0]) if table.is_grid and width > 0 else 0
        try:
            roles = self._roles(table.headers, width, pairs)
        except DataError as error:
            if height == width > 2:
                raise DataError(f"give an adjacency matrix as scipy.sparse; else {error}") from None
            if 2 <= height < width:
                raise DataError(
                    f"if an edge is a column here, {_AS_COLUMNS}; else {error}"
                ) from None
            raise
        named = max(at for at, role in enumerate(roles) if role >= 0) + 1
        if width == named or not (2 <= height <= len(_ROLES) or height == width):
            return table, roles
        named = max(named, len(self._setting("columns").split(",")))
        if self._is_for_a_fit and height == width > named:
            raise ContainerError(
                "give an adjacency matrix as scipy.sparse; else give these rows as a list of tuples"
            )
        if may_transpose and height == named and width >= len(_ROLES) > named:
            return self.laid_out(table.transposed(), False, pairs)
        if height == named < width or width > max(height, named + len(_ROLES)):
            raise ContainerError(
                f"an edge may be a row or a column of this {height} x {width} array; for columns, "
                f"{_AS_COLUMNS}, and for rows, give a list of tuples"
            )
        return table, roles

    def _note_text(self, roles: Iterable[int], are_text: Iterable[bool]) -> None:
        texts = {role for role, is_text in zip(roles, are_text, strict=True) if is_text}
        self.given_as_text |= texts & {SOURCE, TARGET}

    def _converted(self, roles: list[int], values: Iterable[Any]) -> list[Column | None]:
        columns = [
            None if role < 0 else to_column(column, _ROLES[role])
            for role, column in zip(roles, values, strict=True)
        ]
        are_text = [x is not None and x.kind == Kind.TEXT and x.values.size > 0 for x in columns]
        self._note_text(roles, are_text)
        return columns

    def _add_table(self, table: Table, may_transpose: bool) -> None:
        if table is NO_ROWS:
            self.add_columns({"source": (), "target": ()})
            return
        table, roles = self.laid_out(table, may_transpose, pairs=False)
        columns = self._converted(roles, table.columns)
        names = None if table.headers is None else text_column(table.headers, "header")
        headers = names and names.values
        c.dynemb_edges_add_frame(self, self._options, len(columns), headers, *_for_frame(columns))

    def add_columns(self, by_role: Mapping[str, Any]) -> Self:
        roles = [at if role in by_role else -1 for at, role in enumerate(_ROLES)]
        columns = self._converted(roles, map(by_role.get, _ROLES))
        kinds, pointers, count = _for_frame(columns)
        c.dynemb_edges_add_columns(self, self._options, count, kinds, pointers)
        return self

    def _add_stream(self, stream: Stream) -> None:
        fields = stream.fields()
        c.dynemb_edges_read_arrow(self, self._options, stream)
        roles = self._roles([name for name, _ in fields], len(fields))
        self._note_text(roles, [is_text for _, is_text in fields])

    def _add_graph(self, graph: Any) -> None:
        """A graph is one snapshot, unless options say which attribute is its time, or to cut it."""
        headers = {side: self._setting(side) or side for side in SIDES}
        attributes = {role: name for role in ("weight", "time") if (name := self._setting(role))}
        is_cut = self._options.get("every") or self._options.get("snapshots") != "auto"
        if (attributes or is_cut) and graph.number_of_edges() > 0:
            present = edge_attributes(graph)
            for role, name in attributes.items():
                if name not in ("weight", *present):
                    raise DataError(f"no edge has the attribute '{name}'; pick one with {role}=")
            if is_cut and "time" not in attributes and not self._setting("columns"):
                roles = self._roles([*headers.values(), *present], len(present) + 2)[2:]
                attributes |= {"time": present[roles.index(_TIME)]} if _TIME in roles else {}
        columns = graph_columns(graph, self.bipartite, self._directed, attributes)
        if not attributes or self._setting("columns"):
            self.add_columns(columns)
        else:  # with headers, so that the model remembers them
            names = [(headers | attributes).get(role, role) for role in columns]
            self._add_table(Table(names, list(columns.values())), may_transpose=False)

    def table(self) -> pd.DataFrame:
        """The source, target and time of each row."""
        count, kind = c.dynemb_edges_count(self), c_int32()
        ends, times = np.empty((2, count), np.int32), np.empty(count)
        c.dynemb_edges_pairs(self, *ends, count)
        c.dynemb_edges_times(self, times, count, byref(kind))
        nodes = Nodes(self, c.dynemb_edges_nodes, self.given_as_text)
        names = dict(zip(SIDES, map(nodes.names, ends), strict=True))
        return frame_of({**names, "time": as_dates(times) if kind.value == Kind.DATE else times})

    def add_features(self, features: Data, side: int = EITHER) -> Self:
        features = _opened(features)
        if is_path(features):
            if side != EITHER:
                raise ContainerError("a file gives its nodes' sides in a column; give it in a list")
            c.dynemb_edges_read_features(self, c_path(features))
        elif isinstance(features, Mapping):
            for name, table in features.items():
                self.add_features(table, side_number(name))
        elif isinstance(features, list) and all(
            is_path(f) or hasattr(f, "columns") for f in features
        ):
            for table in features:
                self.add_features(table, side)
        elif isinstance(features, pd.DataFrame | pd.Series) or is_arrow(features):
            self._add_feature_table(_feature_table(features), side)
        elif features is not None:
            values = _feature_matrix(features)
            names = text_column(list(map(str, range(len(values)))), "node")
            count, width = values.shape
            c.dynemb_edges_add_features(self, max(side, SOURCE), count, names.values, width, values)
        return self

    def _add_feature_table(self, table: Table, side: int) -> None:
        names = text_column(table.headers or [], "header")
        columns = [to_column(column, "feature") for column in table.columns]
        c.dynemb_edges_add_feature_frame(
            self, side, len(columns), names.values, *_for_frame(columns)
        )


def _feature_table(features: Data) -> Table:
    """The levels of a pandas index go first, where C looks for nodes if no header names them."""
    if is_arrow(features):
        return to_table(features)
    frame = pd.DataFrame(features)
    levels = [(at, name) for at, name in enumerate(frame.index.names) if name not in frame]
    headers = [*("" if name is None else name for _, name in levels), *frame.columns]
    columns: list[Any] = [frame.index.get_level_values(at) for at, _ in levels]
    return Table(list(map(str, headers)), columns + [column for _, column in frame.items()])


def _feature_matrix(features: Data) -> Array:
    """A row for each of the nodes 0, 1, ..."""
    try:
        values = np.ma.asarray(features.toarray() if is_matrix(features) else features, np.float32)
    except (TypeError, ValueError):
        values = np.ma.asarray(0)
    if values.ndim not in (1, 2):
        raise ContainerError(
            f"cannot read features from this {type(features).__name__}; give a path, a data frame "
            "or a matrix of numbers"
        )
    return for_c(values.filled(np.nan).reshape(len(values), -1), np.float32)


def read_labels(labels: Data, options: Options) -> Edges:
    as_the_edges = {name: options.get(name) or None for name in ("separator", "encoding")}
    edges, labels = Edges(Options({"bipartite": True, **as_the_edges})), _opened(labels)
    if is_path(labels):
        c.dynemb_edges_read_labels(edges, c_path(labels))
        return edges
    if isinstance(labels, pd.Series | Mapping):
        listed = pd.Series(labels).explode().dropna()
        columns = [listed.index, listed]
    elif isinstance(labels, pd.DataFrame) and labels.shape[1] == 2:
        columns = [column for _, column in labels.items()]
    else:
        columns = to_table(labels).columns[:: -1 if isinstance(labels, pd.DataFrame) else 1]
    if len(columns) != 2:
        raise DataError(f"labels need two columns, a node and a label, not {len(columns)}")
    classes = to_column(columns[1], "label")  # which, unlike a node, may be a boolean
    return edges.add_columns({"source": columns[0], "target": classes})


def pair_rows(pairs: Data, edges: Edges, options: Options, model: Handle) -> list[Array]:
    """The model's rows of the sources and of the targets. `edges` are empty, and for that model."""
    pairs = _opened(pairs)
    if is_path(pairs):
        c.dynemb_edges_read_pairs(edges, c_path(pairs), options, None)
        ends = np.empty((2, c.dynemb_edges_count(edges)), np.int32)
        c.dynemb_model_find_pairs(model, options, edges, *ends, ends.shape[1])
        return list(ends)
    if (table := to_table(pairs)) is NO_ROWS:
        return list(np.empty((2, 0), np.int32))
    table, roles = edges.laid_out(table, may_transpose=False, pairs=True)
    first, second = (to_names(table.columns[roles.index(at)], SIDES[at]) for at in (SOURCE, TARGET))
    if not edges.bipartite or table.headers is None or "side" not in table.headers:
        return [find(model, options, first, SOURCE), find(model, options, second, TARGET)]
    sides = side_numbers(table.columns[table.headers.index("side")])  # as predict gives them
    return [find(model, options, first, sides), find(model, options, second, 1 - sides)]


def read_sequence(data: Data, options: Options, features: Data = None) -> tuple[Handle, Nodes]:
    edges = Edges(options).add(data).add_features(features)
    sequence = Handle("sequence", c.dynemb_sequence_create, edges, options)
    return sequence, Nodes(sequence, c.dynemb_sequence_nodes, edges.given_as_text)
