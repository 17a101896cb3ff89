"""Arrow's C stream interface, through which C reads pyarrow, polars, DuckDB and Parquet."""

import ctypes
import importlib.util
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import DataError, FileError
from ._library import FilePath

_FORMATS = {".parquet": "parquet", ".pq": "parquet", ".feather": "ipc", ".arrow": "ipc"}
_TEXT_FORMATS = (b"u", b"U", b"vu", b"z", b"Z", b"vz")


class _Schema(Structure):
    pass


_Schema._fields_ = [
    ("format", c_char_p),
    ("name", c_char_p),
    ("metadata", c_void_p),
    ("flags", c_int64),
    ("n_children", c_int64),
    ("children", POINTER(POINTER(_Schema))),
    ("dictionary", POINTER(_Schema)),
    ("release", ctypes.CFUNCTYPE(None, POINTER(_Schema))),
    ("private_data", c_void_p),
]
_GetSchema = ctypes.CFUNCTYPE(c_int, c_void_p, POINTER(_Schema))  # a stream's first field
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Stream:
    """An ArrowArrayStream, which its capsule releases."""

    def __init__(self, data: Any) -> None:
        self._capsule = data.__arrow_c_stream__()
        self._as_parameter_ = c_void_p(_capsule_pointer(self._capsule, b"arrow_array_stream"))

    def fields(self) -> list[tuple[str, bool]]:
        """Each column's name, and whether it holds text. C reports a schema that is at fault."""
        schema = _Schema()
        get_schema = ctypes.cast(self._as_parameter_, POINTER(_GetSchema))[0]
        if get_schema(self, byref(schema)) != 0:
            return []
        children = [schema.children[at][0] for at in range(schema.n_children)]
        fields = [
            (
                (field.name or b"").decode(errors="surrogateescape"),
                (field.dictionary[0] if field.dictionary else field).format in _TEXT_FORMATS,
            )
            for field in children
        ]
        schema.release(byref(schema))
        return fields


def is_arrow_file(path: FilePath) -> bool:
    return Path(path).suffix.lower() in _FORMATS


def open_arrow_file(given: FilePath) -> Any:
    """A file, or a folder of its parts, as something that offers a stream."""
    path = Path(given).expanduser()
    form = _FORMATS[path.suffix.lower()]
    if not path.exists():
        raise FileError(f"cannot open {path}: No such file or directory")
    if importlib.util.find_spec("pyarrow") is None:
        raise DataError(f"reading {path} needs pyarrow; install it with `pip install pyarrow`")
    import pyarrow.dataset

    try:
        parts = pyarrow.dataset.dataset(path, format=form, partitioning="hive")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error}") from None
    except pyarrow.ArrowException as error:
        raise DataError(f"cannot read {path}: {error}") from None
    # pandas stores an index that has no name under one of its own.
    names = [name for name in parts.schema.names if not name.startswith("__index_level_")]
    return parts.scanner(columns=names).to_reader()
