"""Features of a rule for the units of a list, by all the units that it finds."""

from collections.abc import Sequence
from math import log, log1p, sqrt
from statistics import fmean
from typing import TypeAlias

from unrender.induction.features.units import PARTINGS, UnitCandidate
from unrender.induction.records.segmentations import Segmentation

Drawn: TypeAlias = dict[UnitCandidate, float]
"""A sample of one page's units, each with the number of units that it stands for."""

_AVERAGED = """same_build same_classes slots_at_path slots_repeated slot_likeness larger same_path other_path
    more_fixed list_claimed list_before_taught same_heading twin_claimed path_uses
    same_tags same_container""".split()  # noqa: SIM905
"""The features of units whose means are features of their rule."""

_STRENGTHS = {
    "for_f1": 8,
    "for_recall": 6,
    "for_least_recall": 2,
    "for_heading": 5,
    "for_outer": 0.5,
    "for_same_build": 2,
    "against_strays_within": 2,
    "against_strays_elsewhere": 6,
    "against_claimed": 8,
    "against_before_taught": 6,
    "against_skips": 0.5,
    "against_several_in_one": 2,
    "against_boilerplate": 2,
    "against_start_counts": 5,
    "against_far_label": 2,
    "against_positions": 2,
    "against_compounds": 0.5,
    "against_narrowed": 2,
}
"""How strong a piece of evidence starts out, where it is not 1. The fitting then scales each."""


def segmentation_features(segmentation: Segmentation, rank: int, between: int) -> dict[str, float]:
    return {
        "between": between,  # like units that stand between the taught ones
        "taught": len(segmentation.taught),
        "part": PARTINGS.index(segmentation.part),
        "level": rank,  # among the segmentations, from the inside out
        "start_counts": "nth-" in segmentation.start,
        "start_condition": ":has(" in segmentation.start,
        "is_row": segmentation.box.tag in ("tr", "li", "article"),
        "is_cell": segmentation.box.tag in ("td", "th"),
    }


def expected_records(drawn: Drawn) -> float:
    return sum(weight * (each.probability or 0) for each, weight in drawn.items())


def _is_in_like_list(unit: UnitCandidate) -> bool:
    features = unit.features
    return bool(features["same_path"] or (features["same_tags"] and features["page_has_classes"] == 0))


def listing_features(pages: Sequence[Drawn], most: Sequence[float], most_units: float) -> dict[str, float]:
    """Of a rule, by its units on each page. `most` has the most records that any rule finds on each."""
    units = {each: weight for page in pages for each, weight in page.items()}
    total = sum(units.values())
    records = [min(expected_records(page), best) for page, best in zip(pages, most, strict=True)]
    recalls = [found / best for found, best in zip(records, most, strict=True) if 2 * best > 1] or [0]

    def mean(name: str) -> float:
        return sum(weight * each.features[name] for each, weight in units.items()) / total

    def strays(*, kin: bool) -> float:
        found = {each: n for each, n in units.items() if _is_in_like_list(each) == kin and each.features["has_text"]}
        return (sum(found.values()) - expected_records(found)) / total

    return {
        "siblings": len(pages) - 1,
        "recall": fmean(recalls),  # its records, as a share of the most that any rule finds
        "least_recall": min(recalls),
        "precision": sum(records) / total,  # the share of its units that are records
        "expected_f1": 2 * sum(records) / (total + sum(most)),
        "strays_within": strays(kin=True),  # in the list, which a condition can leave out
        "strays_elsewhere": strays(kin=False),
        "units_behind": log(most_units / total),  # against the rule with the most
        "units_a_page": log(total / len(pages)),
        "pages_with_units": fmean(map(bool, pages)),
        "skips": sum(each.features["between_taught"] + each.features["before_taught"] for each in pages[0]),
        **{f"mean_{name}": mean(name) for name in _AVERAGED},
    }


def listing_evidence(f: dict[str, float]) -> dict[str, float]:
    """A rule's features, joined into evidence for it and against it. The judge gives each piece one weight."""
    is_heading = f["by_label"] and f["label_gap"] == 0 and f["label_fixed"] != 0
    in_favour = {
        "for_f1": f["expected_f1"],
        "for_recall": f["recall"],
        "for_least_recall": f["least_recall"],
        "for_own_name": f["named"] and not f["by_label"],
        "for_any_name": f["classes"] + f["ids"] > 0,
        "for_heading": is_heading and f["mean_twin_claimed"] > 0,  # it tells the list from one that another field has
        "for_row": f["is_row"] and not f["part"],
        "for_outer": log1p(f["level"]),  # it has room for what the taught records lack
        "for_same_build": f["mean_same_build"],
        "for_same_path": f["mean_same_path"],
    }
    has_no_name = f["classes"] + f["ids"] == 0 and not (f["by_label"] or f["narrowed"])
    against = {
        "against_strays_within": f["strays_within"],
        "against_strays_elsewhere": f["strays_elsewhere"],
        "against_claimed": sqrt(f["mean_list_claimed"]),
        "against_before_taught": f["mean_list_before_taught"],
        "against_skips": log1p(f["skips"]),
        "against_several_in_one": log(max(f["mean_slots_repeated"], 1)),
        "against_other_size": abs(f["mean_larger"]),
        "against_few_units": f["units_behind"] if f["taught"] == 1 else 0,
        "against_boilerplate": max(f["mean_more_fixed"], 0),
        "against_copied": f["part"] > 0,
        "against_start_counts": f["start_counts"],
        "against_columns": min(f["taught"], 2) if f["part"] == PARTINGS.index("columns") else 0,
        "against_start_condition": f["start_condition"],
        "against_cell": f["is_cell"],
        "against_label": f["by_label"],
        "against_far_label": f["by_label"] and not is_heading,
        "against_positions": sqrt(f["positions"]),
        "against_compounds": log1p(f["compounds"]),
        "against_bare_tags": has_no_name and f["compounds"] <= 2,
        "against_narrowed": f["narrowed"],
        "against_generated": f["generated"] > 0,
        "against_any_tag": f["any_tag"],
    }
    signed = in_favour | {name: -amount for name, amount in against.items()}
    return {name: _STRENGTHS.get(name, 1) * amount for name, amount in signed.items()}
