"""Which pages come from the same template."""

from collections import Counter
from collections.abc import Sequence

from unrender.errors import PageError
from unrender.page import Page


def _marks(page: Page) -> set[str]:
    marks = set()
    for element in page.tree.iter_elements():
        tag = element.tag
        marks.add(f"{getattr(element.parent, 'tag', '')}>{tag}")
        marks.update(f"{tag}.{name}" for name in (element.attr("class") or "").split())
    return marks


def references(pages: Sequence[Page], like: Sequence[Page] = ()) -> list[Page]:
    """The pages of the template of the `like` pages, or of the main series."""
    read = []
    for page in pages:
        try:
            read.append((page, _marks(page)))
        except PageError:
            continue
    seeds = [_marks(page) for page in like]
    counts = Counter(mark for marks in [*seeds, *(marks for _, marks in read)] for mark in marks)
    shared = {mark for mark, count in counts.items() if count > 1 or ">" in mark}
    if not seeds and read:
        seeds = [max((marks for _, marks in read), key=lambda marks: sum(2 * counts[m] - len(read) for m in marks))]
    return [
        page
        for page, marks in read
        if any(len(marks & seed) >= 0.3 * len((marks | seed) & shared) for seed in seeds)
    ]
