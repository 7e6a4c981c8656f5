"""The store, the cache and the jobs of one configuration, opened once per process."""

from dataclasses import dataclass

from cachetools import cached

from dashboard.config import Config
from dashboard.server.cache import SharedCache
from dashboard.server.jobs import Jobs
from dashboard.server.store import Store


@dataclass(frozen=True)
class Services:
    """All that outlives a request."""

    config: Config
    store: Store
    cache: SharedCache
    jobs: Jobs


@cached({}, key=repr)
def services_for(config: Config) -> Services:
    """Open the folders, which only this user of the machine may enter."""
    datasets = config.data_folder / "datasets"
    results, jobs = config.cache_folder / "results", config.cache_folder / "jobs"
    for folder in (datasets, results, jobs):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Services(config, Store(datasets), SharedCache(results), Jobs(jobs))
