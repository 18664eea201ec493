"""Fields whose example has a simple amount, where other pages have one that the same cut would read in part."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from unrender.induction.locating.respelling import conversions_to
from unrender.induction.locating.scopes import Scope
from unrender.template.model import Cut, Rule, Value
from unrender.template.reading.conversions import as_number, converted, plain_number
from unrender.template.reading.fill import converting, with_rules
from unrender.values.amounts import Amount
from unrender.values.kinds import normal
from unrender.values.spotting import amounts_in

_SECONDS_OF_AN_HOUR = 3600


def with_whole_amounts(field: Value, number: str, example: Scope, scopes: Sequence[Scope]) -> Value:
    """1980 taught on "1,980円" must not give 2 on "2万円", nor 45 taught on "45 min" give 1 on "1 hr 20 min"."""
    uncut = with_rules(field, _to_the_end)
    taught = _first_amount(uncut, example)
    if taught is None or (taught.unit.is_measure and taught.unit.dimension != "time"):
        return field  # the unit of another measure is often a field of its own
    if (conversion := next(conversions_to(plain_number(Decimal(number)), taught), None)) is None:
        return field
    whole, digits = converting(uncut, conversion), with_rules(field, _without_scale)

    def is_read_in_part(scope: Scope) -> bool:
        amount, part = _first_amount(uncut, scope), _text(digits, scope)
        if not (amount and part) or amount.scale:  # 1K may be a kind of flat
            return False
        return as_number(conversion, amount) not in ("", converted(replace(conversion, unit=""), part))

    def is_read_the_same(scope: Scope) -> bool:
        return _text(whole, scope) == _text(field, scope)

    is_better = any(map(is_read_in_part, scopes)) or (_carries_over(taught) and all(map(is_read_the_same, scopes)))
    return whole if is_better else field


def _carries_over(amount: Amount) -> bool:
    """Whether more of it is written in two units, as 80 minutes are. Some page that was not seen will do so."""
    return amount.unit.dimension == "time" and amount.unit.size <= _SECONDS_OF_AN_HOUR


def _to_the_end(rule: Rule) -> Rule:
    """The rule with only the parts of its cut that find where the value starts."""
    cut = rule.cut
    return replace(rule, cut=cut and Cut(line=cut.line, unbroken=cut.unbroken, starts=cut.starts, after=cut.after))


def _without_scale(rule: Rule) -> Rule:
    return replace(rule, cut=rule.cut and replace(rule.cut, scaled=False))


def _text(field: Value, scope: Scope) -> str:
    return "".join(scope.values(field))


def _first_amount(field: Value, scope: Scope) -> Amount | None:
    return next((amount for _, amount in amounts_in(normal(_text(field, scope)))), None)
