"""The library's statuses, as exceptions."""


class Error(Exception):
    """The base of every error that the library reports."""


class OptionError(Error, ValueError):
    """An unknown option, a value out of range, or options that conflict."""


class DataError(Error, ValueError):
    """Input that is malformed, ambiguous or past a limit, or a damaged model file."""


class ContainerError(DataError, TypeError):
    """A container, or a value in it, of a kind that cannot be read or could be read in two ways."""


class UnknownNodeError(Error, KeyError):
    """A name that the model has never seen."""

    __str__ = Error.__str__  # KeyError would put the message in quotes


class FileError(Error, OSError):
    """A file that the system could not open, read or write."""


class NotFittedError(Error, ValueError, AttributeError):
    """A model was queried before it was fitted."""


BY_STATUS: dict[int, type[Exception]] = {
    1: DataError,
    2: OptionError,
    3: DataError,
    4: UnknownNodeError,
    6: FileError,
    7: DataError,
    8: MemoryError,
    9: DataError,
}
