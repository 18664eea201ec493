"""What a repair or a refinement did to each field."""

from dataclasses import dataclass
from typing import Literal

from unrender.template.model import Model, Records, Value
from unrender.template.reading.fill import leaves
from unrender.trust.explain import NO_RULE, describe


@dataclass(frozen=True)
class Change:
    field: str
    state: Literal["kept", "relearned", "lost"]
    old: str
    new: str


def changes(old: Model, new: Model) -> list[Change]:
    before, after = describe(old).fields, describe(new).fields
    lost = {".".join(path) for path, leaf in leaves(new.fields) if _is_lost(leaf)}
    found = []
    for name in before | after:
        was, now = (findings[name].rule if name in findings else NO_RULE for findings in (before, after))
        if now == NO_RULE or name.partition("[]")[0] in lost:
            found.append(Change(name, "lost", was, now))
        else:
            found.append(Change(name, "kept" if now == was else "relearned", was, now))
    return found


def _is_lost(leaf: Value | Records) -> bool:
    return not leaf.units if isinstance(leaf, Records) else not (leaf.rules or leaf.clue)
