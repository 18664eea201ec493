"""One page in the browser: waiting for its scripts, and making it load all its items."""

from threading import Event
from time import monotonic
from typing import TYPE_CHECKING

from unrender.crawler.messages import MAX_BYTES
from unrender.crawler.relay import Relay
from unrender.page import Page
from unrender.series.shell import is_shell

if TYPE_CHECKING:
    from playwright.sync_api import Page as BrowserPage

_POLL_MS = 50
_FIRST_QUIET = 0.5
_LATER_QUIET = 0.1
_PATIENCE_FOR_MORE = 1.0
_SETTLE_SECONDS = 10
_FULL = 0.9  # of the limit on a page's size, which one more load could pass

# Each script gives a text that is not empty, which is what `Tab._run` waits for.
_SIZE = "() => String(document.querySelectorAll('body :not(script, style, link, iframe, img)').length)"
_BYTES = "() => String(new Blob([document.documentElement.innerHTML]).size)"
_STATE = "() => [document.getElementsByTagName('*').length, document.documentElement?.textContent.length].join()"
_ASK_FOR_MORE = r"""() => {
    const saysMore = new RegExp("^[^\\p{L}]*(" + [
        "(load|show|see|view) (\\d+ )?more( \\S+){0,3}", "more( results| items| products| posts| stories)?",
        "(もっと|さらに|続きを|次の\\d+件を).{0,8}(見る|みる|表示|表示する|読み込む)",
    ].join("|") + ")[^\\p{L}]*$", "iu");
    const words = element => (element.value || element.textContent).trim().replace(/\s+/g, " ");
    const buttons = [...document.querySelectorAll("a, button, input[type=button], [role=button], [class*=more i]")]
        .filter(element => saysMore.test(words(element)) && element.checkVisibility())
        .filter(element => !element.closest("nav:not(main *), aside, body > header, body > footer"));
    const innermost = buttons.filter(element => !buttons.some(other => other != element && element.contains(other)));
    // A button that every item has unfolds that item.
    innermost.findLast(element => innermost.filter(other => words(other) == words(element)).length < 3)?.click();

    const boxes = [...document.querySelectorAll("div, main, section, ul")]
        .filter(box => box.scrollHeight > box.clientHeight);
    for (const box of [document.scrollingElement, ...boxes]) box.scrollTop = box.scrollHeight;
    window.dispatchEvent(new Event("scroll"));  // a page that is too short to scroll gets none by itself
    return "done";
}"""
# The result is kept as UTF-8, which would change how a query is written.
_FIX_QUERIES = r"""() => {
    for (const link of document.querySelectorAll("a[href*='?']"))
        if (document.characterSet != "UTF-8" && /[^ -~]/.test(link.getAttribute("href"))) link.href = link.href;
    return "done";
}"""


class Tab:
    def __init__(self, page: "BrowserPage", relay: Relay, timeout: float) -> None:
        self._page, self._relay, self._timeout = page, relay, timeout

    def open(self, url: str) -> None:
        self._page.goto(url, wait_until="commit", timeout=self._timeout * 1000)
        self._settle(_FIRST_QUIET)
        deadline = self._now() + min(_SETTLE_SECONDS, self._timeout)
        while is_shell(Page(self.html())) and self._now() < deadline:
            self._settle(_FIRST_QUIET)

    def load_all(self, most: int, closing: Event) -> tuple[int, str]:
        """Load items to the end. If it is not reached, give the number of loads, and the failure if there was one."""
        for load in range(1, most + 1):
            if closing.is_set() or not self._load_more():
                return (load, self._relay.failure) if self._relay.failure else (0, "")
            if int(self._run(_BYTES)) > _FULL * MAX_BYTES:
                return load, f"the page has grown to near the limit of {MAX_BYTES >> 20} MB"
        return most, ""

    def _load_more(self) -> bool:
        """Press "Load more" and scroll to the end. False if that brings nothing."""
        size = int(self._run(_SIZE))
        self._relay.begin_load()
        self._run(_ASK_FOR_MORE)
        deadline = self._now() + _PATIENCE_FOR_MORE
        while self._now() < deadline:
            self._settle(_LATER_QUIET)
            if int(self._run(_SIZE)) > size:
                return True
        return False

    def html(self) -> str:
        self._run(_FIX_QUERIES)
        # Unlike content(), this gives up on a script that never ends.
        inner = self._page.locator("html").inner_html(timeout=self._patience_ms())
        return f"<!DOCTYPE html><html>{inner}</html>"

    def _settle(self, quiet: float) -> None:
        """Wait until neither the page nor the number of its requests has changed for `quiet` seconds."""
        began = changed = self._now()
        state = None
        while self._now() - changed < quiet and self._now() - began < min(_SETTLE_SECONDS, self._timeout):
            self._page.wait_for_timeout(_POLL_MS)
            if (latest := (self._run(_STATE), self._relay.requests)) != state:
                state, changed = latest, self._now()

    def _now(self) -> float:
        """A clock that stands still during our own requests and pauses."""
        return monotonic() - self._relay.waited

    def _patience_ms(self) -> float:
        return (self._timeout + self._relay.waited) * 1000

    def _run(self, script: str) -> str:
        """Unlike evaluate(), this gives up on a script that never ends."""
        return str(self._page.wait_for_function(script, timeout=self._patience_ms()).json_value())
