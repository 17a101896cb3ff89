"""The functions of dynemb.h. ctypes releases the GIL for the length of each call."""

import ctypes
import json
import os
from collections.abc import Callable, Iterator
from ctypes import byref, c_char, c_char_p, c_double, c_int32, c_int64, c_void_p
from itertools import count
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import BY_STATUS, Error

Array: TypeAlias = NDArray[Any]
FilePath: TypeAlias = str | os.PathLike[str]
Callback = ctypes.CFUNCTYPE(c_int32, c_void_p, c_char_p, c_int64, c_int64)

c = ctypes.CDLL(str(Path(__file__).with_name("libdynemb.so")))


class _Pointer:
    """An argument that is a contiguous array, a handle, an output or None."""

    @staticmethod
    def from_param(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.size > 0 and value.flags.carray:  # much quicker, but only if it is writable
                return byref(c_char.from_buffer(value))  # type: ignore[arg-type]
            return c_void_p(value.ctypes.data)
        return c_void_p.from_param(value)


_TYPES: dict[str, Any] = {"p": _Pointer, "s": c_char_p, "i": c_int32, "l": c_int64, "d": c_double}

# Arguments: p is a pointer, s a string, i an int32_t, l an int64_t and d a double.
_RETURN_A_STATUS = {
    "options_create": "p",
    "options_set": "pss",
    "options_get": "psp",
    "options_set_progress": "ppp",
    "nodes_pick": "plppp",
    "nodes_pick_ids": "plpp",
    "edges_create": "pp",
    "edges_create_for": "ppp",
    "edges_column_roles": "ppipip",
    "edges_add_frame": "ppipppl",
    "edges_add_feature_frame": "piipppl",
    "edges_read_arrow": "ppp",
    "nodes_lookalikes": "pppp",
    "edges_read": "psp",
    "edges_add_columns": "pplpp",
    "edges_read_features": "ps",
    "edges_add_features": "pilpip",
    "edges_read_pairs": "pspp",
    "edges_read_labels": "ps",
    "edges_pairs": "pppl",
    "edges_times": "pplp",
    "sequence_create": "ppp",
    "sequence_edges": "pppppl",
    "sequence_describe": "pplp",
    "curvature": "pppppl",
    "fit": "ppppp",
    "model_update": "ppppppp",
    "model_observe": "ppp",
    "model_observe_ids": "pplpppp",
    "model_observe_names": "pplpppp",
    "model_surprise": "ppppl",
    "model_explain": "plppp",
    "model_remove": "pplp",
    "model_describe": "pplp",
    "model_find": "ppilipp",
    "model_find_pairs": "pppppl",
    "model_embed_rows": "plppl",
    "model_hindsight": "ppplpp",
    "model_score": "pplppp",
    "model_predict": "ppilplpppplp",
    "model_score_next": "ppdlppp",
    "model_predict_next": "ppdilplpppplp",
    "model_similar": "piippp",
    "model_explain_drift": "pppppppplpp",
    "model_story": "piippppp",
    "model_snapshot_start": "plpp",
    "sequence_snapshot_start": "plpp",
    "rank": "ipp",
    "model_save": "ps",
    "model_load": "sp",
    "model_to_bytes": "pplp",
    "model_from_bytes": "plp",
    "evaluate": "pppppp",
    "report_rows": "pppppl",
}
_RETURN_A_VALUE = {
    "last_error": ("", c_char_p),
    "message_option": ("spp", c_int32),
    "version": ("", c_char_p),
    "drift_word": ("i", c_char_p),
    "option_describe": ("is", c_char_p),
    "nodes_count": ("p", c_int32),
    "nodes_bipartite": ("p", c_int32),
    "edges_count": ("p", c_int64),
    "edges_skipped": ("p", c_int64),
    "edges_nodes": ("p", c_void_p),
    "sequence_nodes": ("p", c_void_p),
    "sequence_edge_count": ("p", c_int64),
    "model_nodes": ("p", c_void_p),
    "model_notice": ("p", c_char_p),
    "model_date_scale": ("p", c_double),
    "model_width": ("p", c_int32),
    "model_limit_top": ("plil", c_int32),
    "report_count": ("p", c_int64),
    "options_free": ("p", None),
    "edges_free": ("p", None),
    "sequence_free": ("p", None),
    "model_free": ("p", None),
    "report_free": ("p", None),
}


_LITERALS = {"true": "True", "yes": "True", "false": "False", "no": "False", "N": "N"}


def _as_keyword(mention: str) -> str:
    """Respells `time_unit=ms` as time_unit="ms"."""
    name, equals, value = mention.partition("=")
    if not equals:
        return f"{name}="
    if value.isascii() and value.isdigit():
        return mention
    return f"{name}={_LITERALS.get(value) or json.dumps(value, ensure_ascii=False)}"


def respelled(message: bytes) -> str:
    """A message of the library, with each option that it names spelled as a keyword."""
    name_length, value_length = c_int32(), c_int32()
    parts = []
    while (at := c.dynemb_message_option(message, byref(name_length), byref(value_length))) >= 0:
        end = at + name_length.value + value_length.value + 2
        mention = message[at + 1 : end].decode(errors="replace")
        parts += [message[:at].decode(errors="replace"), _as_keyword(mention)]
        message = message[end + 1 :]
    return "".join(parts) + message.decode(errors="replace")


def _raise_on_failure(status: int, *_: object) -> int:
    if status != 0:
        raise BY_STATUS.get(status, Error)(respelled(c.dynemb_last_error()))
    return status


def _declare(name: str, arguments: str, result: Any) -> Any:
    function = getattr(c, f"dynemb_{name}")
    function.argtypes = [_TYPES[letter] for letter in arguments]
    function.restype = result
    return function


for _name, _arguments in _RETURN_A_STATUS.items():
    _declare(_name, _arguments, c_int32).errcheck = _raise_on_failure
for _name, (_arguments, _result) in _RETURN_A_VALUE.items():
    _declare(_name, _arguments, _result)


class Handle:
    """Owns the handle that `create` gives through its last argument."""

    def __init__(
        self,
        kind: Literal["options", "edges", "sequence", "model", "report"],
        create: Callable[..., int],
        *arguments: object,
    ) -> None:
        self._as_parameter_ = c_void_p()
        self._free = getattr(c, f"dynemb_{kind}_free")
        create(*arguments, byref(self._as_parameter_))

    def __del__(self) -> None:
        self._free(self._as_parameter_)


def version() -> str:
    return str(c.dynemb_version().decode())


def c_string(text: FilePath) -> bytes:
    """C would stop at a NUL, and so take another path or value than the one given."""
    encoded = text.encode(errors="surrogateescape") if isinstance(text, str) else os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a NUL character")
    return encoded


def c_path(path: FilePath) -> bytes:
    return c_string(Path(path).expanduser())


def sized_bytes(write: Callable[..., int], handle: Handle) -> Array:
    """Calls `write` once for the size of its result, and again for the bytes."""
    size = c_int64()
    write(handle, None, 0, byref(size))
    buffer = np.empty(size.value, np.uint8)
    write(handle, buffer, buffer.size, byref(size))
    return buffer


def description(describe: Callable[..., int], handle: Handle) -> dict[str, Any]:
    return dict(json.loads(sized_bytes(describe, handle)[:-1].tobytes()))


def option_field(field: str) -> Iterator[str]:
    """One field of every option in the library's table."""
    for index in count():
        text = c.dynemb_option_describe(index, field.encode())
        if text is None:
            return
        yield text.decode()
