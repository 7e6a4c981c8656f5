"""Plain names for motifs, made from what their junctions look like."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from core.arrays import Floats, Ints, ratio
from core.graph.street_network import StreetNetwork
from core.labels import numbered
from core.streets.features import ring_features

DEGREE_WORDS = ("isolated point", "dead end", "two-way link", "three-way", "four-way", "many-way")
_NEARBY = ("triangle", "blocks", "onward")
TRAITS = (*DEGREE_WORDS, *_NEARBY, "hn", "cr", "he", "length_m", "squareness")
# These have the first colours, so that they look the same in every study.
CUSTOMARY = (
    "four-way grid",
    "branching three-way",
    "dead end",
    "three-way beside a block",
    "three-way beside a triangle",
    "three-way between blocks",
    "four-way beside a triangle",
    "four-way in a loose grid",
)
MEMORABLE = [CUSTOMARY.index(name) for name in ("four-way grid", "dead end")]
Traits = dict[str, float]


def junction_traits(networks: Sequence[StreetNetwork], features: Floats) -> list[Floats]:
    """Return a column for each of `TRAITS`. Whatever H is, names begin at the junction itself."""
    hd, _, cr, degree, he = np.vstack([ring_features(each.graph, 2) for each in networks]).T
    is_degree = [np.minimum(degree, 5) == each for each in range(len(DEGREE_WORDS))]
    # Each four-sided block makes two outward links meet in one junction.
    blocks = hd - ratio(hd, cr)
    onward = ratio(hd + 2 * he, degree)
    return [*is_degree, he > 0, blocks, onward, *(features[:, each] for each in (3, 2, 4, 5, 6))]


def sum_by(group: Ints, groups: int, columns: Sequence[Floats] | Floats) -> Floats:
    """Sum each column within groups, passing over group -1."""
    return np.column_stack([np.bincount(group + 1, each, groups + 1)[1:] for each in columns])


def base_name(traits: Traits) -> str:
    """Name a motif by its usual number of streets, and by the blocks that it touches."""
    first, second = sorted(DEGREE_WORDS, key=traits.__getitem__, reverse=True)[:2]
    word = first
    if traits[first] + traits[second] < 0.75:
        word = "mixed junction"
    elif traits[first] < 0.65:
        word = " or ".join(sorted((first, second), key=DEGREE_WORDS.index))
    if traits["triangle"] >= 0.6:
        return f"{word} beside a triangle"
    if word == "four-way":
        grades = ("four-way between large blocks", "four-way in a loose grid", "four-way grid")
        return grades[int(np.digitize(traits["blocks"], (0.75, 2)))]
    if word == "three-way":
        grades = ("branching three-way", "three-way beside a block", "three-way between blocks")
        return grades[int(np.digitize(traits["blocks"], (0.5, 1.5)))]
    return word


def _graded(
    trait: str, limits: Sequence[float], *words: str
) -> Callable[[list[Traits]], list[str]]:
    return lambda rivals: [words[np.digitize(each[trait], limits)] for each in rivals]


def _compared(
    trait: str, least_ratio: float, less: str, more: str
) -> Callable[[list[Traits]], list[str]]:
    def words(rivals: list[Traits]) -> list[str]:
        values = [each[trait] for each in rivals]
        low, high = min(values), max(values)
        if high <= low * least_ratio:
            return [""] * len(rivals)
        return [less if value == low else more if value == high else "" for value in values]

    return words


_ONWARD = _graded(
    "onward",
    (1.65, 2.15, 2.6),
    "near dead ends",
    "among three-ways",
    "near a four-way",
    "among four-ways",
)
_ONWARD_COMPARED = _compared("onward", 1.05, "fewer streets onward", "more streets onward")
_WIDER = (
    _compared("hn", 1.1, "sparser surroundings", "denser surroundings"),
    _compared("cr", 1.03, "fewer loops", "more loops"),
    _compared("he", 1.5, "fewer cross-links", "more cross-links"),
)
_GEOMETRY = (
    _compared("length_m", 1.4, "shorter streets", "longer streets"),
    _compared("squareness", 1.15, "more skewed", "squarer"),
)


def name_motifs(means: Floats, junctions: Sequence[int], size: int, geometry: bool) -> list[str]:
    """Return a different name for each row of mean `TRAITS`, given from the largest motif down.

    Motifs that share a name each gain a phrase that tells them apart, by a feature that the
    analysis used. One that dwarfs its namesakes needs none. Numbers are the last resort.
    """
    traits = [dict(zip(TRAITS, row, strict=True)) for row in means.tolist()]
    names = [base_name(each) for each in traits]
    phrases = (_ONWARD, *_WIDER) if size == 2 else (*_WIDER, _ONWARD)
    for phrase in (*(_GEOMETRY if geometry else ()), *phrases, _ONWARD_COMPARED):
        rivals_by_name = defaultdict(list)
        for index, name in enumerate(names):
            rivals_by_name[name].append(index)
        for name, rivals in rivals_by_name.items():
            words = phrase([traits[index] for index in rivals])
            if len(set(words)) > 1 and name.count(",") < 2:
                if junctions[rivals[0]] >= 4 * junctions[rivals[1]]:
                    words[0] = ""
                for index, word in zip(rivals, words, strict=True):
                    names[index] = f"{name}, {word}" if word else name
    return numbered(names)
