"""Whether a page is of the series that a template was learned on."""

from unrender.page.text import label_key
from unrender.template.model import Model, Record, Step
from unrender.template.reader import Reader


def holds(mark: Step, reader: Reader) -> bool:
    if mark.wording:
        return bool(reader.move(mark, reader.tree))
    return reader.tree.select_one(mark.css or "*") is not None


def fits(model: Model, reader: Reader, record: Record) -> bool:
    """A page that gives every field that all pages gave needs few marks; one that does not needs most."""
    expected = len(model.expected)
    given = sum(map(bool, map(record.get, model.expected)))
    if not given and expected > 1:
        return False
    marks = model.fit.marks
    needed = (len(marks) + 2) // 3 if given == expected > 2 or model.fit.pages < 3 else (len(marks) + 1) // 2
    if 2 * given < expected and model.fit.pages >= 3:
        needed = len(marks) - len(marks) // 4
    for mark in marks:
        if not needed:
            break
        needed -= holds(mark, reader)
    return not needed and bool(marks or given or not expected)


def is_redesign(model: Model, reader: Reader) -> bool:
    """Whether a page that does not fit still says most of what the series said around its fields."""
    shown = {label_key(text) for text in reader.tree.stripped_strings if len(text) < 200}
    return 2 * sum(label_key(word) in shown for word in model.fit.words) > len(model.fit.words)
