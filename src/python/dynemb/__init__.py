"""Node vectors, link forecasts and drift flags for networks that change over time.

>>> model = dynemb.DyLFG(every="7d").fit(frame)
>>> model.predict("alice", top=5)
"""

from . import plot
from ._errors import DataError, Error, FileError, NotFittedError, OptionError, UnknownNodeError
from ._library import version as _version
from ._model import RNNE, DyLFG, Forecaster, Model, load
from ._network import curvature, describe, evaluate

__version__ = _version()
__all__ = [
    "RNNE",
    "DataError",
    "DyLFG",
    "Error",
    "FileError",
    "Forecaster",
    "Model",
    "NotFittedError",
    "OptionError",
    "UnknownNodeError",
    "curvature",
    "describe",
    "evaluate",
    "load",
    "plot",
]
