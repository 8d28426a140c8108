"""Merge calls from many threads into batches, with no waiting: those that came during one batch form the next."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock
from typing import Any


class Batcher:
    def __init__(self) -> None:
        self._waiting: dict[Hashable, list[tuple[Any, Future[Any]]]] = {}
        self._list, self._turn = Lock(), Lock()

    def run(self, kind: Hashable, on_batch: Callable[[list[Any]], list[Any]], item: Any) -> Any:
        """`on_batch([item])[0]`. Items of one `kind` may share a call."""
        result: Future[Any] = Future()
        with self._list:
            self._waiting.setdefault(kind, []).append((item, result))
        with self._turn:
            if not result.done():
                with self._list:
                    items, results = zip(*self._waiting.pop(kind), strict=True)
                try:
                    for each, value in zip(results, on_batch(list(items)), strict=True):
                        each.set_result(value)
                except BaseException as error:
                    for each in results:
                        each.set_exception(error)
        return result.result()
