"""Pages as Chromium shows them once their scripts have run. The browser has no network: our client asks for it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

from unrender.crawler.addresses import resolve, site
from unrender.crawler.client import MAX_BYTES, Client, Reply
from unrender.crawler.fetch import follow
from unrender.errors import CrawlError
from unrender.page.source import Page
from unrender.series.shell import is_shell

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route
    from playwright.sync_api import Page as Tab

_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]
_INSTALLED = ["chromium", "chromium-browser", "google-chrome"]
_MAX_REQUESTS = 60
_QUIET_MS = 500
_SETTLE_SECONDS = 10


class Renderer:
    def __init__(self, client: Client, timeout: float) -> None:
        self.refused: set[str] = set()
        """The other sites whose scripts or data the last page asked for."""
        self._client, self._timeout = client, timeout
        self._scripts: dict[str, Reply] = {}
        self._stack = ExitStack()
        self._thread = ThreadPoolExecutor(1)  # playwright refuses a thread that runs an event loop
        try:
            self._browser = self._thread.submit(self._launch).result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._thread.submit(self._stack.close)
        self._thread.shutdown()

    def render(self, reply: Reply) -> Reply:
        html = self._thread.submit(self._render, reply).result().encode(errors="replace")
        if len(html) > MAX_BYTES:
            raise CrawlError(f"{reply.url}: the page is over the limit of {MAX_BYTES >> 20} MB")
        return replace(reply, content_type="text/html; charset=utf-8", body=html)

    def _launch(self) -> "Browser":
        try:
            from playwright.sync_api import Error, sync_playwright
        except ImportError:
            raise CrawlError('--render needs `pip install "unrender[browser]"`') from None
        chromium = self._stack.enter_context(sync_playwright()).chromium
        programs = [chromium.executable_path, *filter(None, map(shutil.which, _INSTALLED))]
        for program, sandbox in product(programs, (True, False)):  # there is no sandbox for root or in most containers
            with suppress(Error):
                if Path(program).exists():
                    return chromium.launch(executable_path=program, chromium_sandbox=sandbox, args=_NO_NETWORK)
        raise CrawlError("--render found no Chromium that starts; run `playwright install --with-deps chromium`")

    def _render(self, reply: Reply) -> str:
        from playwright.sync_api import Error

        self.refused = set()
        self._document: Reply | None = reply
        self._requests, self._waited = 0, 0.0
        try:
            with self._browser.new_context(service_workers="block", accept_downloads=False) as context:
                context.route("**/*", self._answer)
                tab = context.new_page()
                tab.goto(reply.url, wait_until="commit", timeout=self._timeout * 1000)
                return self._settled(tab)
        except Error as error:
            raise CrawlError(f"{reply.url}: the browser failed: {error.message.splitlines()[0]}") from error

    def _settled(self, tab: "Tab") -> str:
        """The HTML once neither it nor the number of requests changes. Our own pauses do not count as waiting."""
        began, state = monotonic(), None
        while True:
            tab.wait_for_timeout(_QUIET_MS)
            # Unlike content(), this gives up on a script that never ends.
            html = tab.locator("html").inner_html(timeout=(self._timeout + self._waited) * 1000)
            settled = state == (html, self._requests) and not is_shell(Page(html))
            if settled or monotonic() - began - self._waited > min(_SETTLE_SECONDS, self._timeout):
                return f"<!DOCTYPE html><html>{html}</html>"
            state = html, self._requests

    def _answer(self, route: "Route") -> None:
        request = route.request
        url, kind = resolve(request.url), request.resource_type
        if kind == "document" and self._document:
            html = Page(self._document.body, content_type=self._document.content_type).markup()
            self._document = None
            return route.fulfill(body=html, content_type="text/html; charset=utf-8")
        if kind == "document":
            return route.fulfill(status=204)  # the page stays where it is
        if kind == "stylesheet":
            return route.fulfill(body="", content_type="text/css")  # some scripts wait for their styles
        if url is None or kind not in ("script", "xhr", "fetch") or self._requests >= _MAX_REQUESTS:
            return route.abort()
        if site(url) != site(self._client.start):
            self.refused.add(site(url))
            return route.abort()
        self._requests += 1
        began = monotonic()
        headers = {
            name: value for name, value in request.headers.items() if not name.startswith(("user-agent", "sec-"))
        }
        details: dict[str, Any] = {"method": request.method, "headers": headers, "content": request.post_data_buffer}
        try:
            reply = self._scripts.get(url) or follow(url, partial(self._client.request, html_only=False, **details))
        except CrawlError:
            return route.abort()
        finally:
            self._waited += monotonic() - began
        if kind == "script":
            self._scripts[url] = reply
        headers = {"Content-Type": reply.content_type, "Access-Control-Allow-Origin": "*"}
        return route.fulfill(status=reply.status, body=reply.body, headers=headers)
