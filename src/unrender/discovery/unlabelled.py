"""Values that the page does not name, such as its title and price. The markup names them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from os.path import commonprefix
from typing import Any

from msgspec.structs import replace

from unrender.discovery.fields import Found
from unrender.discovery.markup import PRICE, markup_name, tag_name, thing_named
from unrender.discovery.places import Path, near, path_of, selector, tags_of
from unrender.discovery.sheets import Box, Sheet
from unrender.page.text import BREAKING, fold
from unrender.page.tree import css_string
from unrender.template import fill
from unrender.template.model import Cut, Field, Rule, Step, Value

_JSON_LD = 'script[type="application/ld+json"]'
_NOT_SUBJECTS = frozenset({"BreadcrumbList", "WebSite", "WebPage", "ItemList", "ImageObject", "SiteNavigationElement"})
_NOT_FACTS = frozenset(
    """comment height isAccessibleForFree isPartOf isRelatedTo isSimilarTo mainEntityOfPage potentialAction publisher
    review reviews speakable width""".split()  # noqa: SIM905
)
_MAIN_KEYS = ("name", "text", "url")
_SAME_THING = {"name": "title", "headline": "title", "thumbnailUrl": "image", "offers": "url"}
_AMOUNT = re.compile(r"[$€£¥￥円]|\d[.,]\d\d")
_TITLE = "head > title"
_SITE_NAME = re.compile(r"(?: ?[|｜]| [-–—:]+ |: ).+")
_PROSE = 150
_MAX_BY_CLASS = 20


def unlabelled_fields(sheets: Sequence[Sheet], taken: set[Box]) -> list[Found]:
    """`taken` are the pieces that pairs and lists hold. Of rules that read the same, the first is kept."""
    found: dict[tuple[str, ...], Found] = {}
    readings: list[list[str]] = []
    shown = chain(_titles(sheets), _from_json_ld(sheets), _from_text(sheets, taken))
    for entry in chain(shown, _from_meta(sheets), _images(sheets)):
        if entry.names in found:
            continue
        read = [_read(sheet, entry.field) for sheet in sheets]
        present = [text for text in read if text]
        copy = any(
            sum(a == b != "" for a, b in zip(read, other, strict=True)) > 0.8 * len(present) for other in readings
        )
        kinds = len(present) / 2 if entry.names == ("image",) else 0  # an icon is not the page's image
        if len(present) >= len(sheets) / 2 and len(set(present)) >= max(kinds, min(2, len(sheets))) and not copy:
            found[entry.names] = entry
            readings.append(read)
    return list(found.values())


def _read(sheet: Sheet, field: Field) -> str:
    return fold(str(fill.entry(field, sheet.reader, sheet.reader.tree) or ""))


def _at(css: str, attribute: str = "") -> Value:
    return Value((Rule((Step(css),), attribute=attribute),))


def _titles(sheets: Sequence[Sheet]) -> Iterator[Found]:
    paths = defaultdict(list)
    chaptered = 0
    for sheet in sheets:
        headings = [box for box in sheet.boxes if box.tag == "h1" and not box.aside and sheet.own(box.start, box.end)]
        for box in headings[:1]:
            path = path_of(box)
            paths[tags_of(path)].append(path)
            titled = fold(sheet.text(box.start, box.end)) in _read(sheet, _at(_TITLE))
            chaptered += not titled and path in map(path_of, headings[1:])
    if paths and chaptered < len(sheets) / 4:
        places = sorted(paths.values(), key=len, reverse=True)[:3]
        cut = Cut(trim="¶") if any(piece.text == "¶" for piece in sheets[0].pieces) else None
        yield Found(("title",), Value(tuple(Rule((Step(selector(found, sheets)),), cut=cut) for found in places)))


def _without_site_name(rule: Rule, sheets: Sequence[Sheet]) -> Value:
    """A title less what all pages have after a separator."""
    titles = [sheet.reader.value(rule, sheet.reader.tree) or "" for sheet in sheets]
    ending = _SITE_NAME.search(commonprefix([title[::-1] for title in titles if title])[::-1])  # noqa: RUF071
    return Value((replace(rule, cut=Cut(trim=ending[0])) if ending and len(sheets) > 1 else rule,))


def _from_meta(sheets: Sequence[Sheet]) -> Iterator[Found]:
    for rule in Rule((Step('meta[property="og:title"]'),), attribute="content"), Rule((Step(_TITLE),)):
        yield Found(("title",), _without_site_name(rule, sheets))
    for name, key in (
        ("description", "og:description"),
        ("image", "og:image"),
        ("datePublished", "article:published_time"),
    ):
        yield Found((name,), _at(f"meta[property={css_string(key)}]", "content"))
    yield Found(("price",), _at('meta[property$=":price:amount"], meta[itemprop=price]', "content"))
    yield Found(("description",), _at("meta[name=description i]", "content"))


def _from_json_ld(sheets: Sequence[Sheet]) -> Iterator[Found]:
    leaves: Counter[tuple[str, ...]] = Counter()
    for sheet in sheets:
        scripts = sheet.reader.tree.select(_JSON_LD)
        leaves.update(dict.fromkeys((keys for s in scripts for keys in _subjects(sheet.reader.json(s), ())), 1))
    richness = Counter[tuple[str, ...]]()
    for keys, count in leaves.items():
        richness[keys[: 2 if keys[0] == "@graph" else 1]] += count
    for subject, _ in richness.most_common(1):
        for keys in leaves:
            if keys[: len(subject)] == subject:
                *outer, last = keys[len(subject) :]
                name = outer[-1] if outer and last in _MAIN_KEYS else last
                rule = Rule((Step(_JSON_LD),), json=keys)
                many = name not in ("image", "price", "title") and "offers" not in outer
                many = many and any(len(set(s.reader.values(rule, s.reader.tree))) > 1 for s in sheets)
                yield Found((_SAME_THING.get(name, name),), Value((rule,), many=many))


def _subjects(data: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for item in data if isinstance(data, list) else [data]:
        if not isinstance(item, dict):
            continue
        if not keys:
            yield from _subjects(item.get("@graph"), ("@graph",))
        kind = item.get("@type")
        kind = kind[0] if isinstance(kind, list) and kind else kind
        if isinstance(kind, str) and kind not in _NOT_SUBJECTS:
            yield from _leaves(item, (*keys, f"@type={kind}"), 3)


def _leaves(data: Any, keys: tuple[str, ...], depth: int) -> Iterator[tuple[str, ...]]:
    for item in data[:3] if isinstance(data, list) else [data]:
        if not isinstance(item, dict):
            yield keys
        elif depth:
            # An inner thing with a name, such as a brand or an author, is that name.
            main = [key for key in _MAIN_KEYS[:2] if key in item and depth < 3 and keys[-1] != "offers"][:1]
            for key in main or item:
                if not key.startswith("@") and key not in _NOT_FACTS:
                    yield from _leaves(item[key], (*keys, key), depth - 1)


def _from_text(sheets: Sequence[Sheet], taken: set[Box]) -> Iterator[Found]:
    """Elements that stand once on a page, with text of its own."""
    places: dict[tuple[str, Path], list[tuple[Sheet, Box]]] = defaultdict(list)
    for sheet in sheets:
        for box in sheet.boxes:
            if not box.aside and sheet.own(box.start, box.end) and (name := _name(sheet, box, taken)):
                places[name, near(path_of(box))].append((sheet, box))
    single = [
        (name, seen)
        for (name, _), seen in places.items()
        if len(sheets) / 2 <= (pages := len({sheet for sheet, _ in seen})) and len(seen) < 1.2 * pages
    ]
    single.sort(
        key=lambda entry: (entry[0] not in ("price", "description"), not entry[1][0][1].element.attr("itemprop"))
    )
    for name, seen in single[:_MAX_BY_CLASS]:
        css = selector((path_of(box) for _, box in seen), sheets)
        first = [sheet.reader.tree.select_one(css) == box.element for sheet, box in seen]
        if sum(first) > 0.8 * len(seen):
            yield Found((name,), _at(css), {sheet: box.start for sheet, box in seen})


def _name(sheet: Sheet, box: Box, taken: set[Box]) -> str:
    pieces = sheet.pieces
    if pieces[box.start] in taken or pieces[box.end - 1] in taken:
        return ""
    size = sheet.size(box.start, box.end)
    if (name := box.element.attr("itemprop")) and (box.element.attr("itemscope") is None or box.end - box.start == 1):
        return _SAME_THING.get(name, name)
    if all(kid.tag for kid in box.kids) or sheet.shared(box) > (0.8 if size < _PROSE else 0.5):
        return ""
    if size < _PROSE and any(kid.tag in BREAKING and kid.tag != "br" for kid in box.kids):
        return ""
    same = (above for above in box.lineage() if above.start == box.start and above.end == box.end)
    name = next(filter(None, (thing_named(above.marks) for above in same)), "")
    if size < 30 and PRICE.fullmatch(sheet.text(box.start, box.end)):
        return name if "price" in name else "price"
    if "image" in name or ("price" in name and not _AMOUNT.search(sheet.text(box.start, box.end))):
        return ""
    if size >= _PROSE and sheet.linked(box.start, box.end) < 0.3:
        return (name or "description") if taken.isdisjoint(pieces[box.start : box.end]) else ""
    if not name and box.tag == "p" and box.is_beside_title():
        return markup_name(box.marks)  # beside the title, any class will do
    return name or (tag_name(box.tag) if box.tag in ("time", "address") else "")


def _images(sheets: Sequence[Sheet]) -> Iterator[Found]:
    """The main image is the first whose text is the page's title."""
    yield Found(("image",), _at("img[itemprop=image]", "src"))
    yield Found(("image",), Value((Rule((Step(xpath=_TITLED),), attribute="src"),)))
    places: Counter[Path] = Counter()
    sources = [{image.attr("src"): image for image in sheet.reader.tree.select("img[src]")} for sheet in sheets]
    counts = Counter(source for found in sources for source in found)
    for sheet, found in zip(sheets, sources, strict=True):
        for source, image in found.items():
            box = next((sheet.box_of[above] for above in image.ancestors if above in sheet.box_of), None)
            if counts[source] == 1 and box and not box.aside and _is_large(image.attr("width") or ""):
                places[path_of(box)] += 1
                break
    for path, _ in places.most_common(1):
        yield Found(("image",), _at(f"{selector([path], sheets)} img", "src"))


_TITLED = "//img[string-length(@alt) > 2][normalize-space(@alt) = normalize-space(//h1)]"


def _is_large(width: str) -> bool:
    return not width.isdecimal() or len(width) > 2 or int(width) >= 80
