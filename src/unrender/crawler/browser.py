"""Pages as Chromium shows them once their scripts have run."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from unrender.crawler.client import Client
from unrender.crawler.fetch import page_of
from unrender.crawler.messages import MAX_BYTES, Reply
from unrender.crawler.relay import Relay, ScriptCache
from unrender.crawler.tab import Tab
from unrender.errors import CrawlError
from unrender.series.shell import is_shell

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]
_INSTALLED = ["chromium", "chromium-browser", "google-chrome"]
_TROUBLES_SHOWN = 3


class Renderer:
    def __init__(self, client: Client, timeout: float) -> None:
        self._client, self._timeout = client, timeout
        self._cache = ScriptCache()
        self._closing = threading.Event()
        self._stack = ExitStack()
        self._thread = ThreadPoolExecutor(1)  # playwright refuses a thread that runs an event loop
        try:
            self._browser = self._thread.submit(self._launch).result()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closing.set()
        self._thread.submit(self._stack.close)
        self._thread.shutdown()

    def render(self, reply: Reply, loads: int) -> Reply:
        """The page after its scripts have run, and after it has been asked for more items up to `loads` times."""
        return self._thread.submit(self._render, reply, loads).result()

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

    def _render(self, reply: Reply, loads: int) -> Reply:
        from playwright.sync_api import Error

        try:
            with self._browser.new_context(service_workers="block", accept_downloads=False, bypass_csp=True) as context:
                page = context.new_page()
                relay = Relay(page, reply, self._client, self._cache)
                tab = Tab(page, relay, self._timeout)
                tab.open(reply.url)
                outage = relay.outage
                cut_after, failure = tab.load_all(loads, self._closing)
                html = tab.html().encode(errors="replace")
        except Error as error:
            raise CrawlError(f"{reply.url}: the browser failed: {error.message.splitlines()[0]}") from error
        if len(html) > MAX_BYTES:
            raise CrawlError(f"{reply.url}: the page is over the limit of {MAX_BYTES >> 20} MB")
        content_type = f"{reply.media_type}; charset=utf-8"
        rendered = Reply(reply.url, 200, content_type, body=html, cut_after=cut_after, failure=failure or outage)
        if is_shell(page_of(rendered)):
            reasons = "".join(f"; {trouble}" for trouble in relay.troubles[:_TROUBLES_SHOWN])
            raise CrawlError(f"{reply.url}: the page is still empty after its scripts have run{reasons}")
        return rendered
