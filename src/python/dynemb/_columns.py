"""One column of values, from pandas, polars, Arrow, NumPy or a list, as an array for C."""

import sys
from collections.abc import Iterable, Mapping
from ctypes import c_char_p
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ._errors import ContainerError, DataError
from ._library import Array

_LARGEST_EXACT_FLOAT = 2**53
_NAMES = ("source", "target", "node")
_EPOCH, _SECOND = np.datetime64(0, "s"), np.timedelta64(1, "s")


class Kind(IntEnum):
    TEXT = 0
    INT64 = 1
    DOUBLE = 2
    DATE = 3
    ZONED_DATE = 4


class Column(NamedTuple):
    """A missing value is a null pointer or a NaN."""

    kind: Kind
    values: Array  # for text, pointers into `text`; for zoned dates, rows of a time and its offset
    text: Array | None = None

    def take(self, positions: Array) -> "Column":
        return self._replace(values=self.values[positions])


def is_instance(value: object, module: str, *classes: str) -> bool:
    """isinstance, for a package that need not be installed."""
    package = sys.modules.get(module)
    return package is not None and isinstance(value, tuple(getattr(package, c) for c in classes))


def holds_many(value: object) -> bool:
    """Whether this is any kind of container, as opposed to one name, time or number."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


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


def _with_gaps(present: Column, missing: Array, what: str) -> Column:
    """Spreads the values out around the missing ones."""
    if present.kind == Kind.INT64:  # which has no mark for a gap
        if np.abs(present.values.astype(float)).max(initial=0) < _LARGEST_EXACT_FLOAT:
            present = Column(Kind.DOUBLE, present.values.astype(float))
        else:
            present = text_column(present.values.astype(str).tolist(), what)
    shape = (missing.size, *present.values.shape[1:])
    values = np.full(shape, 0 if present.kind == Kind.TEXT else np.nan, present.values.dtype)
    values[~missing] = present.values
    return present._replace(values=values)


def _as_text(value: Any, what: str) -> str:
    """For a column of mixed types, or of a type such as UUID that is known by its text."""
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, float | np.floating) and value.is_integer():
        if what in _NAMES and abs(float(value)) >= _LARGEST_EXACT_FLOAT:
            raise DataError(f"the {what} {value} is not an exact integer; give it as one")
        return str(int(value))
    kind: Any = type(value)
    has_no_text = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
    if has_no_text or holds_many(value) or isinstance(value, bool | np.bool_ | complex):
        raise ContainerError(f"a {what} cannot be a {kind.__name__}; give strings or numbers")
    return str(value)


def _from_objects(values: Array, what: str) -> Column:
    try:
        return text_column(values.tolist(), what)
    except TypeError:
        missing = pd.isna(values)
    if missing.any():
        return _with_gaps(_from_objects(values[~missing], what), missing, what)
    if pd.api.types.infer_dtype(values) != "mixed-integer-float" or what in ("time", "weight"):
        inferred = pd.Series(values, dtype=object).infer_objects()
        if inferred.dtype.kind in "biufmM" or isinstance(inferred.dtype, pd.PeriodDtype):
            return _from_pandas(inferred, what)
    return text_column([_as_text(value, what) for value in values], what)


def _from_numpy(values: Array, what: str) -> Column:
    if values.ndim != 1:
        raise DataError(f"the {what}s have the shape {values.shape}, but must be one column")
    match values.dtype.kind:
        case "b" if what in _NAMES:
            raise ContainerError(f"the {what}s are booleans, not names; pick names with a mask")
        case "u" if values.max(initial=0) > np.iinfo(np.int64).max:
            return text_column(values.astype(str).tolist(), what)
        case "b" | "i" | "u":
            return Column(Kind.INT64, for_c(values, np.int64))
        case "f":
            if what in _NAMES and values.dtype.itemsize < 8:
                _refuse_rounded(values, what)
            return Column(Kind.DOUBLE, for_c(values, np.float64))
        case "M":
            return Column(Kind.DATE, (values - _EPOCH) / _SECOND)
        case "m":
            return Column(Kind.DOUBLE, values / _SECOND)
        case "S":
            return _from_objects(np.char.decode(values, "utf-8", "surrogateescape"), what)
        case _:
            return _from_objects(values.astype(object, copy=False), what)


def _refuse_rounded(ids: Array, what: str) -> None:
    if (np.abs(ids) >= 2.0 ** (np.finfo(ids.dtype).nmant + 1)).any():
        raise DataError(f"the {what}s are too large for {ids.dtype} to keep apart; give integers")


def _from_arrow_text(strings: "pd.Series[str]", what: str) -> Column:
    """Arrow keeps its strings in one buffer, so C can read them there once they are terminated."""
    import pyarrow.compute

    large = pyarrow.large_string()
    nothing, end = (pyarrow.scalar(text, large) for text in ("", "\0"))
    array: Any = strings.array
    whole = array.__arrow_array__().cast(large).combine_chunks()
    _, offsets, data = pyarrow.compute.binary_join_element_wise(whole, nothing, end).buffers()
    starts = np.frombuffer(offsets, np.int64, len(strings) + 1)
    text = np.frombuffer(data, np.uint8, starts[-1])
    if text.size - np.count_nonzero(text) != len(strings):
        raise DataError(f"a {what} holds a NUL character")
    return Column(Kind.TEXT, starts[:-1] + text.ctypes.data, text)


def _from_zoned(times: "pd.Series[Any]") -> Column:
    """With each one's offset from UTC, so that days and months can follow the rows' own clock."""
    universal = times.dt.tz_convert("UTC").dt.tz_localize(None).to_numpy()
    offsets = (times.dt.tz_localize(None).to_numpy() - universal) / _SECOND
    return Column(Kind.ZONED_DATE, np.column_stack([(universal - _EPOCH) / _SECOND, offsets]))


def _from_pandas(series: "pd.Series[Any]", what: str) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) or getattr(dtype, "storage", None) == "python":
        return _from_numpy(np.asarray(series), what)
    if (missing := series.isna().to_numpy(bool)).any():
        return _with_gaps(_from_pandas(series[~missing], what), missing, what)
    if isinstance(dtype, pd.PeriodDtype):
        return _from_pandas(series.dt.to_timestamp(), what)
    if zone := getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None):
        return _from_zoned(series.astype(pd.DatetimeTZDtype("us", zone)))
    if dtype.kind == "M":
        return _from_numpy(series.astype("datetime64[us]").to_numpy(), what)
    if dtype.kind in "biufm":
        return _from_numpy(series.to_numpy(), what)
    is_arrow_text = isinstance(dtype, pd.ArrowDtype) and dtype.kind == "U"
    if (is_arrow_text or isinstance(dtype, pd.StringDtype)) and len(series) > 0:
        return _from_arrow_text(series, what)
    if isinstance(dtype, pd.CategoricalDtype):  # each is converted only once
        used = series.cat.remove_unused_categories().cat
        return to_column(used.categories, what).take(used.codes.to_numpy())
    return _from_objects(series.to_numpy(object), what)


def _from_polars(series: Any, what: str) -> Column:
    if series.null_count() > 0:
        present = _from_polars(series.drop_nulls(), what)
        return _with_gaps(present, series.is_null().to_numpy(), what)
    if series.dtype == sys.modules["polars"].String:
        return _joined_text(series.str.join("\0").item(), len(series), what)
    if zone := getattr(series.dtype, "time_zone", None):
        return _from_zoned(pd.Series(series.to_numpy()).dt.tz_localize("UTC").dt.tz_convert(zone))
    return _from_numpy(series.to_numpy(), what)


def to_column(values: Any, what: str) -> Column:
    """`what` names one value in messages. A single value is a column of one."""
    if type(values) is np.ndarray:
        return _from_numpy(values if values.ndim > 0 else values.reshape(1), what)
    if isinstance(values, Column):
        return values
    if isinstance(values, int | float | np.number):
        return _from_numpy(np.array([values]), what)
    if isinstance(values, np.ma.MaskedArray):
        missing = np.ma.getmaskarray(values)
        if not missing.any() or values.ndim != 1:
            return to_column(np.asarray(values), what)
        return _with_gaps(to_column(values.compressed(), what), missing, what)
    if isinstance(values, pd.MultiIndex):
        raise ContainerError(f"the {what}s have several levels; pick one with get_level_values")
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return _from_pandas(pd.Series(values, dtype=values.dtype, copy=False), what)
    if is_instance(values, "polars", "Series"):
        return _from_polars(values, what)
    if is_instance(values, "pyarrow", "Array", "ChunkedArray"):
        return to_column(pd.arrays.ArrowExtensionArray(values), what)
    if not holds_many(values):
        values = [values]
    if hasattr(values, "__array__"):
        return to_column(np.asarray(values), what)
    if isinstance(values, Mapping) and not type(values).__module__.startswith("networkx"):
        raise ContainerError(f"the {what}s are a mapping; give its keys() or its values()")
    return _from_objects(np.fromiter(values, object), what)


def has_gaps(column: Column) -> bool:
    if column.kind == Kind.INT64:
        return False
    return not (column.values if column.kind == Kind.TEXT else ~np.isnan(column.values)).all()


def to_names(values: Any, what: str) -> Column:
    """As `to_column`, for nodes to look up: text or ids, and none missing."""
    column = to_column(values, what)
    if column.kind == Kind.INT64:
        return column
    if column.kind in (Kind.DATE, Kind.ZONED_DATE):
        raise DataError(f"the {what}s are dates, not names")
    numbers = column.values
    if has_gaps(column):
        at = (numbers == 0 if column.kind == Kind.TEXT else np.isnan(numbers)).argmax()
        raise DataError(f"at index {at}: the {what} is missing; fill it in or drop the row")
    if column.kind == Kind.TEXT:
        return column
    inexact = (numbers != np.floor(numbers)) | (np.abs(numbers) >= _LARGEST_EXACT_FLOAT)
    if inexact.any():
        raise DataError(
            f"at index {inexact.argmax()}: the {what} {numbers[inexact][0]} is not an exact "
            "integer; give names as integers or strings"
        )
    return Column(Kind.INT64, numbers.astype(np.int64))


def with_one_length(columns: dict[str, Column]) -> dict[str, Column]:
    """Repeats each single value for every row."""
    lengths = {len(column.values) for column in columns.values()}
    if len(lengths) == 1:
        return columns
    if len(lengths - {1}) > 1:
        raise DataError(f"the columns differ in length: {sorted(lengths)}")
    everywhere = np.zeros((lengths - {1}).pop(), np.intp)
    return {
        role: column.take(everywhere) if len(column.values) == 1 else column
        for role, column in columns.items()
    }
