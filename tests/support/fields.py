"""Patchy layers that have nothing to do with each other, for checking a test's false alarms."""

import numpy as np
import pandas as pd
from scipy import stats

from core.crossing.layers import Layer
from core.crossing.tally import tally
from core.graph.geometry import mercator


def points(lonlat, codes):
    labels = pd.Categorical(np.broadcast_to(codes, len(lonlat)).astype(str))
    return Layer("kind", "site", "sites", lonlat, labels, range(len(labels.categories)))


def field(xy, patch_m, random):
    """A smooth random surface with variance 1, as a sum of waves."""
    waves = random.normal(0, 1 / patch_m, (2, 60)) / np.sqrt(random.chisquare(3, 60) / 3)
    return np.cos(xy @ waves + random.uniform(0, 2 * np.pi, 60)).sum(axis=1) / np.sqrt(30)


def false_alarms(sites, patch_m, as_rate, trials):
    """The share of p-values under 0.05: ours, and those that take sites for independent."""
    random, xy, ours, naive = np.random.default_rng(7), mercator(sites), [], []
    for _ in range(trials):
        groups = points(sites, np.digitize(field(xy, patch_m, random), [-1, -0.3, 0.3, 1]))
        surface = field(xy, patch_m, random)
        things = points(sites, np.digitize(surface, [-0.5, 0.5]))
        if as_rate:
            things = points(sites.repeat(random.poisson(np.exp(surface)), axis=0), 0)
        table = tally(things, groups, as_rate, 1, True).table.dropna()
        spread = table["base"] * table["overall"] * (1 if as_rate else 1 - table["overall"])
        z = (table["count"] - table["base"] * table["overall"]) / np.sqrt(spread)
        ours += list(table["p"])
        naive += list(2 * stats.norm.sf(z.abs()))
    return np.mean(np.less(ours, 0.05)), np.mean(np.less(naive, 0.05))
