"""Fields that are asked for by their names alone."""

import re

from msgspec.structs import replace

from unrender import api
from unrender.errors import ExampleError
from unrender.page.text import collapse
from unrender.studio.draft import checked_name
from unrender.studio.session import Session
from unrender.template.model import Records
from unrender.template.reading.fill import leaves


def add_by_names(session: Session, typed: str) -> tuple[list[str], list[str]]:
    """`typed` is like "title, authors[]". Returns the names of the fields that were added, and of the others."""
    names = list(filter(None, map(collapse, re.split("[,，、]", typed))))
    found = api.discover(session.pages.values(), fields=names).model
    draft, added, missing = session.draft, [], []
    for (name,), field in leaves(found.fields):
        if field.units if isinstance(field, Records) else field.rules:
            draft = draft.with_field((checked_name(name, draft.model.fields),), field)
            added.append(name)
        else:
            missing.append(name)
    if not added:
        raise ExampleError(f"nothing on these pages was found for “{collapse(typed)}”; click its value instead")
    unfold = ", ".join(filter(None, [draft.model.unfold, found.unfold]))
    model = replace(draft.model, encoding=draft.model.encoding or found.encoding, unfold=unfold)
    session.commit(replace(draft, model=model))
    return added, missing
