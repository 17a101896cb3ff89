"""One column of values, from pandas, polars, NumPy or a list, as an array that C can read."""

import sys
from collections.abc import Iterable
from ctypes import c_char_p
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ._errors import DataError
from ._library import Array

_LARGEST_EXACT_FLOAT = 2**53


class Kind(IntEnum):
    TEXT = 0
    INT64 = 1
    DOUBLE = 2
    DATE = 3


class Column(NamedTuple):
    kind: Kind
    values: Array  # for text, pointers into `text`
    text: Array | None = None

    def take(self, positions: Array) -> "Column":
        return self._replace(values=self.values[positions])


def is_instance(value: object, module: str, *classes: str) -> bool:
    """isinstance, for a package that need not be installed."""
    package = sys.modules.get(module)
    return package is not None and isinstance(value, tuple(getattr(package, c) for c in classes))


def for_c(values: Array, dtype: type) -> Array:
    """Contiguous and aligned, and a copy only if it has to be."""
    values = np.ascontiguousarray(values, dtype)
    return values if values.flags.aligned else values.copy()


def strings_from(pointers: Array) -> list[str]:
    if pointers.size == 0:
        return []
    texts: Any = (c_char_p * pointers.size).from_address(pointers.ctypes.data)[:]
    return b"\0".join(texts).decode(errors="surrogateescape").split("\0")


def _joined_text(joined: str, count: int, what: str) -> Column:
    text = np.frombuffer(f"\0{joined}\0".encode(errors="surrogateescape"), np.uint8)
    ends = np.flatnonzero(text == 0)
    if count > 0 and ends.size != count + 1:
        raise DataError(f"a {what} holds a NUL character")
    return Column(Kind.TEXT, ends[:count] + (text.ctypes.data + 1), text)


def text_column(strings: list[str], what: str) -> Column:
    return _joined_text("\0".join(strings), len(strings), what)


def _refuse_missing(missing: Array, what: str) -> None:
    if missing.any():
        raise DataError(
            f"at index {missing.argmax()}: the {what} is missing; fill it in or drop the row"
        )


def _from_objects(values: Array, what: str) -> Column:
    try:
        return text_column(values.tolist(), what)
    except TypeError:
        _refuse_missing(pd.isna(values), what)
    inferred = pd.Series(values).infer_objects()
    if inferred.dtype != object:
        return _from_pandas(inferred, what)
    if pd.api.types.infer_dtype(values) == "bytes":
        return _from_numpy(values.astype(bytes), what)
    return text_column(list(map(str, values)), what)


def _from_numpy(values: Array, what: str) -> Column:
    if values.ndim != 1:
        raise DataError(f"the {what}s have the shape {values.shape}, but must be one column")
    match values.dtype.kind:
        case "u" if values.max(initial=0) > np.iinfo(np.int64).max:
            return text_column(values.astype(str).tolist(), what)
        case "b" | "i" | "u":
            return Column(Kind.INT64, for_c(values, np.int64))
        case "f":
            return Column(Kind.DOUBLE, for_c(values, np.float64))
        case "M":
            _refuse_missing(np.isnat(values), what)
            return Column(Kind.DATE, (values - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
        case "m":
            return Column(Kind.DOUBLE, values / np.timedelta64(1, "s"))
        case "S":
            return _from_objects(np.char.decode(values, "utf-8", "surrogateescape"), what)
        case _:
            return _from_objects(values, what)


def _from_arrow(strings: "pd.Series[str]", what: str) -> Column:
    """Arrow keeps its strings in one buffer, so C can read them there once they are terminated."""
    arrow = sys.modules["pyarrow"]
    terminated = arrow.chunked_array(strings + "\0").combine_chunks().cast(arrow.large_string())
    _, offsets, data = terminated.buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1)
    text = np.frombuffer(data, np.uint8, starts[-1])
    if text.size - np.count_nonzero(text) != len(strings):
        raise DataError(f"a {what} holds a NUL character")
    return Column(Kind.TEXT, starts[:-1] + text.ctypes.data, text)


def _from_pandas(series: "pd.Series[Any]", what: str) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) or getattr(dtype, "storage", None) == "python":
        return _from_numpy(np.asarray(series), what)
    _refuse_missing(series.isna().to_numpy(), what)
    if isinstance(dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    if series.dtype.kind == "M":
        series = pd.to_datetime(series, utc=True).dt.tz_localize(None)
    if series.dtype.kind in "biufmM":
        return _from_numpy(series.to_numpy(), what)
    if isinstance(dtype, pd.StringDtype) and len(series) > 0:
        return _from_arrow(series, what)
    codes, distinct = series.factorize()  # such as categories: convert each only once
    return _from_numpy(np.asarray(distinct), what).take(codes)


def _from_polars(series: Any, what: str) -> Column:
    _refuse_missing(series.is_null().to_numpy(), what)
    if series.dtype == sys.modules["polars"].String:
        return _joined_text(series.str.join("\0").item(), len(series), what)
    return _from_numpy(series.to_numpy(), what)


def to_column(values: Any, what: str) -> Column:
    """`what` names one value in messages. A single value is a column of one."""
    if type(values) is np.ndarray:
        return _from_numpy(values.reshape(values.shape or 1), what)
    if isinstance(values, Column):
        return values
    if isinstance(values, int | float | np.number):
        return _from_numpy(np.array([values]), what)
    if isinstance(values, pd.Series | pd.Index):
        return _from_pandas(pd.Series(values), what)
    if is_instance(values, "polars", "Series"):
        return _from_polars(values, what)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        values = [values]
    if hasattr(values, "__array__"):
        return _from_numpy(np.asarray(values), what)
    return _from_objects(np.fromiter(values, object), what)


def to_names(values: Any, what: str) -> Column:
    """As `to_column`, but text or ids. An array with fractional times holds its ids as floats."""
    column = to_column(values, what)
    numbers = column.values
    if column.kind == Kind.DATE:
        raise DataError(f"the {what}s are dates; pick the column of names with {what}=")
    if column.kind == Kind.DOUBLE:
        _refuse_missing(np.isnan(numbers), what)
        inexact = (numbers != np.floor(numbers)) | (np.abs(numbers) >= _LARGEST_EXACT_FLOAT)
        if inexact.any():
            raise DataError(
                f"at index {inexact.argmax()}: the {what} {numbers[inexact][0]} is not an exact "
                "integer; give names as integers or strings"
            )
        return Column(Kind.INT64, numbers.astype(np.int64))
    return column


def with_one_length(columns: dict[str, Column]) -> dict[str, Column]:
    """Repeats each single value for every row."""
    lengths = {column.values.size for column in columns.values()}
    if len(lengths) == 1:
        return columns
    if len(lengths - {1}) > 1:
        raise DataError(f"the columns differ in length: {sorted(lengths)}")
    everywhere = np.zeros((lengths - {1}).pop(), np.intp)
    return {
        role: column.take(everywhere) if column.values.size == 1 else column
        for role, column in columns.items()
    }
