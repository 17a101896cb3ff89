"""What a fitted model can be asked."""

import math
import operator
from collections.abc import Callable
from ctypes import byref, c_int32, c_int64
from typing import Any

import numpy as np
import pandas as pd

from ._columns import to_names
from ._drift import drift_table, story_table
from ._edges import Edges, pair_rows
from ._errors import DataError, OptionError
from ._estimator import Estimator
from ._evidence import evidence_of
from ._library import Array, Handle, c, description
from ._nodes import (
    SOURCE,
    TARGET,
    Listed,
    Side,
    find,
    find_listed,
    frame_of,
    index_of_keys,
    side_number,
)
from ._progress import in_batches, run
from ._tables import Data

_PAIRS_AT_ONCE = 2**19
_FEW_NODES = 16  # their lists take too little time to need a thread that Ctrl-C can stop
_LARGEST_INT64 = 2**63 - 1


def _refuse_times(options: dict[str, Any]) -> None:
    """A forecast of the next snapshot would ignore these."""
    for name in options.keys() & {"at", "until"}:
        if options[name] is not None:
            raise OptionError(
                f"{name}= does not apply to score and predict; move time on with update(until=), "
                "or give at= to score_next or predict_next"
            )


def _limited_top(model: Handle, top: int, for_network: bool = False, among: int = 0) -> int:
    if operator.index(top) < 1:
        raise OptionError(f"top must be at least 1, not {top}")
    return int(c.dynemb_model_limit_top(model, min(top, _LARGEST_INT64), for_network, among))


def _counted(listed: Listed | None) -> tuple[int, Array | None]:
    return (0, None) if listed is None else (listed.rows.size, listed.rows)


def _at_time(function: Callable[..., int], at: Any, options: dict[str, Any]) -> Callable[..., int]:
    """Gives a function of the next event its time: a number directly, and a date as an option."""
    if isinstance(at, float | int | np.number) and not isinstance(at, np.timedelta64):
        number = float(at)
        if math.isnan(number):
            raise OptionError("at is NaN; leave it out for the newest time read")
    else:
        number = math.nan
        options["at"] = at
    return lambda model, settings, *arguments: function(model, settings, number, *arguments)


def _paired(sources: Array, targets: Array) -> tuple[Array, Array]:
    """A single node on either side goes with each on the other."""
    if sources.size == targets.size:
        return sources, targets
    if sources.size == 1:
        return sources.repeat(targets.size), targets
    if targets.size == 1:
        return sources, targets.repeat(sources.size)
    raise DataError(f"there are {sources.size} sources but {targets.size} targets")


class Queries(Estimator):
    @property
    def nodes_(self) -> "pd.Index[Any]":
        """Every node seen so far; in a bipartite network, as side and name."""
        with self._state.query() as (_, nodes):
            return nodes.index(nodes.all_rows())

    def describe(self) -> dict[str, Any]:
        """The model's nodes, snapshots, window, options and so on."""
        return self._state.describe()

    def embed(self, nodes: Any = None, *, side: Side | None = None) -> pd.DataFrame:
        """The vectors of `nodes`, or of all, at the newest snapshot: float32, indexed by node."""
        with self._state.query() as (model, known):
            if nodes is None:
                rows = known.all_rows()
            else:
                rows = find_listed(model, None, nodes, side_number(side)).rows
            vectors = np.empty((rows.size, c.dynemb_model_width(model)), np.float32)
            c.dynemb_model_embed_rows(model, rows.size, rows, vectors, vectors.size)
            return pd.DataFrame(vectors, known.index(rows), copy=False)

    def hindsight(self) -> pd.DataFrame:
        """The vectors at each snapshot of the window, indexed by snapshot and node.

        They have learned from later snapshots, so they suit plots and never backtests.
        """
        settings = self._call_options({})
        first, count = c_int64(), c_int32()
        with self._state.query() as (model, known):
            c.dynemb_model_hindsight(model, settings, None, 0, byref(first), byref(count))
            vectors = np.empty((count.value * known.count, c.dynemb_model_width(model)), np.float32)
            outputs = (vectors, vectors.size, byref(first), byref(count))
            c.dynemb_model_hindsight(model, settings, *outputs)
            keys = known.table(np.tile(known.all_rows(), count.value))
            keys.insert(0, "snapshot", first.value + np.arange(len(keys)) // known.count)
        return pd.DataFrame(vectors, index_of_keys(keys), copy=False)

    def _scores(
        self, score: Callable[..., int], pairs: Data, targets: Any, options: dict[str, Any]
    ) -> Array:
        state, settings = self._state, self._call_options(options)
        with state.query() as (model, _):
            if targets is None:
                edges = Edges(settings, model, lambda: description(c.dynemb_model_describe, model))
                first, second = _paired(*pair_rows(pairs, edges, settings, model))
            else:
                first, second = _paired(
                    find(model, settings, to_names(pairs, "source"), SOURCE),
                    find(model, settings, to_names(targets, "target"), TARGET),
                )
            scores = np.empty(first.size)

            def fill(part: slice) -> None:
                out = scores[part]
                score(model, settings, out.size, first[part], second[part], out)

            in_batches(fill, scores.size, _PAIRS_AT_ONCE, "scoring", self.progress)
        return scores

    def score(self, pairs: Data, targets: Any = None, **options: Any) -> Array:
        """The probability of a link in the next snapshot, for each pair.

        Give a table or a file of pairs, or sources and targets, of which one may be a single node.
        An unknown name scores NaN with unknown="nan", or as a newcomer would with unknown="new".
        """
        _refuse_times(options)
        return self._scores(c.dynemb_model_score, pairs, targets, options)

    def score_next(
        self, source: Data, targets: Any = None, *, at: Any = None, **options: Any
    ) -> Array:
        """For each target, the probability that the source's next event goes there.

        That event happens at the time `at`, by default the newest read. Over all known targets the
        scores sum to about 1. Sources and targets are given as for `score`.
        """
        score = _at_time(c.dynemb_model_score_next, at, options)
        return self._scores(score, source, targets, options)

    def _best_links(
        self,
        predict: Callable[..., int],
        nodes: Any,
        top: int,
        among: Any,
        side: Side | None,
        why: bool,
        options: dict[str, Any],
    ) -> pd.DataFrame:
        settings, own = self._call_options(options), side_number(side)
        with self._state.query() as (model, known):
            asked = None if nodes is None else find_listed(model, settings, nodes, own)
            count, rows = _counted(asked)
            allowed = None
            if among is not None:  # across from the first node asked about
                own = max(own, SOURCE) if rows is None or not count else known.sides(rows[:1])[0]
                allowed = find_listed(model, settings, among, int(1 - own))
            top = _limited_top(model, top, asked is None, _counted(allowed)[0])
            scores = np.empty(top if asked is None else top * count)
            sources, targets = np.empty((2, scores.size), np.int32)
            found = c_int64()
            question = (top, count, rows, *_counted(allowed))
            answer = (sources, targets, scores, scores.size, byref(found))

            if asked is not None and count <= _FEW_NODES:
                predict(model, settings, *question, *answer)
            else:
                run(
                    lambda tell: predict(model, settings.reporting_to(tell), *question, *answer),
                    self.progress,
                )
            sources, targets = sources[: found.value], targets[: found.value]
            ends = {"source": known.names(sources, asked), "target": known.names(targets, allowed)}
            links = frame_of({**ends, "score": scores[: found.value]})
            if known.bipartite and rows is not None and known.sides(rows).any():
                links["side"] = known.side_names(sources)
            if why:
                links = links.assign(**evidence_of(model, known, sources, targets))
        return links

    def predict(
        self,
        nodes: Any = None,
        top: int = 10,
        *,
        among: Any = None,
        side: Side | None = None,
        why: bool = False,
        **options: Any,
    ) -> pd.DataFrame:
        """The likeliest links in the next snapshot, best first: source, target and score.

        There are `top` for each of `nodes`, or for the whole network. `among` lists the possible
        targets, and only_new=True leaves out pairs that were ever linked. If any of `nodes` is on
        the target side of a bipartite network, another column gives the side of the first.

        why=True adds the evidence for each: the pair's `events` and `reverse_events`, their
        `last_time`, the `target_popularity`, and the partners `via` which paths of `steps` lead.
        """
        _refuse_times(options)
        return self._best_links(c.dynemb_model_predict, nodes, top, among, side, why, options)

    def predict_next(
        self,
        nodes: Any,
        top: int = 10,
        *,
        at: Any = None,
        among: Any = None,
        side: Side | None = None,
        why: bool = False,
        **options: Any,
    ) -> pd.DataFrame:
        """As `predict`, for the likeliest targets of each node's next event, if it is at `at`."""
        predict = _at_time(c.dynemb_model_predict_next, at, options)
        return self._best_links(predict, nodes, top, among, side, why, options)

    def similar(self, node: Any, top: int = 10, *, side: Side | None = None) -> pd.DataFrame:
        """The nodes whose structure is most like that of `node`: node and similarity."""
        found = c_int32()
        with self._state.query() as (model, known):
            row = int(find_listed(model, None, [node], side_number(side)).rows[0])
            top = _limited_top(model, top)
            rows, similarities = np.empty(top, np.int32), np.empty(top)
            c.dynemb_model_similar(model, row, top, rows, similarities, byref(found))
            return known.table(rows[: found.value]).assign(similarity=similarities[: found.value])

    def drift(self, **options: Any) -> pd.DataFrame:
        """Who changed in the newest closed snapshot, most first, and how.

        The columns are node, snapshot, score and flagged; the flag's reason; the measure that gave
        the score, with what was expected and seen; the role, if the model is directed; and the
        snapshot's start. `attrs["threshold"]` is the score above which a node is flagged.
        """
        settings = self._call_options(options)
        with self._state.query() as (model, known):
            return drift_table(model, known, settings)

    def story(self, node: Any, *, side: Side | None = None) -> pd.DataFrame:
        """What a node did in each of the last 30 closed snapshots.

        The columns are node, snapshot, start, role, partners, new_partners and weight, which is NaN
        where the model no longer keeps the snapshot.
        """
        directed = self.describe()["directed"]
        with self._state.query() as (model, known):
            row = int(find_listed(model, None, [node], side_number(side)).rows[0])
            return story_table(model, known, row, directed)
