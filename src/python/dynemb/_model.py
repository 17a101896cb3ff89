"""The models: how they are fitted, changed and stored."""

import copy
import warnings
from ctypes import byref, c_int32, c_int64
from typing import Any, Self

import numpy as np
import pandas as pd

from ._columns import Column, Kind, has_gaps, to_column, with_one_length
from ._edges import Edges, read_sequence
from ._errors import DataError, OptionError
from ._fitted import Fitted
from ._library import FilePath, c, c_path, respelled
from ._network import evaluate
from ._nodes import SOURCE, TARGET, Side, find_listed, side_number
from ._options import Options
from ._progress import run
from ._queries import Queries
from ._tables import Data


def _refuse_batch_options(options: dict[str, Any]) -> None:
    """Observing would ignore these, and so count rows that the caller meant to leave out."""
    for name in options.keys() & {"batch", "start", "until", "late"}:
        if options[name] is not None:
            raise OptionError(f"{name}= applies to update; observing takes every row")


def _are_plain(sources: Column, targets: Column, *numbers: Column) -> bool:
    """Whether the library can observe these as they are, with nothing to parse or to skip."""
    return (
        sources.kind == targets.kind <= Kind.INT64
        and not (has_gaps(sources) or has_gaps(targets))
        and all(column.kind in (Kind.INT64, Kind.DOUBLE) for column in numbers)
    )


class Model(Queries):
    """What DyLFG, RNNE and Forecaster share.

    Parameters are the library's options, where None stands for the default, and `progress`: a bar
    (True), none (False), a bar on a terminal or in a notebook (None), or a function of the stage,
    the work done and the total, which can cancel by raising an exception.
    """

    def fit(self, data: Data, y: None = None, *, features: Data = None) -> Self:
        """Trains on a path, a frame, an array, a SciPy matrix, a NetworkX graph or a list of them.

        `features` is a path, or a table of numbers indexed by node. `y` is ignored.
        """
        options = Options(self._fit_options())
        sequence, nodes = read_sequence(data, options, features)
        self._fitted = run(
            lambda tell: Fitted(nodes.given_as_text, c.dynemb_fit, sequence, options, tell, None),
            self.progress,
        )
        self._fitted_reading = self._reading()
        return self

    def _new_edges(self, settings: Options) -> Edges:
        with self._state.query() as (model, _):
            return Edges(settings, model, self.describe)

    def update(self, data: Data = None, *, features: Data = None, **options: Any) -> Self:
        """Advances by new rows, or to `until=`. A failed or cancelled update changes nothing.

        `rows_taken_` then says how many rows counted, and `repeated_` whether the batch had been
        applied before. With batch="id", a known id is such a retry, and a new one never is.
        """
        state, settings = self._state, self._update_options(options)
        edges = self._new_edges(settings)
        if data is not None:
            edges.add(data)
        edges.add_features(features)
        batch = None if data is None and features is None else edges
        taken, repeated = c_int64(), c_int32()

        def advance(tell: Any) -> bytes | None:
            with state.change(edges.given_as_text) as (model, _):
                outputs = (byref(taken), byref(repeated))
                c.dynemb_model_update(model, batch, settings, tell, None, *outputs)
                notice: bytes | None = c.dynemb_model_notice(model)
                return notice

        notice = run(advance, self.progress, state.at_rest)
        self.rows_taken_, self.repeated_ = taken.value, bool(repeated.value)
        if notice:
            warnings.warn(respelled(notice), stacklevel=2)
        return self

    def observe(
        self,
        sources: Data,
        targets: Any = None,
        times: Any = None,
        weights: Any = None,
        **options: Any,
    ) -> Self:
        """Takes events into the history at once and in the order given, without training.

        Give their sources, targets and times, of which any may be a single value, or whatever
        `update` takes. Periods that they close are learned from by the next `update()`.
        """
        _refuse_batch_options(options)
        if targets is None:
            if times is not None or weights is not None:
                raise TypeError("times and weights go with targets; a table has its own columns")
            settings = self._update_options(options)
            return self._observe_edges(self._new_edges(settings).add(sources), settings)
        given = {"source": sources, "target": targets, "time": times, "weight": weights}
        columns = with_one_length(
            {role: to_column(values, role) for role, values in given.items() if values is not None}
        )
        if (
            not _are_plain(*columns.values())
            or "time_format" in options
            or self._state.has_time_format
        ):
            settings = self._update_options(options)
            return self._observe_edges(self._new_edges(settings).add_columns(columns), settings)
        settings = self._call_options(options)
        first, second = columns["source"], columns["target"]
        count, as_text = first.values.size, first.kind == Kind.TEXT
        observe = c.dynemb_model_observe_names if as_text else c.dynemb_model_observe_ids
        doubles = [
            columns[role].values.astype(np.float64, copy=False) if role in columns else None
            for role in ("time", "weight")
        ]
        with self._state.change(frozenset({SOURCE, TARGET} if as_text and count else ())) as (
            model,
            _,
        ):
            observe(model, settings, count, first.values, second.values, *doubles)
        return self

    def _observe_edges(self, edges: Edges, settings: Options) -> Self:
        with self._state.change(edges.given_as_text) as (model, _):
            c.dynemb_model_observe(model, edges, settings)
        return self

    def surprise(self, data: Data, *, observe: bool = False, **options: Any) -> pd.DataFrame:
        """How unexpected each row of `data` is, given those before: source, target, time, surprise.

        That is -ln of its `score_next`. A copy of the model observes the rows as it goes, or with
        observe=True the model itself does, which suits a stream of small batches.
        """
        _refuse_batch_options(options)
        settings = self._update_options(options)
        edges = self._new_edges(settings).add(data)
        state = self._state if observe else copy.copy(self._state)
        surprises = np.empty(c.dynemb_edges_count(edges))

        def judge(settings: Options) -> None:
            with state.change(edges.given_as_text) as (model, _):
                c.dynemb_model_surprise(model, edges, settings, surprises, surprises.size)

        if observe:  # all of the rows or none, so with no way to stop in between
            judge(settings)
        else:
            run(lambda tell: judge(settings.reporting_to(tell)), self.progress, state.at_rest)
        return edges.table().assign(surprise=surprises)

    def remove(self, nodes: Any, *, side: Side = "source") -> Self:
        """Takes nodes out, with their names, vectors and history."""
        settings = self._call_options({})
        with self._state.change() as (model, known):
            rows = np.unique(find_listed(model, None, nodes, side_number(side)).rows)
            known.forget_rows()
            c.dynemb_model_remove(model, settings, rows.size, rows)
        return self

    def evaluate(
        self, data: Data, *, features: Data = None, labels: Data = None, **options: Any
    ) -> pd.DataFrame:
        """`dynemb.evaluate` with this model's parameters. The model itself does not change."""
        options = self._fit_options() | options
        return evaluate(data, features=features, labels=labels, progress=self.progress, **options)

    def save(self, path: FilePath) -> None:
        """Writes a model file, which the command and the other bindings read too."""
        with self._state.query() as (model, _):
            c.dynemb_model_save(model, c_path(path))

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """As `dynemb.load`, for a file that must hold this kind of model."""
        model = load(path)
        if not isinstance(model, cls):
            raise DataError(f"{path} holds {type(model).__name__}, not {cls.__name__}")
        return model


class DyLFG(Model, kind="dylfg"):
    """Graph attention steered by curvature (Wu and Zhai, Entropy 2023), and a link forecaster."""


class RNNE(Model, kind="rnne"):
    """A recurrent autoencoder (Huang et al., arXiv:2006.16478), and a link forecaster."""


class Forecaster(Model, kind="none"):
    """The link forecaster and drift flags alone, with no vectors."""


def load(path: FilePath) -> Model:
    """Reads a model file. Its options that are not the defaults become the model's parameters."""
    fitted = Fitted(frozenset(), c.dynemb_model_load, c_path(path))
    facts = fitted.describe()
    stored = facts["options"]
    preset = None if stored["preset"] == "default" else stored["preset"]
    defaults = Options({"model": facts["model"], "preset": preset})
    params = {name: value for name, value in stored.items() if value != defaults.get(name)}
    params.update(preset=preset, every=facts.get("every"))
    params.update({name: True for name in ("bipartite", "directed") if facts[name]})
    model = {"dylfg": DyLFG, "rnne": RNNE, "none": Forecaster}[facts["model"]](**params)
    model._fitted = fitted
    return model
