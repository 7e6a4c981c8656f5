"""Independent tasks on all cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from core.steps import Progress

T = TypeVar("T")
R = TypeVar("R")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[object]:
    """Keep numerical libraries to one thread, so that sums, and so ties, are alike everywhere."""
    return _libraries().limit(limits=1)


def each(work: Callable[[T], R], tasks: Sequence[T], stage: str, progress: Progress) -> Iterator[R]:
    """Yield the results in the order of the tasks, so that threads cannot change a sum.

    Threads suffice, since the kernels release the interpreter's lock.
    """
    pool = ThreadPoolExecutor(cpu_count())
    try:
        for done, result in enumerate(pool.map(work, tasks), start=1):
            if done < len(tasks):
                progress(stage, done / len(tasks))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
