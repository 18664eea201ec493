"""A rule's features, joined into evidence for it and against it. The judge gives each piece one weight.

Trees alone need many examples of each combination. Evidence adds up, so it also ranks rules of kinds that are rare.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

FeatureColumn: TypeAlias = NDArray[np.floating[Any]]
"""One number for each candidate."""

_SLIGHT, _STRONG, _STRONGER, _DECISIVE = 0.5, 2, 3, 4
"""How strong a piece starts out, where it is not 1. The fitting then scales each."""
_USUAL = 0.7
"""A label that this share of the other pages has is the template's."""


def _any(*columns: FeatureColumn) -> FeatureColumn:
    return np.maximum.reduce(columns)  # type: ignore[no-any-return]


def _is(condition: NDArray[np.bool_]) -> FeatureColumn:
    return condition.astype(np.float32)


def _best_of_mention(column: FeatureColumn, mentions: NDArray[np.int_]) -> FeatureColumn:
    best = np.zeros(mentions.max() + 1, np.float32)
    np.maximum.at(best, mentions, column)
    return best[mentions]


class Evidence:
    def __init__(self, features: Mapping[str, FeatureColumn], mentions: NDArray[np.int_]) -> None:
        """`mentions` has the number of each candidate's mention."""
        self.f = f = features
        self.alone = _is(f["siblings"] == 0)
        self.trust = f["siblings"] / (f["siblings"] + 1)
        """How far the other pages can speak."""
        self.coverage = self.known("coverage")
        self.marked = _any(f["label_has_colon"], f["label_in_naming_tag"], f["label_class"], f["label_names_field"])
        self.adjacent = f["by_label"] * _is(f["label_gap"] == 0)
        set_off = _any(self.marked, f["label_stressed"], f["label_starts_row"], _is(f["label_fixed"] > _USUAL) / 2)
        is_plain = 1 - f["label_linked"] * (1 - self.marked)
        credible = np.where(f["label_fixed"] == 0, self.marked / 2, set_off)
        self.labelled = _any(self.adjacent * is_plain * credible, f["cut_by_label"])
        """From 0 to 1: the rule starts from a label that stands right at the value."""
        self.led = _best_of_mention(self.labelled, mentions)
        """The mention has such a label, whether the rule uses it or not."""
        self.named_by_label = _best_of_mention(self.adjacent * f["label_names_field"], mentions)
        self.follows = (
            _is(f["label_gap"] == -1) * (1 - f["label_linked"]) * _any(_is(f["label_fixed"] != 0), self.marked)
        )
        self.trailed = _best_of_mention(self.follows * f["label_names_field"], mentions) * (1 - self.led)
        """It has the field's name after it instead, as in "3 beds"."""
        self.named_once = f["named"] * (1 - f["by_label"]) * self._is_single() * (1 - f["many"])
        self.has_name = _best_of_mention(self.named_once * _is(f["growth"] == 0), mentions)
        """It stands in an element whose name no other on the page has."""

    def known(self, name: str) -> FeatureColumn:
        return np.maximum(self.f[name], 0)

    def often(self, sign: str) -> FeatureColumn:
        """The share of the other pages on which the rule gives a value that has this sign."""
        return self.trust * self.coverage * self.known(f"mean_{sign}")

    def often_not(self, sign: str) -> FeatureColumn:
        return self.trust * self.coverage * (1 - self.known(f"mean_{sign}"))

    def ever(self, sign: str) -> FeatureColumn:
        """Like `often`, but one page already says much."""
        return np.sqrt(self.often(sign))

    def columns(self) -> dict[str, FeatureColumn]:
        """What speaks against a rule is negative, so that every weight starts out positive."""
        against = self._against_mention() | self._against_way() | self._against_cut() | self._against_outputs()
        return {f"for_{name}": column for name, column in self._in_favour().items()} | {
            f"against_{name}": -column for name, column in against.items()
        }

    def _in_favour(self) -> dict[str, FeatureColumn]:
        f, by_markup = self.f, 1 - self.f["by_label"]
        likeness, given = self.known("mean_likeness"), _is(self.coverage > 0)
        return {
            "h1": f["in_h1"],
            "heading": f["in_heading"],
            "lead_names_field": f["lead_names_field"],
            "markup_names_field": f["markup_names_field"],
            "own_markup_names_field": f["own_markup_names_field"],
            "css_names_field": f["css_names_field"],
            "label_names_field": _STRONG * self.named_by_label,
            "title_in_h1": f["is_title_in_h1"],
            "new_values": _STRONG * self.trust * np.sqrt(self.known("new_coverage")),
            "label": self.labelled,
            "marked_label": self.labelled * _any(self.marked, f["cut_by_label"]),
            "label_alone": self.labelled * self.alone,  # with no other page, nothing else shows what is fixed
            "own_name": f["named"] * by_markup,
            "own_name_once": self.named_once,
            "any_name": _is(f["classes"] + f["ids"] > 0) * by_markup,
            "naming_attribute": f["naming_attribute"],
            "headers": _is(f["headers"] > 0) * self.adjacent,
            "outer_headers": _is(f["headers"] > 1) * self.adjacent,
            "all_that_it_leads": f["to_next_label"] * f["many"] * _is(f["steps"] == 1),
            "row_and_column": _is(f["headers"] > 0) * _is(f["steps"] > 1) * self._is_single() * self.adjacent,
            "links_as_items": f["many"] * f["reads_link"] * self.labelled,
            "some_coverage": _STRONG * self.trust * np.sqrt(self.coverage) * likeness,
            "coverage": _STRONG * self.often("likeness"),
            "full_coverage": self.trust * self.coverage**3 * likeness,
            "several_items": self.trust * _is(f["several_items"] > 0),
            "often_several_items": self.trust * self.known("several_items"),
            "varies": self.trust * self.coverage * self.known("distinct"),
            "agreement": self.trust * self.coverage * self.known("agreement"),
            "same_outline": self.often("same_outline"),
            "same_size": self.often("same_size") * f["value_digits"],
            "same_case": _SLIGHT * self.often("same_case"),
            "blank_without_label": self.trust * self.labelled * (1 - self.coverage) * given,
            "label_after": _STRONGER * self.follows * f["label_names_field"],
            "label_vouches": self.labelled * self.often_not("likeness"),  # for a value of any look
            "vocabulary": _is(f["cut_vocabulary"] > 0),
        }

    def _is_single(self) -> FeatureColumn:
        return _is(self.f["matches"] < np.log(3))

    def _against_mention(self) -> dict[str, FeatureColumn]:
        f = self.f
        described = _any(f["in_metadata"], f["in_json"], f["in_address"])
        unlabelled = 1 - _any(f["lead_has_colon"], self.led)
        return {
            "partial": 1 - f["whole"],
            "partial_unlabelled": (1 - f["whole"]) * unlabelled,
            "respelled": 1 - f["as_typed"],
            "splits_word": f["splits_word"],
            "hidden_data": _STRONG * _any(f["in_attribute"], f["in_json"]),
            "odd_attribute": f["in_attribute"] * (1 - described),
            "title_tag": _STRONG * f["in_head"] * (1 - described),
            "frame": f["in_frame"],
            "among_others": f["among_others"],
            "hidden": f["hidden"],
            "linked": f["linked"],
            "far_from_company": _SLIGHT * self.known("to_company"),
            "late": f["place"],
            "later_mention": _is(f["mention_rank"] > 0),
            "outside": f["outside"],
            "one_of_many": _SLIGHT * f["path_uses"] * (1 - f["many"]) * (1 - self.led),
            "part_of_fixed_text": self.trust * _is(f["value_fixed"] > _USUAL) * (1 - f["whole"]),
            "fixed_text": self.trust * _is(f["value_fixed"] > _USUAL),
        }

    def _against_way(self) -> dict[str, FeatureColumn]:
        f, single = self.f, 1 - self.f["many"]
        reads_part = _any(_is(f["steps"] > 1), f["extent_first"], f["reads_own"], f["reads_leading"])
        unmarked = f["by_label"] * (1 - self.marked)
        return {
            "far_label": _is(f["label_gap"] > 0),
            "label_follows": _SLIGHT * _is(f["label_gap"] == -1),
            "label_gap": _SLIGHT * np.log1p(self.known("label_gap")),
            "unique_label": _STRONG * unmarked * _is(f["label_fixed"] == 0),
            "rare_label": unmarked * (1 - self.known("label_fixed")),
            "label_digits": f["label_has_digits"],
            "label_is_value": _STRONG * f["label_is_value"],
            "label_like_value": f["label_like_value"] * f["label_linked"],
            "label_recurs": _is(f["label_uses"] > 1),
            "label_ignored": self.led * (1 - self.labelled) * _any(1 - f["named"], 1 - self._is_single()),
            "needless_positions": f["needless_positions"],
            "generated": _is(f["generated"] > 0),
            "generated_alone": _is(f["generated"] > 0) * self.alone,
            "compounds": np.log1p(f["compounds"]),
            "positions": np.sqrt(f["positions"] + f["column_number"]),
            "positions_in_list": f["many"] * _is(f["positions"] > 0),
            "from_the_end": f["from_the_end"],
            "into_all_that_it_leads": f["to_next_label"] * _is(f["steps"] > 1),
            "skips_siblings": f["skips_siblings"],
            "narrowed": f["narrowed"],
            "any_tag": f["any_tag"],
            "other_attribute": _is(f["other_attribute"] > 0),
            "several_matches": (1 - self._is_single()) * single * (1 - f["cut_by_label"]),
            "one_match_for_list": _SLIGHT * self._is_single() * f["many"] * (1 - f["cut_splits"]) * (1 - f["extent"]),
            "past_next_label": f["extent_line"],
            "extent_unlabelled": _STRONGER * f["extent"] * (1 - f["by_label"]),
            "first_only": f["extent_first"],
            "first_of_list": _STRONG * f["extent_first"] * f["many"] * _is(f["steps"] == 1) * (1 - f["cut_splits"]),
            "growth": f["growth"] * single,
            "growth_of_list": f["growth"] * f["many"],
            "omits": f["omits"],
            "omits_more_elsewhere": _STRONGER * _any(f["omits"], f["reads_own"]) * self.ever("more_lines"),
            "less_than_label_leads": self.labelled * (1 - f["value_is_typed"]) * single * reads_part,
            "own_text": f["reads_own"],
            "leading_text": f["reads_leading"],
            "reads_row": f["reads_row"],
            "reads_link": f["reads_link"] * single,
            "wrappers": _SLIGHT * _SLIGHT * f["wrappers"],
        }

    def _against_cut(self) -> dict[str, FeatureColumn]:
        f = self.f
        has_own_elements = f["whole"] * _is(f["taught_items"] > 1)
        blind = f["cut"] * (1 - f["cut_by_label"]) * (1 - f["cut_splits"])
        return {
            "cut": blind,
            "needless_cut": f["needless_cut"],
            "cut_to_odd": _STRONG * f["cut"] * self.ever("is_odd"),
            "cut_to_other_digits": _STRONG * f["cut"] * np.sqrt(self.often_not("same_digits")),
            "cut_rank": _SLIGHT * np.log1p(f["cut_rank"]),
            "splits_link": f["cut_splits"] * f["linked"],
            "splits_elements": _STRONG * f["cut_splits"] * has_own_elements * _is(f["growth"] + f["extent"] > 0),
            "cut_at_space": f["cut_at_space"],
            "cut_at_word": f["cut_at_word"] * (1 - f["cut_needs_end"]),
            "unproven_words": f["cut_words"] * (1 - self.trust),
            "cut_digits": _STRONG * f["cut_digits"],
            "cut_at_value": _STRONG * f["cut_at_value"],
            "cut_at_item": _DECISIVE * f["cut_at_item"],
            "counts_lines": np.sqrt(f["cut_line"]),
            "counts_labelled": _is(f["cut_line"] + f["cut_item"] > 0) * self.led * (1 - f["cut_by_label"]),
            "counts_parts": np.sqrt(f["cut_item"]),
            "shape": _is(f["cut_shape"] > 0),
            "delimiter_varies": (1 - self.alone) * (1 - np.minimum(f["delimiters_fixed"], 1)) * (1 - f["cut_by_label"]),
            "cut_misses": self.trust * np.sqrt(self.known("blank_with_match")) * blind,
            "cut_to_no_end": self.often("nothing_dropped") * blind,
            "cut_in_token": _DECISIVE * self.ever("cut_in_token"),
            "other_left": self.often_not("same_left"),
            "other_right": self.often_not("same_right"),
            "other_words_left": f["cut"] * self.often_not("left_alike"),
            "other_words_right": _STRONG * f["cut"] * self.often_not("right_alike"),
            "long_delimiters": _SLIGHT * np.log1p(np.maximum(f["cut_start_length"] + f["cut_end_length"] - 2, 0)),
        }

    def _against_outputs(self) -> dict[str, FeatureColumn]:
        f, single = self.f, 1 - self.f["many"]
        short = single * (1 - f["value_is_prose"])  # prose may run on
        other_lead = np.sqrt(self.often_not("same_lead"))
        return {
            "untaught_items": _STRONG * _is(f["untaught_items"] > 0),
            "many_untaught_items": f["untaught_items"],
            "reordered": _STRONG * f["reordered"],
            "drops_repeats": f["drops_repeats"],
            "items_apart": f["own_spread"],
            "crowded": self.trust * self.coverage * self.known("crowded"),
            "part_of_prose": f["value_is_prose"] * self.trust * np.sqrt(self.known("crowded")),
            "constant": _STRONG * self.trust * self.coverage * _is(f["mean_is_example"] == 1),
            "constant_unlabelled": _STRONGER * self.often("is_example") * (1 - self.led),
            "other_kind": _STRONG * f["value_is_typed"] * self.ever("holds_kind"),
            "mostly_one_value": self.trust * self.coverage * self.known("commonest_output") * (1 - self.labelled),
            "fewer_echoes": _STRONG * self.often_not("echoes"),
            "not_in_title": _STRONG * self.often_not("same_in_title"),
            "repeats_example": self.often("is_example"),
            "boilerplate": self.often("shown_by_others") * (1 - self.known("value_fixed")),
            "elsewhere_on_example": self.ever("on_example") * single,
            "label_missing": _STRONGER * self.led * other_lead * (1 - self.labelled),
            "label_not_leading": self.labelled * other_lead,
            "part_of_other_label": _DECISIVE * f["cut_by_label"] * (1 - f["cut_at_line_start"]) * other_lead,
            "later_label_missing": _STRONG * _STRONGER * self.trailed * np.sqrt(self.often_not("same_trail")),
            "name_missing": _DECISIVE * self.has_name * self.ever("other_path") * (1 - self.labelled),
            "led_by_other": self.ever("other_lead") * self.known("lead_fixed"),
            "in_other_place": _STRONG * self.ever("other_path"),
            "other_markup": self.often_not("same_markup"),
            "other_edges": self.often_not("same_edges"),
            "other_script": self.often_not("same_script"),
            "more_lines": self.often("more_lines") * short,
            "more_pieces": self.trust * np.sqrt(self.coverage * np.abs(f["mean_more_pieces"])) * short,
            "other_pieces": _STRONG * self.ever("other_pieces") * short,
            "more_than_named": _STRONGER * np.sqrt(f["more_than_named"]) * single * (1 - self.labelled),
            "less_than_named": _STRONGER * np.sqrt(f["less_than_named"]) * f["reads_block"] * (1 - self.labelled),
            "holds_fixed": _STRONG * self.ever("holds_fixed") * short,
            "likelier_nearby": _STRONG * self.trust * np.sqrt(f["mean_regret"]),
            "much_likelier_nearby": self.trust * f["worst_regret"],
            "kin_left": _STRONG * self.ever("kin_left"),
            "blank_at_last_step": self.trust * np.sqrt(f["blank_at_last_step"]),
            "unbalanced": self.ever("unbalanced"),
            "holds_label": self.ever("has_label"),
            "is_label": _STRONG * self.ever("is_label"),
            "shortened": _STRONG * self.ever("is_shortened"),
            "no_word": self.ever("no_word"),
            "unsplit": _STRONG * self.ever("new_separator") * f["many"] * (1 - f["linked"]),
            "repeats": self.ever("repeats"),
            "ends_fixed": self.often("ends_fixed"),
            "items_elsewhere": self.ever("other_item_paths"),
            "blank_in_place": self.trust * np.sqrt(self.known("blank_with_path")) * (1 - self.labelled),
            "blank_with_label": self.trust * np.sqrt(self.known("blank_with_lead")) * self.led,
        }
