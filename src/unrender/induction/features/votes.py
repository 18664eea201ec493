"""Features that compare the candidates of one field with one another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from math import log
from statistics import fmean

import numpy as np

from unrender.induction.features.evidence import Evidence, FeatureColumn
from unrender.induction.fields.rules import Candidate, leader_of
from unrender.induction.fields.synonyms import Synonym
from unrender.induction.fields.targets import Output
from unrender.induction.fields.trials import Outcome
from unrender.layout import UNKNOWN

ClaimFeatures = Callable[[Candidate, int], dict[str, float]]
"""How other fields lay claim to what a rule gives on a scope."""

_COMPARED = """coverage likely_coverage new_coverage led_coverage mean_likeness mean_same_outline mean_same_kind
    mean_right_alike distinct several_items mean_more_items untaught_items whole to_company lead_fixed label_fixed
    markup_names_field label_names_field in_h1 text_around worst_likeness outline_coverage mean_same_size""".split()  # noqa: SIM905
_OF_THE_RULE = """siblings in_unit many whole in_attribute in_json in_head lead_fixed trail_fixed lead_has_colon
    value_fixed value_length value_digits by_label label_gap label_fixed named positions matches growth cut cut_by_label
    cut_line cut_item cut_shape path_uses""".split()  # noqa: SIM905
_OF_ITS_OUTPUTS = """coverage distinct commonest_output commonest_outline crowded mean_likeness mean_same_lead
    mean_same_path mean_same_markup mean_same_trail mean_same_outline mean_on_example mean_same_size
    mean_is_odd""".split()  # noqa: SIM905
_LEAST_WEIGHT = 1e-6
_RIVALS = 6


def _voter(candidate: Candidate) -> object:
    """The voting group. Rules of one kind at one mention share a vote, as do all rules that read metadata."""
    form = candidate.form
    return None if form["in_head"] or form["in_json"] else (candidate.mention, form["by_label"])


def rule_features(candidates: Sequence[Candidate]) -> dict[str, FeatureColumn]:
    """All that is known of the rules from one example, as a column for each feature."""
    voters: dict[Outcome, set[object]] = defaultdict(set)
    for candidate in candidates:
        voters[candidate.outcome].add(_voter(candidate))
    votes: dict[tuple[int, Output], set[object]] = defaultdict(set)
    fillings = _fillings(voters)
    alike: dict[int, set[object]] = defaultdict(set)
    for outcome, theirs in voters.items():
        alike[fillings[outcome]] |= theirs
        for vote in enumerate(outcome.outputs):
            votes[vote] |= theirs
    total = len(set().union(*voters.values()))
    example = candidates[0].example
    sizes = Counter(fillings[candidate.outcome] for candidate in candidates)
    mentions = sorted({candidate.start for candidate in candidates})

    def compared(outcome: Outcome) -> dict[str, float]:
        shares = [len(votes[n, output]) / total for n, output in enumerate(outcome.outputs) if output and n != example]
        return {
            "agreement": fmean(shares) if shares else UNKNOWN,  # the share of the voters that can give its values
            "least_agreement": min(shares, default=UNKNOWN),
            "voters_alike": len(alike[fillings[outcome]]) / total,  # that can give just the same on all pages
            "rules_alike": sizes[fillings[outcome]] / len(candidates),
            "mentions": len(mentions),
        }

    outcomes = {outcome: number for number, outcome in enumerate(voters)}
    rows = [outcomes[candidate.outcome] for candidate in candidates]
    columns = _columns([candidate.form for candidate in candidates])
    columns |= {name: each[rows] for name, each in _columns([outcome.features for outcome in outcomes]).items()}
    columns |= {name: each[rows] for name, each in _columns(list(map(compared, outcomes))).items()}
    columns |= _regrets(candidates) | _needless(candidates, fillings) | _against_named(candidates)
    columns["mention_rank"] = np.array([mentions.index(each.start) for each in candidates], np.float32)  # on the page
    columns |= {f"{name}_behind": columns[name].max() - columns[name] for name in _COMPARED}  # the best candidate's
    return columns | Evidence(columns, np.array([candidate.mention for candidate in candidates])).columns()


def _fillings(outcomes: Iterable[Outcome]) -> dict[Outcome, int]:
    """A number for each, which is the same for those that fill the sample with the same outputs."""
    numbers: dict[tuple[Output, ...], int] = {}
    return {outcome: numbers.setdefault(tuple(outcome.outputs), len(numbers)) for outcome in outcomes}


def _regrets(candidates: Sequence[Candidate]) -> dict[str, FeatureColumn]:
    """By how much a rule's values are less like the example's than the likest that its mention leads to."""
    outcomes = {candidate.outcome: candidate.mention for candidate in candidates}
    alike = np.array([[_new_likeness(signs) for signs in outcome.signs] for outcome in outcomes], np.float32)
    mentions = np.array(list(outcomes.values()))
    best = np.zeros((mentions.max() + 1, alike.shape[1]), np.float32)
    np.maximum.at(best, mentions, alike)
    numbers = {outcome: number for number, outcome in enumerate(outcomes)}
    regrets = ((best[mentions] - alike) * (alike > 0))[[numbers[candidate.outcome] for candidate in candidates]]
    return {"mean_regret": regrets.mean(axis=1), "worst_regret": regrets.max(axis=1)}


def _new_likeness(signs: dict[str, float] | None) -> float:
    """The example's value once more is as alike as can be, and says nothing."""
    return signs["likeness"] if signs and not signs["is_example"] else 0


def _needless(candidates: Sequence[Candidate], fillings: dict[Outcome, int]) -> dict[str, FeatureColumn]:
    """Whether a rule cuts, or counts siblings, although another gives the same from its mention without that."""
    results = {each: (each.mention, fillings[each.outcome]) for each in candidates}
    columns = {}
    for name in "cut", "positions":
        without = {result for each, result in results.items() if not each.form[name]}
        needless = [bool(each.form[name]) and results[each] in without for each in candidates]
        columns[f"needless_{name}"] = np.array(needless, np.float32)
    return columns


def _against_named(candidates: Sequence[Candidate]) -> dict[str, FeatureColumn]:
    """How often a rule gives more or less than the innermost element with a name does. A person would select that."""
    named: dict[int, Candidate] = {}
    for each in sorted(filter(_reads_named_element, candidates), key=_innermost_first):
        named.setdefault(each.mention, each)

    @cache
    def shares(outcome: Outcome, mention: int) -> tuple[float, float]:
        theirs = named[mention].outputs if mention in named else []
        pairs = [("".join(ours), "".join(other)) for ours, other in zip(outcome.outputs, theirs, strict=False)]
        differing = [(ours, other) for ours, other in pairs if ours and other and ours != other]
        more, less = sum(other in ours for ours, other in differing), sum(ours in other for ours, other in differing)
        return more / len(outcome.outputs), less / len(outcome.outputs)

    more, less = np.array([shares(each.outcome, each.mention) for each in candidates], np.float32).T
    return {"more_than_named": more, "less_than_named": less}


def _reads_named_element(candidate: Candidate) -> bool:
    form, rule = candidate.form, candidate.rule
    is_whole = rule.read == "text" and not (rule.cut or rule.omit or form["growth"] or form["extent"])
    return bool(form["named"]) and is_whole


def _innermost_first(candidate: Candidate) -> tuple[float, float]:
    return candidate.form["wrappers"], -candidate.outcome.features["coverage"]


def _columns(rows: Sequence[dict[str, float]]) -> dict[str, FeatureColumn]:
    return dict(zip(rows[0], np.array([list(row.values()) for row in rows], np.float32).T, strict=True))


def search_features(weighed: Sequence[Candidate]) -> dict[str, float]:
    """Of the best rule that a search has found, and of how the others stand to it."""
    leader = leader_of(weighed)
    return {
        "support": sum(each.weight for each in weighed if each.outputs == leader.outputs),  # for just its outputs
        "outputs": len({tuple(each.outputs) for each in weighed}),  # different ways to fill the sample
        "coverage_behind": max(each.outcome.features["coverage"] for each in weighed)
        - leader.outcome.features["coverage"],
        **leader.form,
        **leader.outcome.features,
    }


def value_features(
    candidates: Sequence[Candidate], claim_features: ClaimFeatures
) -> Iterator[tuple[int, Output, dict[str, float]]]:
    """Each output on each scope, as the weighed rules of one example see it.

    The candidates come best first.
    """
    leader = candidates[0]
    of_rule = cache(partial(_against_leader, leader=leader))
    for number in range(len(leader.outputs)):
        giving: dict[Output, list[Candidate]] = defaultdict(list)
        for candidate in candidates:
            giving[candidate.outputs[number]].append(candidate)
        votes = {output: sum(each.weight for each in rules) for output, rules in giving.items()}
        given = sum(vote for output, vote in votes.items() if output)
        likeness = {
            output: signs["likeness"] for output, (best, *_) in giving.items() if (signs := best.outcome.signs[number])
        }
        for output, rules in giving.items():
            best = rules[0]
            if (signs := best.outcome.signs[number]) is None:
                continue
            features = {
                "vote": votes[output],  # the weight of the rules that give it
                "vote_of_given": votes[output] / max(given, _LEAST_WEIGHT),  # among those that give anything
                "blank_vote": votes.get((), 0),
                "mentions_giving": len({each.mention for each in rules}),
                "named_gives": any(each.form["named"] and not each.form["cut"] for each in rules),
                "label_gives": any(each.form["label_gap"] == 0 for each in rules),
                "leader_blank": not leader.outputs[number],  # the best rule gives nothing here
                "is_taught": number == leader.example,  # then it stands for pages that were not seen
                "unlike_its_others": best.outcome.features["mean_likeness"] - signs["likeness"],
                "times_given": best.outputs.count(output) / len(best.outputs),
                **signs,
                **claim_features(best, number),
                **_against_rivals(output, likeness, votes),
                **_synonym_features(next((each.synonym for each in rules if each.synonym), None)),
                **of_rule(best),
            }
            yield number, output, features


def _against_rivals(output: Output, likeness: dict[Output, float], votes: dict[Output, float]) -> dict[str, float]:
    """Of an output beside the others on its scope. Each of those counts by the weight of its rules."""
    rivals = [each for each in islice(likeness, _RIVALS) if each != output]
    text = " ".join(output)
    return {
        "likelier_rivals": sum(votes[each] * max(likeness[each] - likeness[output], 0) for each in rivals),
        "unlikelier_rivals": sum(votes[each] * max(likeness[output] - likeness[each], 0) for each in rivals),
        "holds_rivals": sum(votes[each] for each in rivals if " ".join(each) in text),
        "within_rivals": sum(votes[each] for each in rivals if text in " ".join(each)),
    }


def _synonym_features(synonym: Synonym | None) -> dict[str, float]:
    """Of the other label that leads to an output, if one does."""
    return {
        "synonym_spelling": synonym.spelling if synonym else UNKNOWN,
        "synonym_chance": synonym.chance if synonym else UNKNOWN,
        "synonym_in_its_place": synonym.in_its_place if synonym else UNKNOWN,
        "synonym_same_marks": synonym.same_marks if synonym else UNKNOWN,
    }


def _against_leader(candidate: Candidate, leader: Candidate) -> dict[str, float]:
    pairs = list(zip(candidate.outputs, leader.outputs, strict=True))
    both = [ours == theirs for ours, theirs in pairs if ours and theirs]
    added = [ours for ours, theirs in pairs if ours and not theirs]
    return {
        "rule_weight": log(max(candidate.weight, _LEAST_WEIGHT) / max(leader.weight, _LEAST_WEIGHT)),
        "agrees_with_leader": fmean(both) if both else UNKNOWN,  # where both give a value
        "values_confirmed": len({ours for ours, theirs in pairs if ours and ours == theirs}),  # by the best rule
        "adds_distinct": len(set(added)) / len(added) if added else UNKNOWN,  # of its values where that gives none
        "leader_coverage": leader.outcome.features["coverage"],
        "leader_by_label": leader.form["label_gap"] == 0 or leader.form["cut_by_label"],
        "leader_named": leader.form["named"],
        "same_mention": candidate.mention == leader.mention,
        **{name: candidate.form[name] for name in _OF_THE_RULE},
        **{name: candidate.outcome.features[name] for name in _OF_ITS_OUTPUTS},
    }
