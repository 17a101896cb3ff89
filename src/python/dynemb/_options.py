"""Keyword arguments as the library's options. Its table supplies the names, checks and help."""

import datetime
from collections.abc import Iterable, Mapping
from ctypes import byref, c_char_p
from functools import lru_cache
from typing import Any

import numpy as np

from ._library import Handle, c, c_string, option_field

GROUPS = dict(zip(option_field("name"), option_field("group"), strict=True))


_SECONDS_IN = {"w": 604800, "d": 86400, "h": 3600, "m": 60}
_CALENDAR_UNITS = {"M": "mo", "Y": "y"}


def _length_as_text(length: np.timedelta64) -> str:
    """In the largest unit that divides it, since weeks and days begin on the calendar's."""
    if unit := _CALENDAR_UNITS.get(np.datetime_data(length.dtype)[0]):
        return f"{length.astype(int)}{unit}"
    seconds = length / np.timedelta64(1, "s")
    for unit, size in _SECONDS_IN.items():
        if seconds % size == 0:
            return f"{seconds // size:.0f}{unit}"
    return f"{seconds:.15g}s"


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return str.__str__(value)  # not an enum's own text
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return _length_as_text(np.timedelta64(value))
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, Iterable):
        return ",".join(map(str, value))
    return str(value)


class Options(Handle):
    """A value of None leaves the option at its default."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__("options", c.dynemb_options_create)
        self._values = values
        for name, value in values.items():
            if value is None:
                self.get(name)  # refuses an unknown name
            else:
                c.dynemb_options_set(self, c_string(name), c_string(as_text(value)))

    def reporting_to(self, callback: Any) -> "Options":
        """A copy whose calls report to a dynemb_progress, which must outlive them."""
        options = Options(self._values)
        c.dynemb_options_set_progress(options, callback, None)
        return options

    def get(self, name: str) -> str:
        value = c_char_p()
        c.dynemb_options_get(self, c_string(name), byref(value))
        return (value.value or b"").decode(errors="surrogateescape")


@lru_cache(maxsize=64)
def shared_options(texts: tuple[tuple[str, str | None], ...]) -> Options:
    """Options that nobody may change. Making them would cost more than a small query does."""
    return Options(dict(texts))


def options_help(names: Iterable[str]) -> str:
    """The Parameters section of a docstring."""
    wanted = set(names)
    rows = zip(GROUPS, option_field("values"), option_field("help"), strict=True)
    entries = [f"{name} : {values}\n    {text}" for name, values, text in rows if name in wanted]
    return "\n".join(["Parameters", "----------", *entries])
