"""robots.txt, by RFC 9309. Protego matches the rules, but its choice of a group departs from the RFC."""

import re
from collections import defaultdict

from protego import Protego

AGENT = "unrender"
ROBOTS_BYTES = 512 * 2**10  # the RFC asks for at least 500 KiB

_NAMES_AGENT = re.compile(r"\s*user[- ]?agent[\s:]+(\*|[\w-]*)", re.IGNORECASE)
_IS_RULE = re.compile(r"\s*(?:allow|di[as]+l+[oa]w)\b", re.IGNORECASE)  # with the misspellings that Protego reads


class Robots:
    """What the file says to us."""

    def __init__(self, content: bytes) -> None:
        text = content[:ROBOTS_BYTES].decode("utf-8-sig", "replace")
        self._rules = Protego.parse("\n".join(["User-agent: *", *_our_lines(text)]))
        self.delay = self._rules.crawl_delay(AGENT) or 0
        self.sitemaps = list(Protego.parse(text).sitemaps)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)


def _our_lines(text: str) -> list[str]:
    """The lines of the groups that name us in full, or else "*". Only a rule ends a group's names, not Crawl-delay."""
    lines: defaultdict[str, list[str]] = defaultdict(list)
    agents: set[str] = set()
    has_rules = False
    for line in text.splitlines():
        if named := _NAMES_AGENT.match(line):
            if has_rules:
                agents, has_rules = set(), False
            agents |= {named[1].lower()} & {AGENT, "*"}
        has_rules |= bool(_IS_RULE.match(line))
        for agent in agents:
            lines[agent].append("" if named else line)  # a group counts even if it is empty
    return lines.get(AGENT) or lines["*"]
