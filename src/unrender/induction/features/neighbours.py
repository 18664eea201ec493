"""Features of a label candidate for the second judge: how the first one rated the candidates around it."""

from collections.abc import Sequence
from typing import NamedTuple


class Neighbours(NamedTuple):
    """The other candidates that bear on one, by their numbers."""

    form: list[int]
    """Shared by all of one form, the candidate itself among them."""
    look: list[int]
    holder: list[int]
    """Likewise for its form's `look` and `holder`."""
    near: list[int]
    rivals: list[int]
    """Those that read the same text in another way."""
    next: list[int]
    """Those that stand where its value would."""
    previous: list[int]
    """Those whose value it would be."""
    namesakes: list[int]


def neighbour_features(neighbours: Sequence[Neighbours], first: Sequence[float]) -> list[dict[str, float]]:
    """What a first look, which gave these probabilities, found around each candidate."""
    # Many candidates share each of these lists, so each is summed once.
    groups = {id(group): group for each in neighbours for group in (each.form, each.look, each.holder)}
    sums = {key: sum(first[number] for number in group) for key, group in groups.items()}
    bests = {key: max(first[number] for number in group) for key, group in groups.items()}

    def best(numbers: list[int]) -> float:
        return max([first[number] for number in numbers]) if numbers else 0

    return [
        {
            "first_look": own,  # its own probability
            "form_mean": sums[id(each.form)] / len(each.form),  # that of its form's names
            "form_others": sums[id(each.form)] - own,  # how many other labels the form is likely to have
            "form_best": bests[id(each.form)],  # the likeliest of them all
            "look_mean": sums[id(each.look)] / len(each.look),  # that of the names that look like it, anywhere
            "look_others": sums[id(each.look)] - sums[id(each.form)],  # how many of those, in other forms, are labels
            "holder_others": sums[id(each.holder)] - sums[id(each.form)],  # and how many in its table
            "near_best": best(each.near),  # the likeliest label nearby
            "near_sum": sum(first[number] for number in each.near),  # how many there are likely to be
            "over_rival": own - best(each.rivals),  # its lead over another reading of its text
            "next_is_label": best(each.next),  # what follows is a label itself
            "previous_is_label": best(each.previous),  # it is the value of what stands before
            "over_namesake": own - best(each.namesakes),  # its lead over the same name at another place
        }
        for each, own in zip(neighbours, first, strict=True)
    ]
