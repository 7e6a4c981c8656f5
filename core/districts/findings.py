"""A result in plain sentences."""

import numpy as np

from core.districts.chain import DistrictChain
from core.districts.scoring import REACH_M, Score
from core.districts.settings import MOST_MODES
from core.labels import counted

NOUNS = {"names": "street", "strokes": "stroke", "junctions": "junction", "lengths": "junction"}


def headline(result: DistrictChain, score: Score | None) -> str:
    """Say how many districts there are, and how they score or which street is the most central."""
    district, noun = result.partition.district, NOUNS[result.settings.graph]
    is_water = (
        result.settings.network == "water" or "canal" in getattr(result.streets, "name", "").lower()
    )
    noun = "waterway" if is_water and noun == "street" else noun
    text = f"{counted(len(district), noun)} make {counted(int(district.max()) + 1, 'district')}"
    text += f", and {cut_off:,} are cut off." if (cut_off := (district < 0).sum()) > 1 else "."
    if score and score.nodes:
        ours, position = score.agreement["ari"]
        than = "better than" if ours > position + 0.1 else "about as well as"
        than = "less well than" if ours < position - 0.05 else than
        return (
            f"{text} They match the reference {than} position alone does: {ours:.2f} against "
            f"{position:.2f}, where 1 is the same and 0 is chance."
        )
    times = result.access_times[result.pieces[0].nodes]
    name = result.dual.names[result.most_reachable] or f"the best-placed {noun}"
    least, most = (f"{each:,.{int(each < 10)}f}" for each in (times.min(), times.max()))
    return (
        f"{text} A random walk reaches {name} soonest, in {least} steps; the hardest to reach "
        f"takes {most}."
    )


def notes(result: DistrictChain, score: Score | None) -> list[str]:
    """Say what was read, assumed and left out."""
    dual, now, sentences = result.dual, result.settings, list(result.network.notes)
    if now.graph == "names":
        column = result.network.name_column
        sentences.append(
            f"Streets are joined by {column!r}, which {dual.has_name.mean():.0%} of them have."
            if dual.has_name.any()
            else "The streets have no names, so they are joined by straightest continuation."
        )
    sizes = [f"{len(each.nodes):,}" for each in result.pieces]
    sentences.append(f"The graph has {len(dual):,} nodes and {len(dual.graph.via) // 2:,} links.")
    if len(sizes) > 1:
        sentences.append(
            f"Its {len(sizes)} sizeable pieces ({', '.join(sizes[:9])} nodes) are each treated on "
            "their own, and have at least one district. Access times compare only within a piece."
        )
    if small := int(dual.piece.max()) + 1 - len(sizes):
        cut_off = counted(int(np.isnan(result.access_times).sum()), "node")
        sentences.append(
            f"Cut off, with no district: {cut_off} in {counted(small, 'small piece')}."
        )
    if (found := int(result.partition.district.max()) + 1) < now.districts:
        sentences.append(
            f"Only {found} of the {now.districts} districts could be found: at this time scale the "
            "other clusters are dead ends or crumbs."
        )
    if now.time_scale and MOST_MODES <= result.kept_modes()[1] < len(result.pieces[0].nodes):
        sentences.append(f"So short a time needs more modes than the limit; {MOST_MODES} are used.")
    if score and (unscored := int((result.partition.district >= 0).sum()) - score.nodes):
        sentences.append(f"Not scored, being over {REACH_M:,} m from the reference: {unscored:,}.")
    return sentences
