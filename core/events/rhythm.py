"""When in the week events happen, which helps to choose slots."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import chi2

from core.arrays import Floats, cross_count

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


@dataclass(frozen=True)
class Correspondence:
    """Hours and weekdays on the two main axes; those that go together lie in one direction.

    ``explained`` is the axes' shares of the inertia, and ``p`` the chi-square test of independence.
    """

    hours: pd.DataFrame
    weekdays: pd.DataFrame
    explained: Floats
    p: float


def hour_by_weekday(times: pd.DatetimeIndex) -> pd.DataFrame:
    """Count events by hour (rows) and weekday (columns)."""
    counts = cross_count(times.hour.to_numpy(), times.day_of_week.to_numpy(), (24, 7))
    return pd.DataFrame(counts, pd.RangeIndex(24, name="hour"), WEEKDAYS)


def correspondence(counts: pd.DataFrame) -> Correspondence | None:
    """Return principal coordinates, or None with fewer than three hours or days in use."""
    counts = counts.loc[counts.any(axis=1), counts.any(axis=0)]
    if min(counts.shape) < 3:
        return None
    total = counts.to_numpy().sum()
    shares = counts.to_numpy() / total
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    expected = np.outer(rows, columns)
    left, strength, right = np.linalg.svd(
        (shares - expected) / np.sqrt(expected), full_matrices=False
    )
    scale = strength[:2] * np.sign(right[[0, 1], np.abs(right[:2]).argmax(axis=1)])
    inertia, axes = (strength**2).sum(), ["axis 1", "axis 2"]
    return Correspondence(
        pd.DataFrame(left[:, :2] * scale / np.sqrt(rows)[:, None], counts.index, axes),
        pd.DataFrame(right[:2].T * scale / np.sqrt(columns)[:, None], counts.columns, axes),
        strength[:2] ** 2 / (inertia or 1),
        float(chi2.sf(total * inertia, (len(rows) - 1) * (len(columns) - 1))),
    )
