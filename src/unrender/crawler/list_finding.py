"""Finding a page's lists of links, and whether the page is there for one of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import mode
from typing import NamedTuple
from urllib.parse import urlsplit

from unrender.crawler.addresses import action_of, identity, section
from unrender.crawler.labels import in_side_box, is_heading, is_side_box, says_read_on
from unrender.crawler.links import Link, links_of
from unrender.crawler.list_rule import Item, ListRule, PathStep, column_of, name_of, path_of, route_of
from unrender.crawler.paging import is_in_pager
from unrender.page import Page
from unrender.page.text import UNSEEN
from unrender.page.tree import Element, Text, children, lineage

_FRAME = "nav, aside, body > header, body > footer, [role=navigation]"
_NO_CONTENT = UNSEEN | {"a", "aside", "button", "footer", "label", "nav", "noscript", "select"}
_FEWEST_ITEMS = 2
_SHORTEST_RUN = 3
_MOST_FAMILIES = 40
_LEAD_IN = 20  # characters before a link that heads an item, such as a date
_LIST_TEXTS = 10  # a list page says little of its own: a heading, a count, the columns' names
_SIDE_BOX_WEIGHT = 0.1
_NEARLY_ALL = 0.8
_PAGES_PRESUMED = 3  # a list that has a pager is weighed as if so many of its pages were at hand


class ListCandidate(NamedTuple):
    rule: ListRule
    items: list[Item]
    """The list's own items, without the promoted ones."""
    promoted: list[Item]

    @staticmethod
    def of(rule: ListRule, links: Sequence[Link]) -> "ListCandidate":
        items = rule.items(links)
        own = [item for item in items if not item.is_promoted]
        if rule.heeds_marks and not own:
            return ListCandidate.of(replace(rule, heeds_marks=False), links)
        return ListCandidate(rule, own, [item for item in items if item.is_promoted])

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(item.url for item in self.items if item.url))

    @property
    def is_uniform(self) -> bool:
        """Whether nearly all its links lead to one section of the site."""
        return sum(section(url) == self.rule.section for url in self.urls) >= _NEARLY_ALL * len(self.urls)

    @property
    def size(self) -> int:
        return sum(len("".join(item.text.split())) for item in self.items)


def item_links(page: Page, links: Sequence[Link] | None = None) -> list[Link]:
    """The links that may be an item's: not those of a menu or a pager, nor those to this page or to its folders."""
    here = identity(page.name)
    return [
        link
        for link in (links_of(page) if links is None else links)
        if link.element.tag == "a" and link.element.closest(_FRAME) is None
        if not is_in_pager(link, page.name)
        if identity(link.url) != here and not (link.url.endswith("/") and page.name.startswith(link.url))
    ]


def candidates(links: Sequence[Link]) -> list[ListCandidate]:
    """The lists that these links of a page form, the likeliest to be its main one first."""
    rules = {repr(rule): rule for family in _families(links) for rule in _rules_for(family)}
    by_place: defaultdict[object, list[ListCandidate]] = defaultdict(list)
    for rule in rules.values():
        candidate = ListCandidate.of(rule, links)
        fewest = _FEWEST_ITEMS if candidate.is_uniform else _SHORTEST_RUN
        if len(candidate.urls) >= fewest and not _is_parts_of_items(candidate):
            by_place[rule.path, rule.tag].append(candidate)
    best = [max(rivals, key=_item_link_rank) for rivals in by_place.values()]
    found = sorted((each for each in best if not _is_boxes_of_items(each, best)), key=_weight, reverse=True)
    # Sections hold little more text than their items do. So do a table's rows beside all the links in them.
    largest = [each for each in found if _weight(each) >= _NEARLY_ALL * _weight(found[0])]
    largest.sort(key=lambda each: -len(each.urls) if each.is_uniform or each.rule.tag not in ("a", "td") else 0)
    return largest + found[len(largest) :]


def _families(links: Sequence[Link]) -> list[tuple[Link, ...]]:
    """Links at one path of tags: all of them, and those that are alike in one more way."""
    families: defaultdict[object, list[Link]] = defaultdict(list)
    for link in links:
        before = link.element.previous_sibling
        if type(before) is Text and len(before.data.strip()) > _LEAD_IN and not says_read_on(link.element):
            continue  # it stands in prose
        around = lineage(link.element)
        tags = tuple(above.tag for above in around)
        column = next((column_of(above) for above in around if above.tag == "td"), None)
        is_first = link.element == around[1].select_one("a")
        for likeness in None, link.place, section(link.url), ("column", column), ("first", is_first):
            families[tags, likeness].append(link)
    distinct = dict.fromkeys(
        tuple(each) for each in families.values() if len({link.url for link in each}) >= _FEWEST_ITEMS
    )
    return sorted(distinct, key=len, reverse=True)[:_MOST_FAMILIES]


def _rules_for(family: Sequence[Link]) -> Iterator[ListRule]:
    """An item is the largest element around a link that holds no other address of the family."""
    targets: defaultdict[Element, set[str]] = defaultdict(set)
    for link in family:
        for above in lineage(link.element):
            targets[above].add(link.url)
    heights = [sum(len(targets[above]) == 1 for above in lineage(link.element)) for link in family]
    # The usual height is too great where most rows or sections hold one item.
    for height in dict.fromkeys([mode(heights), min(heights)]):
        if not 0 < height < len(lineage(family[0].element)) - 1:  # an item lies within the body
            continue
        items = [lineage(link.element)[height - 1] for link in family]
        sections = _sections(items)
        by_path: defaultdict[tuple[PathStep, ...], list[tuple[Link, Element]]] = defaultdict(list)
        for link, item in zip(family, items, strict=True):
            steps = zip(path_of(lineage(item)[1])[::-1], lineage(item)[1:], strict=False)
            path = [step._replace(name=None) if above in sections else step for step, above in steps]
            by_path[tuple(path[::-1])].append((link, item))
        for steps_down, members in by_path.items():
            if len(members) >= _FEWEST_ITEMS:
                route = mode(route_of(link, item) for link, item in members)
                yield ListRule(steps_down, members[0][1].tag, route, mode(section(link.url) for link, _ in members))


def _sections(items: list[Element]) -> set[Element]:
    """The elements around the items that are a run of like siblings, whatever their names: A, B, C of an index."""
    runs: defaultdict[object, set[Element]] = defaultdict(set)
    for above in {above for item in items for above in lineage(item)[1:]}:
        runs[above.parent, tuple(dict.fromkeys(child.tag for child in children(above)))].add(above)
    return {above for run in runs.values() if len(run) >= _SHORTEST_RUN for above in run}


def _is_parts_of_items(candidate: ListCandidate) -> bool:
    """Whether each block is really one item: its first link is of one kind, a title, and its second of another."""
    blocks: defaultdict[Element, list[Item]] = defaultdict(list)
    for item in candidate.items:
        blocks[lineage(item.element)[1]].append(item)
    pairs = [items[:2] for items in blocks.values() if len(items) > 1]
    if len(pairs) < _SHORTEST_RUN:
        return False
    if candidate.rule.tag == "a" and next(iter(blocks)).tag == "li":
        return True
    sections = Counter(tuple(item.url and section(item.url) for item in pair) for pair in pairs)
    names = Counter(tuple(name_of(item.element) for item in pair) for pair in pairs)
    return any(first != second and 2 * count > len(pairs) for (first, second), count in (sections + names).items())


def _is_boxes_of_items(candidate: ListCandidate, others: Sequence[ListCandidate]) -> bool:
    """Whether its items mostly consist of smaller ones that link alike, as rows of cards do."""
    boxes = {item.element for item in candidate.items}
    inner = [
        item
        for other in others
        for item in (*other.items, *other.promoted)
        if item.url and (section(item.url) == candidate.rule.section or len(boxes) < _SHORTEST_RUN)
        if not boxes.isdisjoint(lineage(item.element)[1:])
    ]
    within = ListCandidate(candidate.rule, inner, [])
    return len(within.urls) > len(candidate.urls) and 2 * within.size > candidate.size


def _item_link_rank(candidate: ListCandidate) -> tuple[int, ...]:
    """A sort key. The link to an item's page differs from item to item, is its heading, and says most."""
    links = [item.link for item in candidate.items if item.link and not action_of(item.link.url)]
    headings = sum(is_heading(link.element) for link in links)
    texts = {link.element.text.strip() for link in links if any(map(str.isalpha, link.element.text))}
    plain = sum("?" not in link.url for link in links)  # a query more often asks for a search or a filter
    return len({link.url for link in links}), headings, len(texts), plain, sum(map(len, texts))


def _weight(candidate: ListCandidate) -> float:
    is_aside = in_side_box(lineage(candidate.items[0].element)[1])
    return candidate.size * (_SIDE_BOX_WEIGHT if is_aside else 1)


def is_main_content(
    candidate: ListCandidate, every: list[ListCandidate], page: Page, item_page: Page | None, *, is_paged: bool
) -> bool:
    """Whether `page` exists to show this list, unlike a record that has a list of related ones.

    What `item_page`, one of the listed pages, says too is the site's frame and counts for neither. Beside a list
    that has a pager, neither does `every` other list of the page.
    """
    frame = set(item_page.tree.stripped_strings) if item_page else set()
    items = [item for each in (every if is_paged else [candidate]) for item in each.items]
    listed = "\n".join(item.text for item in items)
    elements = {item.element for item in items}
    rest = [text for text in own_texts(page, elements) if text not in frame and " ".join(text.split()) not in listed]
    folder = urlsplit(identity(page.name)).path.rstrip("/") + "/"
    holds_them = all(urlsplit(url).path.startswith(folder) for url in candidate.urls) and not urlsplit(page.name).query
    says_little = len(rest) <= max(_LIST_TEXTS, len(candidate.urls) / 2)
    size = _weight(candidate) if not is_paged else candidate.size * _PAGES_PRESUMED
    return size > sum(len("".join(text.split())) for text in rest) and (says_little or is_paged or holds_them)


def repeated_texts(page: Page) -> set[str]:
    """The texts in runs of like elements that have several texts each, as records do and paragraphs do not."""
    runs: defaultdict[object, list[Element]] = defaultdict(list)
    for element in page.tree.select("body :not(p, p *)"):
        if len(list(islice(element.stripped_strings, 2))) == 2:
            runs[element.parent, element.tag, name_of(element)].append(element)
    records = (element for run in runs.values() if len(run) >= _SHORTEST_RUN for element in run)
    return {text for element in records for text in element.stripped_strings}


def own_texts(page: Page, left_out: set[Element]) -> Iterator[str]:
    """The texts that are in no link, control or side box."""
    pending = page.tree.select("body")
    while pending:
        for node in pending.pop().children:
            if type(node) is Text and (text := node.data.strip()):
                yield text
            elif type(node) is Element and not (node in left_out or node.tag in _NO_CONTENT or is_side_box(node)):
                pending.append(node)
