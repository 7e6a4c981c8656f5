"""An analysis is a chain of pure steps; a changed setting redoes only the steps after its own."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from typing import Any, Generic, Protocol, Self, TypeVar

from cachetools import LRUCache

from core.parameters import Settings, Value

T = TypeVar("T")
S = TypeVar("S", bound=Settings)
A = TypeVar("A", bound="Analysis[Any]")


class Progress(Protocol):
    """Hears how far the work has come. It may raise, which stops the work."""

    def __call__(self, stage: str, done: float | None = None, *, slow: bool = False) -> None:
        """``done`` is the stage's finished share; ``slow`` warns of a long silent stretch."""


def quiet(stage: str, done: float | None = None, *, slow: bool = False) -> None:
    """Report progress to nobody."""


class Cache(Protocol):
    """Keeps results by key, for as long as it likes."""

    def get(self, key: str, /) -> Any:
        """Return the value, or None."""

    def __setitem__(self, key: str, value: Any, /) -> None: ...


def remember(cache: Cache, key: str, work: Callable[[], T], announce: Callable[[], None]) -> T:
    """Return the cached result, or announce the work, do it and cache it."""
    result: T | None = cache.get(key)
    if result is None:
        announce()
        cache[key] = result = work()
    return result


class Analysis(Generic[S]):
    """Inputs and settings, whose results are worked out when first asked for."""

    def __init__(
        self, inputs: Sequence[str], settings: S, cache: Cache | None, progress: Progress
    ) -> None:
        self.fingerprint = "+".join(inputs)
        self.settings = settings
        self.cache: Cache = LRUCache(maxsize=64) if cache is None else cache
        self.progress = progress

    def with_settings(self, **changes: Value) -> Self:
        """Return the same analysis under other settings. Steps that they leave alone are reused."""
        other = copy.copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(other, name)
        other.settings = self.settings.changed(**changes)
        return other

    def key(self, name: str, upto: str, ignoring: Sequence[str] = ()) -> str:
        """Name a result by the inputs, and by the settings up to and including ``upto``."""
        names = list(self.settings.parameters())
        used = [each for each in names[: names.index(upto) + 1] if each not in ignoring]
        return f"{self.fingerprint}/{name}/{[getattr(self.settings, each) for each in used]}"

    def remember(self, key: str, stage: str, work: Callable[[], T]) -> T:
        """Return the cached result, or report the stage, do the work and cache it."""
        return remember(self.cache, key, work, lambda: self.progress(stage))


def step(
    stage: str, upto: str, ignoring: Sequence[str] = ()
) -> Callable[[Callable[[A], T]], "cached_property[T]"]:
    """Make a method a cached step, which may read the settings up to and including ``upto``.

    ``ignoring`` names those of them that it does not read.
    """

    def decorate(method: Callable[[A], T]) -> "cached_property[T]":
        @wraps(method)
        def run(self: A) -> T:
            key = self.key(method.__qualname__, upto, ignoring)
            return self.remember(key, stage, lambda: method(self))

        return cached_property(run)

    return decorate
