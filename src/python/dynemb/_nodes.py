"""Between the names of nodes and their rows."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ._columns import Column, Kind, strings_from, to_names
from ._errors import DataError
from ._library import Array, Handle, c
from ._options import Options

Side: TypeAlias = Literal["source", "target"]
SIDES = ("source", "target")
SOURCE, TARGET, EITHER = 0, 1, -1


def side_number(side: str | None) -> int:
    if side is None:
        return EITHER
    if side not in SIDES:
        raise DataError(f"a side is 'source' or 'target', not {side!r}")
    return SIDES.index(side)


def side_numbers(sides: Any) -> Array:
    codes, distinct = pd.factorize(np.asarray(sides, object), use_na_sentinel=False)
    return np.array([side_number(str(side)) for side in distinct], np.int32)[codes]


def find(model: Handle, options: Options | None, names: Column, side: int | Array) -> Array:
    """The rows of names on one side, or each on its own. Those of unknown names are negative."""
    rows = np.empty(names.values.size, np.int32)
    if isinstance(side, int):
        c.dynemb_model_find(model, options, side, rows.size, names.kind, names.values, rows)
        return rows
    for one_side in (SOURCE, TARGET):
        at = np.flatnonzero(side == one_side)
        found = find(model, options, names.take(at), one_side)
        rows[at] = np.where(found < 0, found - 2 * (at - np.arange(at.size)), found)
    return rows


class Listed(NamedTuple):
    """The nodes that a caller named."""

    rows: Array
    names: Column

    def unknown_names(self, rows: Array) -> list[Any]:
        values = self.names.values[(-1 - rows) // 2]
        return strings_from(values) if self.names.kind == Kind.TEXT else list(values.tolist())


def find_listed(model: Handle, options: Options | None, nodes: Any, side: int) -> Listed:
    """`nodes` may say their own sides, as the index or a table of a bipartite model's do."""
    if isinstance(nodes, pd.MultiIndex) and "node" in nodes.names:
        nodes = nodes.to_frame(index=False)
    elif isinstance(nodes, list) and nodes and all(map(_is_sided, nodes)):
        nodes = pd.DataFrame(nodes, columns=["side", "node"], dtype=object)
    if isinstance(nodes, pd.DataFrame) and "node" in nodes:
        names = to_names(nodes["node"], "node")
        sides = side_numbers(nodes["side"]) if "side" in nodes else side
        return Listed(find(model, options, names, sides), names)
    names = to_names(nodes, "node")
    return Listed(find(model, options, names, side), names)


def _is_sided(node: object) -> bool:
    return isinstance(node, tuple) and len(node) == 2 and node[0] in SIDES


def _index_of(names: Array) -> "pd.Index[Any]":
    """Of the narrowest type. Bytes that are not UTF-8 make strings that Arrow cannot hold."""
    if names.dtype != object:
        return pd.Index(names, copy=False)
    try:
        return pd.Index(names).infer_objects()
    except UnicodeError:
        return pd.Index(names, dtype=object)


class Nodes:
    """The nodes that `lend` borrows from `owner`. Each method costs what its rows cost.

    C keeps every name as text. `given_as_text` holds the sides whose names must come back so;
    on any other side, names that are all integers come back as integers.
    """

    def __init__(
        self, owner: Handle, lend: Callable[[Handle], int], given_as_text: frozenset[int]
    ) -> None:
        self._owner, self._lend = owner, lend
        self.given_as_text = given_as_text
        self.bipartite = bool(c.dynemb_nodes_bipartite(self))
        self.forget_rows()

    def forget_rows(self) -> None:
        """For after a removal, which renumbers them."""
        self._examined: tuple[int, frozenset[int]] = 0, frozenset({SOURCE, TARGET})

    @property
    def _as_parameter_(self) -> int:
        return self._lend(self._owner)

    @property
    def count(self) -> int:
        return int(c.dynemb_nodes_count(self))

    def all_rows(self) -> Array:
        return np.arange(self.count, dtype=np.int32)

    def sides(self, rows: Array) -> Array:
        sides = np.empty(rows.size, np.int32)
        c.dynemb_nodes_pick(self, rows.size, np.maximum(rows, 0), None, sides)
        return np.where(rows < 0, ~rows & 1, sides)

    def _ids(self, rows: Array) -> Array:
        ids = np.empty(rows.size, np.int64)
        c.dynemb_nodes_pick_ids(self, rows.size, rows, ids)
        return ids

    def _texts(self, rows: Array) -> Array:
        if rows.size > self.count:
            return self._texts(self.all_rows())[rows]
        pointers = np.empty(rows.size, np.uintp)
        c.dynemb_nodes_pick(self, rows.size, rows, pointers, None)
        return np.array(strings_from(pointers), object)

    def _sides_of_ids(self) -> frozenset[int]:
        """The sides whose names come back as integers. Only new nodes need to be looked at."""
        examined, of_ids = self._examined
        if not self.bipartite:
            of_ids = frozenset() if self.given_as_text else of_ids - {TARGET}
        of_ids -= self.given_as_text
        if of_ids and examined < self.count:
            rows = np.arange(examined, self.count, dtype=np.int32)
            sides = self.sides(rows)
            for side in of_ids:
                try:
                    self._ids(rows[sides == side])
                except DataError:
                    of_ids -= {side}
            self._examined = self.count, of_ids
        return of_ids

    def _known_names(self, rows: Array) -> Array:
        of_ids = self._sides_of_ids()
        if len(of_ids) == 1 + self.bipartite:
            return self._ids(rows)
        if not of_ids:
            return self._texts(rows)
        are_ids = self.sides(rows) == min(of_ids)
        names = np.empty(rows.size, object)
        names[are_ids], names[~are_ids] = self._ids(rows[are_ids]), self._texts(rows[~are_ids])
        return names

    def names(self, rows: Array, listed: Listed | None = None) -> "pd.Index[Any]":
        """A negative row stands for an unknown node of `listed`."""
        if listed is None or listed.rows.min(initial=0) >= 0:
            return _index_of(self._known_names(rows))
        names = np.empty(rows.size, object)
        names[rows >= 0] = self._known_names(rows[rows >= 0])
        names[rows < 0] = listed.unknown_names(rows[rows < 0])
        return _index_of(names)

    def side_names(self, rows: Array) -> Array:
        return np.array(SIDES, object)[self.sides(rows)]

    def table(self, rows: Array) -> pd.DataFrame:
        """A column of names, after a column of sides if there are two."""
        table = frame_of({"node": self.names(rows)})
        if self.bipartite:
            table.insert(0, "side", self.side_names(rows))
        return table

    def index(self, rows: Array) -> "pd.Index[Any]":
        return index_of_keys(self.table(rows))


def frame_of(columns: dict[str, Any]) -> pd.DataFrame:
    """Keeps each column's type, where pandas would infer it again."""
    for name, values in columns.items():
        if values.dtype == object:
            columns[name] = pd.Series(values, dtype=object, copy=False)
    return pd.DataFrame(columns, copy=False)


def index_of_keys(keys: pd.DataFrame) -> "pd.Index[Any]":
    if keys.shape[1] == 1:
        index: pd.Index[Any] = pd.Index(keys.iloc[:, 0], dtype=keys.dtypes.iloc[0])
        return index
    try:
        return pd.MultiIndex.from_frame(keys)
    except UnicodeError:
        codes, levels = zip(*(pd.factorize(key.to_numpy()) for _, key in keys.items()), strict=True)
        typed: Any = list(map(_index_of, levels))
        return pd.MultiIndex(typed, codes, names=list(keys))
