"""Pages and items that are met again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import url_query_cleaner

from unrender.crawler.addresses import DIGITS, identity
from unrender.crawler.list_rule import Item
from unrender.page import Page
from unrender.page.text import text_of

_TOKEN_LENGTH = 8
_OWN_LINKS = 0.75  # with fewer links than this for each item, the links are not the items' own


def content_of(page: Page) -> int:
    """A hash of the page's text and images."""
    texts = map(text_of, page.tree.select("body"))
    return hash((*texts, *(image.attr("src") for image in page.tree.select("img"))))


class SeenAddresses:
    """The addresses that have been met. A name cannot tell a session id, so that is learned from the first copy."""

    def __init__(self) -> None:
        self._identities: set[str] = set()
        self._session_ids: set[str] = set()
        self._page_ids: set[str] = set()

    def __contains__(self, url: str) -> bool:
        return self._identity(url) in self._identities

    def add(self, url: str) -> None:
        self._identities.add(self._identity(url))

    def note_links(self, urls: Iterable[str]) -> None:
        """A parameter by which one page's links to one path differ names pages, even if some of them are alike."""
        first_to: dict[str, str] = {}
        for url in urls:
            other = first_to.setdefault(urlsplit(url).path, url)
            match [name for name, _ in _differing(url, other)]:
                case [name, same] if name == same:  # one parameter, with two values
                    self._page_ids.add(name)

    def note_copy(self, url: str, original: str) -> None:
        """A long value by which two addresses of one page differ is a session id."""
        if urlsplit(url).path == urlsplit(original).path:
            tokens = {name for name, value in _differing(url, original) if len(value) >= _TOKEN_LENGTH}
            self._session_ids |= tokens - self._page_ids
            self._identities = set(map(self._identity, self._identities))

    def _identity(self, url: str) -> str:
        if self._session_ids:
            url = url_query_cleaner(url, list(self._session_ids), remove=True, unique=False)
        return identity(url)


class SharedLinks:
    """Tells an item that is listed twice from two that link to one page, as two quotations do to their author's."""

    def __init__(self) -> None:
        self._texts: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        self._is_usual = False

    def note_page(self, items: Sequence[Item]) -> None:
        linked = [item for item in items if item.url]
        self._is_usual |= len({item.url for item in linked}) < _OWN_LINKS * len({item.text for item in linked})

    def is_another_item(self, item: Item) -> bool:
        """Whether earlier items have its link, and it is none of them."""
        texts = tuple(item.element.stripped_strings)
        earlier = self._texts[identity(item.url or "")]
        if self._is_usual:
            is_listed_again = texts in earlier
        else:
            is_listed_again = item.links_by_title or any(_is_alike(texts, other) for other in earlier)
        earlier.append(texts)
        return len(earlier) > 1 and not is_listed_again


def _is_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """Two listings of one item may differ by a badge, a rank or a count."""
    fewer, more = sorted(({DIGITS.sub("", text) for text in texts} for texts in (one, other)), key=len)
    return fewer <= more


def _differing(url: str, other: str) -> set[tuple[str, str]]:
    return set(parse_qsl(urlsplit(url).query)) ^ set(parse_qsl(urlsplit(other).query))
