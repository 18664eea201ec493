"""Features that are products of others. A judge would need many more sites to find them by itself."""

from math import log, sqrt

from unrender.tasks.names.appearance import FeatureRow

_OF_PLACE = (
    "like_siblings_vary", "path_uses", "path_rank", "starts_line", "own_before", "from_title", "with_title",
    "rank_from_title", "rank_among_named", "fitting_rivals",
)  # fmt: skip
"""These tell whether a place is a likely and a steady one. That does not matter if a label leads to the value."""
_OF_ITEMS = (
    "items_uncut", "items_alike", "items_fixed", "items_distinct", "shortest_item", "item_length", "item_forms",
)  # fmt: skip
"""These matter only for a list."""
_BY_CASE = {
    "wants_title": (
        "in_window_title", "of_window_title", "spells_key", "spelled_out", "heading", "linked", "separators",
        "metadata", "length",
    ),
    "wants_prose": (
        "linked", "length", "own_share", "in_paragraphs", "prose", "sentences", "of_most_prose", "metadata",
    ),
    "many": ("items", "items_vary", "linked", "of_reach", "of_parent", "paths", "fixed"),
    "name_is_common": ("is_fixture", "fill"),
    "unnamed": ("own_share", "length", "fixed", "linked", "variety"),
}  # fmt: skip
"""Features that mean something else for a title, for running text and so on, and are given again for just those."""
_SHARPNESS = 4
"""The power that tells a synonym from a near word."""


def evidence(row: FeatureRow) -> FeatureRow:
    """What its names, its looks and the wanted kind say together."""
    named_by = max(row["pair"], row["own_cue"])
    half_filled = min(2 * row["fill"], 1)  # it is enough that half of the pages have a value
    unlike_label = 1 - max(row["label"], row["cue_before"], row["cue_header"])
    is_specific = 1 - row["name_is_light"]
    wants_own_title = row["wants_title"] * (1 - max(row["qualifier_unsaid"], row["wants_plural"], row["wants_many"]))
    return {
        "named_by": named_by,  # the likeness of its best label or cue
        "named_and_fits": named_by * (1 - row["lacks_kind"]) * half_filled,  # if its values bear that out
        "unnamed_and_rare": (1 - row["name_is_common"]) * (1 - max(named_by, row["any_cue"])),  # needs a name, has none
        "label_sharply": row["label"] ** _SHARPNESS * row["reach"],  # its label is the name or a synonym
        "cue_sharply": row["own_cue"] ** _SHARPNESS,  # or a cue is
        "whole_cell": row["cue_header"] * row["whole_box"],  # all that stands under a header like the name
        "struck_price": row["struck"] * row["wants_money"] * -_sign(row["wants_former_price"]),  # unless wanted
        "labelled_exactly": row["pair"] * row["exact_reach"],  # it is just what a label like the name leads to
        "headed_exactly": row["label"] * row["exact_reach"],  # even if that looks like no label, as a heading does not
        "unnamed": 1 - named_by,  # so its looks and its place must tell
        "named_around": row["cue_parent"] * max(row["marked_as_core"], row["many"]),  # the core or items of a named box
        "named_otherwise": (1 - named_by) * max(row["other_attribute"], row["other_markup"]),  # has only another's
        "labelled_as_sibling": row["label_of_kind"] * unlike_label**2 * is_specific,  # a deadline, for "posted"
        "labelled_in_contrast": row["label_contrast"] * row["label_says"],  # the name, with a word that changes it
        "title_as_title": wants_own_title * max(row["h1"], row["is_title"]),  # the title is wanted, and it is that
        "title_as_other": (1 - wants_own_title) * max(row["h1"], row["is_title"]),  # or something else is
        "title_with_fixed": row["wants_title"] * max(row["fixed_start"], row["fixed_end"]),  # the site's words in it
        "prose_as_prose": row["wants_prose"]
        * row["prose"]
        * row["own_share"],  # running text is wanted, and it is that
        "is_fixture": (row["variety"] == 0) * (1 - row["pair"]) * log(row["pages"]),  # never varies, unlabelled
        "list_as_list": row["wants_many"] * _sign(row["many"]),  # a list is wanted, and it is one or is none
    }


def _sign(is_true: float) -> float:
    return 1 if is_true else -1


def where_they_apply(row: FeatureRow) -> FeatureRow:
    """Some features in just the cases in which they say something."""
    unlabelled = 1 - sqrt(row["label_probability"] * row["reach"])
    return {
        **{name: row[name] * unlabelled for name in _OF_PLACE},
        **{name: row[name] * row["many"] for name in _OF_ITEMS},
        **{f"{name}_if_{case}": row[name] * row[case] for case, names in _BY_CASE.items() for name in names},
    }
