"""A dynemb_model that Python's threads, and the children that they fork, can share."""

import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from ._library import Array, Handle, c, description, sized_bytes
from ._nodes import Nodes


class Fitted:
    """Queries run side by side. A change waits for them, and those that come later wait for it."""

    def __init__(self, given_as_text: frozenset[int], create: Any, *arguments: object) -> None:
        self._owner = Handle("model", create, *arguments)
        self._nodes = Nodes(self._owner, c.dynemb_model_nodes, given_as_text)
        self.bipartite = self._nodes.bipartite
        self.make_locks()
        with _forks.lock:
            _forks.models.add(self)

    def make_locks(self) -> None:
        self._turn = threading.Lock()  # a change holds it throughout, a query only to begin
        self._finished = threading.Condition(threading.Lock())
        self._queries = 0
        self._changer: int | None = None
        self.in_flux = threading.RLock()  # held while the model may be half changed

    def _refuse_reentry(self) -> None:
        if self._changer == threading.get_ident():
            raise RuntimeError("a progress callback cannot use the model that is being updated")

    @contextmanager
    def query(self) -> Iterator[tuple[Handle, Nodes]]:
        self._refuse_reentry()
        with self._turn, self._finished:
            self._queries += 1
        try:
            yield self._owner, self._nodes
        finally:
            with self._finished:
                self._queries -= 1
                if self._turn.locked():
                    self._finished.notify()

    @contextmanager
    def change(self, given_as_text: frozenset[int] = frozenset()) -> Iterator[tuple[Handle, Nodes]]:
        self._refuse_reentry()
        with self._turn:
            with self._finished:
                while self._queries > 0:
                    self._finished.wait()
            try:
                self._changer = threading.get_ident()
                with self.in_flux:
                    yield self._owner, self._nodes
                    self._nodes.given_as_text |= given_as_text
            finally:
                self._changer = None

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """For a progress report: a change that can still be cancelled has touched nothing."""
        in_flux = self.in_flux
        in_flux.release()
        try:
            yield
        finally:
            in_flux.acquire()

    def describe(self) -> dict[str, Any]:
        with self.query() as (model, _):
            return description(c.dynemb_model_describe, model)

    @cached_property
    def has_time_format(self) -> bool:
        """Whether a number such as 20240131, among times, is a date to be parsed."""
        return bool(self.describe().get("reading", {}).get("time_format"))

    def __reduce__(self) -> tuple[Any, ...]:
        with self.query() as (model, nodes):
            return _unpickle, (sized_bytes(c.dynemb_model_to_bytes, model), nodes.given_as_text)


def _unpickle(data: Array, given_as_text: frozenset[int]) -> Fitted:
    return Fitted(given_as_text, c.dynemb_model_from_bytes, data, data.size)


class _Forks:
    """A fork waits until every model is whole. The child has no other threads, so new locks."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.models: weakref.WeakSet[Fitted] = weakref.WeakSet()
        self._held: list[Fitted] = []
        os.register_at_fork(
            before=self._hold, after_in_parent=self._release, after_in_child=self._renew
        )

    def _hold(self) -> None:
        self.lock.acquire()
        for model in list(self.models):
            model.in_flux.acquire()
            self._held.append(model)

    def _release(self) -> None:
        while self._held:
            self._held.pop().in_flux.release()
        self.lock.release()

    def _renew(self) -> None:
        self.lock, self._held = threading.RLock(), []
        for model in self.models:
            model.make_locks()


_forks = _Forks()
