"""A bounded cache: each worker's memory, in front of a disk that all workers and jobs share.

A key names its inputs by content, and a value never changes, so workers cannot disagree.
"""

import hashlib
import pickle
import threading
from importlib.metadata import version
from pathlib import Path
from typing import Any

import diskcache
from cachetools import LRUCache

import core
from core.io.outputs import VERSIONED

MEMORY_BYTES = 768 * 10**6
DISK_BYTES = 2 * 10**9


def code_version() -> str:
    """Return a hash of the code that makes results, so that an upgrade finds no stale ones."""
    digest = hashlib.sha256(str([version(name) for name in (*VERSIONED, "pandas")]).encode())
    for file in sorted(Path(core.__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]


class SharedCache:
    """Drops the least recently used values from memory, and the oldest from disk."""

    def __init__(
        self, folder: Path, memory_bytes: int = MEMORY_BYTES, disk_bytes: int = DISK_BYTES
    ) -> None:
        self._disk = diskcache.Cache(folder, eviction_policy="none")
        self._disk_bytes = disk_bytes
        self._memory: LRUCache[str, tuple[Any, int]] = LRUCache(memory_bytes, lambda kept: kept[1])
        self._lock = threading.Lock()
        self._version = code_version()

    def get(self, key: str) -> Any:
        """Return the value, or None."""
        with self._lock:
            if key in self._memory:
                return self._memory[key][0]
        stored = self._disk.get(f"{self._version}/{key}")
        return None if stored is None else self._keep(key, pickle.loads(stored), len(stored))

    def __setitem__(self, key: str, value: Any) -> None:
        stored = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        self._disk.set(f"{self._version}/{key}", stored, retry=True)
        self._keep(key, value, len(stored))
        # Not diskcache's own culling, which drops ten values at a time, however large or new.
        for oldest in self._disk:
            if self._disk.volume() <= self._disk_bytes:
                break
            self._disk.delete(oldest, retry=True)

    def forget(self, sha256: str) -> None:
        """Remove from the disk all that was made from one file."""
        for key in [key for key in self._disk if sha256 in key]:
            self._disk.delete(key, retry=True)

    def _keep(self, key: str, value: Any, size: int) -> Any:
        size += 1000  # the key and the objects' own overhead, so that tiny values are bounded too
        if size <= self._memory.maxsize:
            with self._lock:
                self._memory[key] = value, size
        return value
