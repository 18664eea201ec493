"""Which link to follow next.

Links are sorted into kinds by their place on the page and by how their address resembles that of a wanted page. Each
kind keeps count of how often it gave a wanted page, or a page with links to some, and the best kind goes first.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from os.path import commonprefix
from typing import NamedTuple

from unrender.crawler.addresses import shape
from unrender.crawler.links import Outlink
from unrender.crawler.options import Options

_PROMISING = 0.5
_LEAD_WORTH = 0.45  # below _PROMISING: a list page is fetched when the links to wanted pages run out
# Before any link of a kind is tried, the chance that it gives a wanted page, by its address:
_HIT_INCLUDED = 0.9
_HIT_SAME_FOLDER_AND_STEM = 0.7
_HIT_SAME_FOLDER = 0.5
_HIT_SAME_SECTION = 0.25
_HIT_SAME_FORM = 0.1
_HIT_OTHER = 0.03
# And the chance that it gives a page with links to wanted ones:
_LEAD_LIST_GOES_ON = 0.9
_LEAD_FOLDER_ABOVE = 0.8
_LEAD_HOME_OR_NEXT_PAGE = 0.5
_LEAD_OTHER = 0.2
_PRIOR_WEIGHT = 2
_PATIENCE_WITH_SHAPE = 4
_PATIENCE_WITH_KIND = 12


class LinkKind(NamedTuple):
    pattern: tuple[str, ...]
    place: str
    hit: float
    """The chance of a wanted page, before any such link is tried."""
    lead: float
    """The chance of a page that links to wanted ones."""


@dataclass(frozen=True, slots=True)
class QueuedLink:
    url: str
    depth: int
    kind: LinkKind


class Frontier:
    def __init__(self, wanted_url: str, options: Options) -> None:
        self._model = shape(wanted_url)
        self._options = options
        self.too_deep: set[str] = set()
        """Links that were likely to give wanted pages, but lay beyond the depth."""
        self._waiting: dict[LinkKind, deque[QueuedLink]] = {}
        self._worths: dict[LinkKind, float] = {}
        """That of each kind that has links waiting. It changes only when a link of its pattern is tried."""
        self._kinds_of_pattern: defaultdict[tuple[str, ...], set[LinkKind]] = defaultdict(set)
        self._depths: dict[tuple[str, str], int] = {}
        self._known: set[str] = set()
        self._tries: Counter[object] = Counter()
        self._hits: Counter[object] = Counter({self._model: 1})
        self._leads: Counter[object] = Counter()

    def add(self, links: Sequence[Outlink], depth: int, wanted: bool) -> bool:
        """Take the links of a page at `depth`. True if some new ones are likely to give wanted pages."""
        kinds = [self._kind(link) for link in links]
        promising = {kind for kind in set(kinds) if self.is_promising(kind)}
        led = any(kind in promising and link.url not in self._known for link, kind in zip(links, kinds, strict=True))
        if self._options.include:  # a list may have none of the included pages on one page, and many on the next
            led |= any(link.url not in self._known and shape(link.url) == self._model for link in links)
        for link, kind in zip(links, kinds, strict=True):
            goes_on = link.turns_page and led and not wanted  # the next page of a list is no deeper
            target = QueuedLink(
                link.url, depth + (not goes_on), kind._replace(lead=_LEAD_LIST_GOES_ON) if goes_on else kind
            )
            if target.depth > self._options.depth:
                if kind in promising:
                    self.too_deep.add(link.url)
            elif target.depth < self._depths.get((link.url, link.place), target.depth + 1):
                self._depths[link.url, link.place] = target.depth
                self._known.add(link.url)
                self._enqueue(target)
        return led

    def _enqueue(self, target: QueuedLink) -> None:
        if (kind := target.kind) not in self._waiting:
            self._waiting[kind], self._worths[kind] = deque(), self._worth(kind)
            self._kinds_of_pattern[kind.pattern].add(kind)
        self._waiting[kind].append(target)

    def pop(self) -> QueuedLink | None:
        while self._waiting:
            kind, _ = max(self._worths.items(), key=itemgetter(1))
            queue = self._waiting[kind]
            while queue:
                target = queue.popleft()
                if not self._is_futile(target):
                    return target
            del self._waiting[kind], self._worths[kind]
            self._kinds_of_pattern[kind.pattern].remove(kind)
        return None

    def __len__(self) -> int:
        return sum(map(len, self._waiting.values()))

    def waiting(self) -> Iterator[str]:
        return (target.url for queue in self._waiting.values() for target in queue if not self._is_futile(target))

    def is_promising(self, kind: LinkKind) -> bool:
        return self._chance(kind, self._hits, kind.hit) >= _PROMISING

    def report(self, target: QueuedLink, wanted: bool, led: bool) -> None:
        """Count whether a link gave a wanted page, or one that led to some."""
        for key in target.kind, ("pattern", target.kind.pattern), shape(target.url):
            self._tries[key] += 1
            self._hits[key] += wanted
            self._leads[key] += led and not wanted
        for kind in self._kinds_of_pattern[target.kind.pattern]:
            self._worths[kind] = self._worth(kind)

    def _is_futile(self, target: QueuedLink) -> bool:
        """A calendar or a filter makes pages without end, none of them of use."""
        return self._barren(shape(target.url), _PATIENCE_WITH_SHAPE) or self._barren(target.kind, _PATIENCE_WITH_KIND)

    def _barren(self, key: object, patience: int) -> bool:
        return self._tries[key] >= patience and not self._hits[key] and not self._leads[key]

    def _worth(self, kind: LinkKind) -> float:
        return max(self._chance(kind, self._hits, kind.hit), _LEAD_WORTH * self._chance(kind, self._leads, kind.lead))

    def _chance(self, kind: LinkKind, successes: Counter[object], prior: float) -> float:
        """The prior, moved by what such addresses gave from other places, and then by what the kind itself gave."""
        pattern = "pattern", kind.pattern
        won, tried = successes[kind], self._tries[kind]
        if elsewhere := self._tries[pattern] - tried:
            prior = (prior + (successes[pattern] - won) / elsewhere) / 2  # by half only: a new place deserves a try
        return (won + _PRIOR_WEIGHT * prior) / (tried + _PRIOR_WEIGHT)

    def _kind(self, link: Outlink) -> LinkKind:
        *parts, query = shape(link.url)
        *model, model_query = self._model
        pattern = [_part_pattern(part, model[index] if index < len(model) else "") for index, part in enumerate(parts)]
        if len(parts) > 1:
            pattern[0] = parts[0]  # a site's first folders are its sections
        same_form = len(parts) == len(model) and query == model_query
        if self._options.include:
            hit = _HIT_INCLUDED if self._options.wants(link.url) else _HIT_OTHER
        elif not same_form:
            hit = _HIT_OTHER
        elif parts[:-1] == model[:-1] or (parts[0], parts[-1]) == (model[0], model[-1]):
            hit = _HIT_SAME_FOLDER if pattern[-1] == "*" else _HIT_SAME_FOLDER_AND_STEM
        else:
            hit = _HIT_SAME_SECTION if parts[0] == model[0] else _HIT_SAME_FORM
        above = not same_form and parts in (model[: len(parts)], [""])
        if above and parts != [""]:
            lead = _LEAD_FOLDER_ABOVE
        else:
            lead = _LEAD_HOME_OR_NEXT_PAGE if above or link.turns_page else _LEAD_OTHER
        return LinkKind((*pattern, query), link.place, hit, lead)


def _part_pattern(part: str, model: str) -> str:
    """The part if it is the model's, else the beginning that they share, as in "item-*"."""
    start = commonprefix([part, model])  # noqa: RUF071
    return part if part == model else start[: max(map(start.find, "-_")) + 1] + "*"
