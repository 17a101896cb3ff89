"""The columns that say why a link is likely."""

from typing import Any

import numpy as np
import pandas as pd

from ._library import Array, Handle, c
from ._nodes import Nodes

MAX_VIA = 3
EVIDENCE = np.dtype(  # a dynemb_evidence
    [
        ("events", np.int64),
        ("reverse_events", np.int64),
        ("last_time", np.float64),
        ("target_popularity", np.float64),
        ("steps", np.int32),
        ("via", np.int32, MAX_VIA),
    ],
    align=True,
)


def as_dates(seconds: Array) -> Array:
    """In UTC, to the microsecond that a double can hold."""
    return np.round(seconds * 1e6).astype("datetime64[us]")


def evidence_of(model: Handle, nodes: Nodes, sources: Array, targets: Array) -> dict[str, Any]:
    evidence = np.empty(sources.size, EVIDENCE)
    c.dynemb_model_explain(model, sources.size, sources, targets, evidence)
    columns: dict[str, Any] = {name: evidence[name] for name in EVIDENCE.names or ()}
    if per_second := c.dynemb_model_date_scale(model):
        columns["last_time"] = as_dates(evidence["last_time"] / per_second)
    is_node = evidence["via"] >= 0
    names = nodes.names(evidence["via"][is_node]).tolist()
    ends = is_node.sum(axis=1).cumsum().tolist()
    via = (tuple(names[start:end]) for start, end in zip([0, *ends], ends, strict=False))
    return columns | {"via": pd.Series(via, dtype=object)}
