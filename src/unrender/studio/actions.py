"""What the browser can ask of a session."""

from typing import Annotated

import msgspec

from unrender.errors import UnrenderError
from unrender.formats import Row
from unrender.page.encoding import decode
from unrender.studio.by_name import add_by_names
from unrender.studio.places import Picked
from unrender.studio.session import OverwriteError, Session
from unrender.studio.teaching import Teaching
from unrender.template import file
from unrender.template.reading.fill import leaves


class Edit(msgspec.Struct, forbid_unknown_fields=True):
    """What the browser sends with an action. Each action reads the parts that it needs."""

    revision: int
    """The revision of the view in which the user acted."""
    page: int = 0
    path: Annotated[tuple[str, ...], msgspec.Meta(min_length=1, max_length=20)] = ("",)
    name: str = ""
    value: Picked = None
    item: int = 0
    content: bytes = b""
    """The bytes of the template file that is opened."""


def perform(session: Session, key: str, action: str, edit: Edit) -> Row:
    """`key` is that of the shown page. Returns what the browser is to be told beside the new view."""
    draft, teaching = session.draft, Teaching(session, key, edit.path)
    match action:
        case "add":
            teaching.add(edit.name, edit.value)
            return {"active": teaching.path}
        case "correct":
            teaching.correct(edit.value)
        case "confirm":
            teaching.confirm()
        case "insert":
            teaching.insert(edit.item, edit.value)
        case "exclude":
            teaching.exclude(edit.item)
        case "column":
            teaching.set_column(edit.item, edit.name, edit.value)
            return {"active": teaching.path}  # a list gets a new name as it turns into records
        case "forget":
            teaching.forget()
        case "rename":
            session.commit(draft.renamed(edit.path, edit.name))
        case "drop":
            session.commit(draft.renamed(edit.path, None))
        case "accept" | "accept-all":
            paths = [edit.path] if action == "accept" else [path for path, _ in leaves(draft.offers.fields)]
            accepted, numbered = draft.accepted(paths)
            session.commit(accepted)
            return {"numbered": numbered}
        case "accept-as":
            session.commit(draft.accepted_as(edit.path, edit.name))
        case "find":
            added, missing = add_by_names(session, edit.name)
            return {"active": added[:1], "missing": missing}
        case "decline":
            session.commit(draft.declined(edit.path))
        case "undo":
            session.undo()
        case "redo":
            session.redo()
        case "open":
            model = file.loads(decode(edit.content).text, edit.name)
            session.commit(draft.going_on_from(model, opened=edit.name))
        case "reopen":
            session.reopen()
        case "save" | "overwrite":
            return _save(session, overwrite=action == "overwrite")
        case _:
            raise UnrenderError(f"there is no action {action!r}; reload the page")
    return {}


def _save(session: Session, *, overwrite: bool) -> Row:
    try:
        backup = session.save(overwrite=overwrite)
    except OverwriteError:
        return {"conflict": {"opened": session.draft.opened}}
    return {"command": session.command(), "backup": backup and backup.name}
