"""What the pages tell machines: JSON-LD, OpenGraph and the like. Its keys are the names."""

import re
from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix
from typing import Any

from msgspec.structs import replace

from unrender.induction.untaught.excerpts import Excerpt, Place
from unrender.tasks.discover.naming import SAME_THING
from unrender.tasks.discover.study import Study
from unrender.template.model import Cut, Rule, Step

_JSON_LD = 'script[type="application/ld+json"]'
_NOT_SUBJECTS = frozenset({"BreadcrumbList", "WebSite", "WebPage", "ItemList", "ImageObject", "SiteNavigationElement"})
_NOT_FACTS = frozenset(
    """comment height isAccessibleForFree isPartOf isRelatedTo isSimilarTo mainEntityOfPage potentialAction publisher
    review reviews speakable width""".split()  # noqa: SIM905
)
_NAMING_KEYS = ("name", "text")
"""An inner thing that has one of these, such as a brand or an author, is given by that alone."""
_DEPTH = 3
_ITEMS = 3
"""So many items of a list are looked into."""
_META = (
    ("image", 'meta[property="og:image"]'),
    ("price", 'meta[property$=":price:amount"], meta[itemprop=price]'),
    ("date", 'meta[property="article:published_time"]'),
    ("description", 'meta[property="og:description"]'),
    ("description", "meta[name=description i]"),
)
_SITE_AFTER = re.compile(r"(?: ?[|｜]| [-–—:]+ |: ).+")
_SITE_BEFORE = re.compile(r".+(?:[|｜:：]| [-–—])")


def metadata_of(study: Study) -> Iterator[Excerpt]:
    """Of excerpts with one name, the earlier is the better source."""
    yield from json_ld_of(study)
    yield from window_titles(study)
    for name, css in _META:
        yield read_everywhere(study, name, Rule((Step(css),), attribute="content"))
    yield read_everywhere(study, "image", Rule((Step("img[itemprop=image]"),), attribute="src", image="real"))


def window_titles(study: Study) -> Iterator[Excerpt]:
    for rule in Rule((Step('meta[property="og:title"]'),), attribute="content"), Rule((Step("title"),)):
        yield _without_site_name(read_everywhere(study, "title", rule), study)


def read_everywhere(study: Study, name: str, rule: Rule, *, many: bool = False) -> Excerpt:
    found = {page: study.readers[page].values(rule, page.view.scope) for page in study.pages}
    texts = {page: values if many else values[:1] for page, values in found.items() if values}
    return Excerpt(rule, texts, {page: Place(page.view.root, 0, 0) for page in texts}, many=many, name=name)


def _without_site_name(excerpt: Excerpt, study: Study) -> Excerpt:
    """A title less what all pages have before or after a separator."""
    titles = [texts[0] for texts in excerpt.texts.values()]
    after = _SITE_AFTER.search(commonprefix([title[::-1] for title in titles])[::-1])  # noqa: RUF071
    before = _SITE_BEFORE.match(commonprefix(titles))  # noqa: RUF071
    if len(set(titles)) < 2 or not (before or after):
        return excerpt
    cut = Cut(starts=before[0] if before else "", trim=after[0] if after else "")
    return read_everywhere(study, excerpt.name, replace(excerpt.rule, cut=cut))


def json_ld_of(study: Study) -> Iterator[Excerpt]:
    """The subject is the richest thing of each page, whatever its type."""
    leaves: dict[tuple[str, ...], None] = {}
    subjects: dict[tuple[str, ...], None] = {}
    for reader in study.readers.values():
        found = [each for script in reader.tree.select(_JSON_LD) for each in _subjects(reader.json(script), ())]
        for richest, _ in Counter(subject for subject, _ in dict.fromkeys(found)).most_common(1):
            subjects[richest] = None
            leaves |= dict.fromkeys(keys for subject, keys in found if subject == richest)
    for keys in leaves:
        *outer, last = keys
        name = outer[-1] if outer and last in (*_NAMING_KEYS, "url") else last
        name = SAME_THING.get(name, name)
        may_be_list = name not in ("image", "price", "title") and "offers" not in outer
        first, *others = (Rule((Step(_JSON_LD),), json=subject + keys) for subject in subjects)
        excerpt = read_everywhere(study, name, first, many=may_be_list)
        for rule in others:
            more = read_everywhere(study, name, rule, many=may_be_list)
            excerpt.texts, excerpt.places = more.texts | excerpt.texts, more.places | excerpt.places
        excerpt.alternatives = tuple(others)
        excerpt.many = any(len(set(texts)) > 1 for texts in excerpt.texts.values())
        yield excerpt


def _subjects(data: Any, above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """The keys to each thing, with those from it to each of its values."""
    for item in data if isinstance(data, list) else [data]:
        if not isinstance(item, dict):
            continue
        if not above:
            yield from _subjects(item.get("@graph"), ("@graph",))
        kind = item.get("@type")
        kind = kind[0] if isinstance(kind, list) and kind else kind
        if isinstance(kind, str) and kind not in _NOT_SUBJECTS:
            yield from (((*above, f"@type={kind}"), keys) for keys in _leaves(item, ()))


def _leaves(data: Any, keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for item in data[:_ITEMS] if isinstance(data, list) else [data]:
        if not isinstance(item, dict):
            yield keys
        elif len(keys) < _DEPTH:
            is_inner = keys and keys[-1] != "offers"
            naming = [key for key in _NAMING_KEYS if is_inner and key in item]
            for key in naming[:1] or item:
                if key.strip() and not key.startswith("@") and key not in _NOT_FACTS:
                    yield from _leaves(item[key], (*keys, key))
