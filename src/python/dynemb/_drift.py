"""The tables of `drift` and `story`."""

from collections.abc import Callable
from ctypes import byref, c_double, c_int32, c_int64

import numpy as np
import pandas as pd

from ._library import Array, Handle, c
from ._nodes import Nodes
from ._options import Options

_NO_ROLE, _SENDING, _RECEIVING = 0, 32, 33
_STORY_SNAPSHOTS = 30


def snapshot_start(ask: Callable[..., int], owner: Handle, snapshot: int) -> np.datetime64 | float:
    """A time in UTC if the rows had dates, else a number like theirs."""
    start, is_date = c_double(), c_int32()
    ask(owner, snapshot, byref(start), byref(is_date))
    return np.datetime64(round(1e6 * start.value), "us") if is_date.value else start.value


def _words(codes: Array) -> Array:
    words = [c.dynemb_drift_word(code).decode() for code in range(codes.max(initial=0) + 1)]
    return np.array(words, object)[codes]


def drift_table(model: Handle, known: Nodes, settings: Options) -> pd.DataFrame:
    snapshot, threshold = c_int64(), c_double()
    scores, expected, seen = np.empty((3, known.count))
    reasons, measures, roles, order = np.empty((4, known.count), np.int32)
    findings = (scores, reasons, measures, expected, seen, roles)
    c.dynemb_model_explain_drift(
        model, settings, *findings, known.count, byref(snapshot), byref(threshold)
    )
    c.dynemb_rank(known.count, scores, order)
    table = known.table(order).assign(
        snapshot=snapshot.value,
        score=scores[order],
        flagged=reasons[order] > 0,
        reason=_words(reasons[order]),
        measure=_words(measures[order]),
        expected=expected[order],
        seen=seen[order],
        role=_words(roles[order]),
        start=snapshot_start(c.dynemb_model_snapshot_start, model, snapshot.value),
    )
    table.attrs["threshold"] = threshold.value
    return table


def _story_in_role(model: Handle, row: int, role: int) -> pd.DataFrame:
    first, count = c_int64(), c_int32()
    partners, new_partners = np.empty((2, _STORY_SNAPSHOTS), np.int32)
    weights = np.empty(_STORY_SNAPSHOTS)
    c.dynemb_model_story(
        model, row, role, partners, new_partners, weights, byref(first), byref(count)
    )
    snapshots = range(first.value, first.value + count.value)
    return pd.DataFrame(
        {
            "snapshot": snapshots,
            "start": [snapshot_start(c.dynemb_model_snapshot_start, model, t) for t in snapshots],
            "role": c.dynemb_drift_word(role).decode(),
            "partners": partners[: count.value],
            "new_partners": new_partners[: count.value],
            "weight": weights[: count.value],
        }
    )


def story_table(model: Handle, known: Nodes, row: int, directed: bool) -> pd.DataFrame:
    roles = (_SENDING, _RECEIVING) if directed else (_NO_ROLE,)
    story = pd.concat([_story_in_role(model, row, role) for role in roles], ignore_index=True)
    return pd.concat([known.table(np.full(len(story), row, np.int32)), story], axis=1)
