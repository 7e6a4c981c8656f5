"""Reference polygons, and the comparison of strokes with momepy's."""

import geopandas as gpd
import pandas as pd
import shapely

from core import read_zones
from core.samples.catalogue import SESTIERI
from tests.support.data import real


def sestieri():
    return read_zones(real("venice/localities.zip"), "A_SCOM_NOM").only(SESTIERI)


def distinct_lines(path):
    """momepy breaks a stroke at a line that is drawn twice, and warns of it."""
    lines = gpd.read_parquet(path)
    return lines[~lines.geometry.normalize().duplicated()].reset_index(drop=True)


def same_strokes(lines, theirs, network, ours):
    """Count the strokes that consist of exactly the same lines."""
    middles = lines.geometry.interpolate(0.5, normalized=True).to_crs(4326).to_numpy()
    stretch = shapely.STRtree(network.paths.to_lines()).nearest(middles)
    pairs = pd.DataFrame({"theirs": theirs, "ours": ours[stretch]}).drop_duplicates()
    return int(
        (~pairs["theirs"].duplicated(keep=False) & ~pairs["ours"].duplicated(keep=False)).sum()
    )
