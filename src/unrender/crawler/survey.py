"""From a home page: look at a few pages of each kind of link, and estimate the size of the site's series."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from unrender.crawler.addresses import section
from unrender.crawler.links import Outlink
from unrender.crawler.search import SeriesSearch

_SAMPLES = 2
_SHARE_OF_BUDGET = 0.4
_MOST_PAGES = 60


@dataclass(eq=False)
class _LinkGroup:
    """The links to one section of the site that were first met in one place."""

    waiting: deque[tuple[str, int]] = field(default_factory=deque)
    tries: int = 0
    samples: list[int] = field(default_factory=list)
    gave: "Counter[_LinkGroup]" = field(default_factory=Counter)
    """The new links of other kinds that its samples had."""


class SeriesEstimate(NamedTuple):
    seed: int
    """The number of one of its pages."""
    size: int


class Survey:
    def __init__(self, search: SeriesSearch) -> None:
        self._search = search
        self.met = [search.start]
        self._kinds: defaultdict[object, _LinkGroup] = defaultdict(_LinkGroup)
        self._known = {search.urls[0]}
        self._add([*search.mapped, *search.start.leads], 0)

    def run(self) -> list[SeriesEstimate]:
        """The series that were met, the largest first."""
        search = self._search
        for _ in range(min(round(search.tour.limit * _SHARE_OF_BUDGET), _MOST_PAGES)):
            if not search.tour.room or (kind := self._next_kind()) is None:
                break
            # The ends of a sitemap or a menu are more unlike than two neighbours.
            url, depth = kind.waiting.pop() if kind.tries % 2 else kind.waiting.popleft()
            kind.tries += 1
            if met := search.visit(url, depth):
                self.met.append(met)
                kind.samples.append(met.number)
                kind.gave.update(other for other in self._add(met.leads, depth) if other is not kind)
        sizes = self._sizes()
        stands_for = {index: sizes[kind] / kind.tries for kind in sizes for index in kind.samples}
        wants = search.tour.options.wants
        groups = [[index for index in group if wants(search.urls[index])] for group in search.series()]
        found = [
            SeriesEstimate(group[0], round(sum(stands_for.get(index, 1) for index in group)))
            for group in groups
            if group
        ]
        return sorted(found, key=lambda series: (-series.size, series.seed))

    def _add(self, leads: Iterable[Outlink], depth: int) -> list[_LinkGroup]:
        """Take the new links of a page at `depth`, and give the kind of each. The next page of a list is no deeper."""
        options = self._search.tour.options
        kinds = []
        for lead in leads:
            own_depth = depth if lead.turns_page else depth + 1
            if lead.url not in self._known and own_depth <= options.depth:
                self._known.add(lead.url)
                kinds.append(self._kinds[section(lead.url), lead.place, options.wants(lead.url)])
                kinds[-1].waiting.append((lead.url, own_depth))
        return kinds

    def _sizes(self) -> dict[_LinkGroup, float]:
        """Each kind's known links, and those that the pages not yet fetched will have if they are like the samples."""
        sizes = {kind: float(len(kind.waiting) + kind.tries) for kind in self._kinds.values()}
        for kind in self._kinds.values():
            for other, count in kind.gave.items():
                sizes[other] += count / kind.tries * len(kind.waiting)
        return sizes

    def _next_kind(self) -> _LinkGroup | None:
        """A large kind that has had few samples, or else one that is bringing up a rival for the largest."""
        sizes = self._sizes()
        open_kinds = [kind for kind in sizes if kind.waiting]
        if unsampled := [kind for kind in open_kinds if kind.tries < _SAMPLES]:
            return max(unsampled, key=lambda kind: sizes[kind] / (kind.tries + 1))
        largest = max(sizes, key=lambda kind: sizes[kind], default=None)
        rising = [kind for kind in open_kinds if kind.gave and kind.gave.most_common(1)[0][0] is not largest]
        return max(rising, key=lambda kind: kind.gave.total() / kind.tries, default=None)
