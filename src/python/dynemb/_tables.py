"""Containers, as batches and as columns. One that could mean two things is refused."""

import io
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ._columns import holds_many, is_instance
from ._errors import ContainerError, DataError

# Their types belong to packages that are optional; docs/python.md lists them.
Data: TypeAlias = Any


class Table(NamedTuple):
    headers: list[str] | None
    columns: list[Any]
    is_grid: bool = False  # nothing but its shape tells its rows from its columns

    def transposed(self) -> "Table":
        rows = zip(*self.columns, strict=True)
        is_array = isinstance(self.columns[0], np.ndarray)
        return Table(None, list(np.ma.column_stack(self.columns) if is_array else rows))


NO_ROWS = Table(None, [(), ()])


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_matrix(data: object) -> bool:
    return is_instance(data, "scipy.sparse", "sparray", "spmatrix")


def is_graph(data: object) -> bool:
    return is_instance(data, "networkx", "Graph")


def is_arrow(data: object) -> bool:
    """pandas offers a stream too, but only by way of pyarrow, and not of mixed columns."""
    return hasattr(type(data), "__arrow_c_stream__") and not isinstance(
        data, pd.DataFrame | pd.Series
    )


def _is_networkx_view(data: object) -> bool:
    return type(data).__module__ == "networkx.classes.reportviews"


def _refusal(data: object, advice: str = "") -> ContainerError:
    forms = "give a path, a data frame, an array or a list of rows, a SciPy matrix or a graph"
    return ContainerError(f"cannot read edges from this {type(data).__name__}; {advice or forms}")


def _is_row(item: object) -> bool:
    if isinstance(item, Mapping):
        return not any(map(holds_many, item.values()))
    is_sequence = isinstance(item, Sequence) and holds_many(item)
    return is_sequence and len(item) > 0 and not holds_many(item[0])  # type: ignore[arg-type, index]


def _is_column(item: object) -> bool:
    if isinstance(item, list | range):
        return len(item) == 0 or not holds_many(item[0])
    return is_instance(item, "pyarrow", "Array", "ChunkedArray") or (
        hasattr(item, "__array__")
        and len(getattr(item, "shape", ())) == 1
        and not _is_records(item)
    )


def _is_records(item: object) -> bool:
    return isinstance(item, np.ndarray) and item.dtype.names is not None


def split_batches(data: Data) -> list[Data]:
    """`data` itself, or the items of a list of tables, edge lists, matrices, graphs or paths."""
    is_whole = is_arrow(data) or is_graph(data) or _is_networkx_view(data) or is_matrix(data)
    if is_whole or not holds_many(data) or isinstance(data, Mapping) or hasattr(data, "shape"):
        return [data]
    if isinstance(data, io.IOBase) or hasattr(data, "readline"):
        raise _refusal(data, "give its path, or read it with pandas")
    items = list(data)
    if isinstance(data, tuple) and all(map(_is_column, items)):
        return [data]
    if not items or _is_row(items[0]):
        return [data if isinstance(data, tuple) else items]
    if isinstance(data, Set):
        raise _refusal(data, "batches need an order, and rows must be tuples")
    return [_checked_batch(item) for item in items]


def _checked_batch(item: Data) -> Data:
    if isinstance(item, tuple) and not all(map(_is_column, item)):
        _check_row(item)
        raise ContainerError(
            "tuples within a tuple may be a batch of rows or the names of one row; give batches as "
            "lists, and names as strings or integers"
        )
    if not isinstance(item, list) and _is_column(item):
        raise ContainerError(
            f"each {type(item).__name__} in this list may be a row or a column; give columns in a "
            "tuple, and rows as one 2-D array"
        )
    return item


def _check_row(row: Iterable[Any]) -> None:
    for cell in row:
        if hasattr(cell, "columns") or is_graph(cell) or is_matrix(cell):
            raise ContainerError(
                f"this holds each {type(cell).__name__} under a key, as a groupby or a dict does; "
                "give a list of them alone, in order, and each one without times is a snapshot"
            )


def _from_frame(frame: pd.DataFrame) -> Table:
    """A level of the index that has a name or holds dates is a column too, after the others."""
    headers: list[Any] = list(frame.columns)
    columns: list[Any] = [column for _, column in frame.items()]
    if headers == list(range(len(headers))):  # pandas numbers the columns of a table with no header
        return Table(None, columns)
    is_pivoted = None not in (frame.columns.name, frame.index.name) and "source" not in headers
    if is_pivoted or frame.columns.equals(frame.index):
        raise _refusal(frame, "it looks like an adjacency matrix; list its entries with stack()")
    has_dates = any(column.dtype.kind == "M" for column in columns)
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        if name is None and isinstance(values, pd.DatetimeIndex | pd.PeriodIndex) and not has_dates:
            name = "time"
        if name is not None and name not in headers:
            headers.append(name)
            columns.append(values)
    return Table(list(map(str, headers)), columns)


def _from_mapping(table: Mapping[Any, Any]) -> Table:
    _check_row(table.values())
    for header, column in table.items():
        if isinstance(column, Mapping | Set):
            raise _refusal(table, f"'{header}' is a {type(column).__name__}, not a column")
    lists = [column for column in table.values() if isinstance(column, list | tuple)]
    names_nodes = len(table) == 2 and any(
        header in column for header in table.keys() - {"source", "target"} for column in lists
    )
    if names_nodes or not all(isinstance(header, str) for header in table):
        raise _refusal(
            table,
            "its keys look like nodes, not headers; for lists of neighbours use networkx.Graph, "
            "and for columns pandas.DataFrame",
        )
    return Table(list(table), list(table.values()))


def _from_rows(rows: Sequence[Any]) -> Table:
    if not rows:
        return NO_ROWS
    kinds = set(map(type, rows))
    if all(issubclass(kind, Mapping) for kind in kinds):
        return _from_frame(pd.DataFrame(list(map(dict, rows)), dtype=object))
    for kind in kinds:
        if not issubclass(kind, Sequence) or issubclass(kind, str | bytes):
            raise ContainerError(f"a row must be a tuple or a list, not a {kind.__name__}")
    _check_row(rows[0])
    if len(lengths := set(map(len, rows))) > 1:
        raise DataError(f"the rows differ in length: {sorted(lengths)}")
    if lengths == {3} and isinstance(rows[0][2], Mapping):
        raise ContainerError("these rows end in a dict of attributes; give the graph itself")
    columns = list(zip(*rows, strict=True))
    if fields := getattr(rows[0], "_fields", None):
        return Table(list(fields), columns)
    if is_instance(rows[0], "sqlite3", "Row"):
        return Table(rows[0].keys(), columns)
    return Table(None, columns, is_grid=isinstance(rows, tuple) or isinstance(rows[0], list))


def _from_array(array: Any) -> Table:
    if _is_records(array):
        return Table(list(array.dtype.names), [array[name] for name in array.dtype.names])
    if isinstance(array, np.matrix) or array.ndim != 2 or array.dtype == bool:
        raise _refusal(
            array,
            "edges are the rows of a plain 2-D array; for an adjacency matrix use "
            "scipy.sparse.csr_array, and for several snapshots a list",
        )
    return Table(None, list(array.T), is_grid=True)


def to_table(data: Data) -> Table:
    if is_instance(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_instance(data, "polars", "DataFrame"):
        return Table(data.columns, data.get_columns())
    if isinstance(data, pd.DataFrame):
        return _from_frame(data)
    if isinstance(data, pd.Series | pd.Index):
        raise _refusal(data, "make it a table with reset_index() or to_frame(), or a list of rows")
    if is_arrow(data):
        import pyarrow

        table = pyarrow.table(data)
        return Table(table.column_names, table.columns)
    if _is_networkx_view(data):
        if "Edge" not in type(data).__name__:
            raise _refusal(data)
        return _from_rows(list(data() if callable(data) else data))
    if isinstance(data, Mapping):
        return _from_mapping(data)
    if isinstance(data, tuple) and data and all(map(_is_column, data)):
        return Table(None, list(data))
    if hasattr(data, "__array__") and not hasattr(data, "columns"):
        return _from_array(np.asanyarray(data))
    if holds_many(data) and not (hasattr(data, "shape") or is_graph(data)):
        return _from_rows(data if isinstance(data, list | tuple) else list(data))
    raise _refusal(data)
