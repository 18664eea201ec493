"""The browser's network. It has none of its own: each request of a tab is paused, and our client answers it.

Playwright's routing does not show the request that follows a redirect, so this speaks Chromium's own protocol.
"""

from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import replace
from http.client import responses
from time import monotonic
from typing import TYPE_CHECKING, Any

from unrender.crawler.addresses import resolve, site
from unrender.crawler.client import Client
from unrender.crawler.errors import NoPageError
from unrender.crawler.fetch import page_of
from unrender.crawler.messages import Reply, Request
from unrender.crawler.query_encoding import encoding_of
from unrender.errors import CrawlError

if TYPE_CHECKING:
    from playwright.sync_api import Page as BrowserPage

_MAX_REQUESTS = 300  # for one load
_CACHE_BYTES = 64 * 2**20
_CACHED = ("Script", "Stylesheet")
_RELAYED = (*_CACHED, "XHR", "Fetch", "Preflight")
_NOT_SENT = ("user-agent", "sec-", "accept-encoding", "content-length")
_NOT_PASSED_BACK = (b"content-encoding", b"content-length", b"transfer-encoding")  # the body is unpacked and whole


class ScriptCache:
    """The scripts and styles that the pages of a crawl share."""

    def __init__(self) -> None:
        self.replies: dict[str, Reply] = {}
        self._size = 0

    def offer(self, reply: Reply) -> None:
        if reply.status == 200 and self._size + len(reply.body) <= _CACHE_BYTES:
            self._size += len(reply.body)
            headers = tuple(header for header in reply.headers if header[0] != b"set-cookie")
            self.replies[reply.url] = replace(reply, headers=headers)


class Relay:
    def __init__(self, tab: "BrowserPage", document: Reply, client: Client, cache: ScriptCache) -> None:
        self.requests = 0
        """The number of requests in the present load."""
        self.waited = 0.0
        """The seconds spent on requests and on the pauses between them."""
        self.troubles: list[str] = []
        """What the scripts were not given, and why."""
        self.failure = ""
        """The latest failure in the present load that may have cost items."""
        self.outage = ""
        """The latest request to the site itself that failed in a way that may pass, or that was over the limit."""
        self._document: Reply | None = document
        self._client, self._cache = client, cache
        self._session = tab.context.new_cdp_session(tab)
        self._session.on("Fetch.requestPaused", self._on_request)
        self._session.send("Fetch.enable")

    def begin_load(self) -> None:
        self.requests, self.failure = 0, ""

    def _on_request(self, event: dict[str, Any]) -> None:
        from playwright.sync_api import Error

        reply = self._reply(event["resourceType"], event["request"])
        request = {"requestId": event["requestId"]}
        with suppress(Error):  # the script has given the request up, or the tab is closed
            if reply is None:
                self._session.send("Fetch.failRequest", request | {"errorReason": "BlockedByClient"})
            else:
                self._session.send("Fetch.fulfillRequest", request | _as_response(reply))

    def _reply(self, kind: str, asked: dict[str, Any]) -> Reply | None:
        url = resolve(asked["url"])
        if kind == "Document":
            document, self._document = self._document, None
            return self._with_headers(document) if document else Reply(asked["url"], 204)  # the page stays as it is
        if url is None or kind not in _RELAYED:
            return None
        if self.requests >= _MAX_REQUESTS:
            self._note_failure(
                url, f"{url}: it is over the limit of {_MAX_REQUESTS} requests for a load", is_outage=True
            )
            return None
        self.requests += 1
        if kind in _CACHED and url in self._cache.replies:
            return self._cache.replies[url]
        reply = self._fetch(url, asked)
        if reply and kind in _CACHED:
            self._cache.offer(reply)
        return reply

    def _with_headers(self, document: Reply) -> Reply:
        """The page keeps its own encoding, since scripts that name none are read in it too."""
        content_type = f"{document.media_type}; charset={encoding_of(page_of(document))}"
        cookies = [(b"set-cookie", cookie) for cookie in self._client.cookies.for_scripts()]
        return replace(document, headers=((b"content-type", content_type.encode()), *cookies))

    def _fetch(self, url: str, asked: dict[str, Any]) -> Reply | None:
        headers = {name: value for name, value in asked["headers"].items() if not name.lower().startswith(_NOT_SENT)}
        content = b"".join(b64decode(part.get("bytes", "")) for part in asked.get("postDataEntries", ()))
        began = monotonic()
        try:
            reply = self._client.request(Request(url, "script", asked["method"], headers, content or None))
        except CrawlError as error:
            self._note_failure(url, str(error), is_outage=not isinstance(error, NoPageError))
            return None
        finally:
            self.waited += monotonic() - began
        if reply.status in (403, 429) or reply.status >= 500:  # others, such as 404, are how some lists end
            self.failure = f"{url}: the server answered {reply.status}"  # even another host's: it may serve the items
            self._note_failure(url, self.failure, is_outage=reply.status != 403)
        return reply

    def _note_failure(self, url: str, reason: str, *, is_outage: bool) -> None:
        self.troubles.append(reason)
        if site(url) == site(self._client.start):  # and not a counter or an advertisement
            self.failure = reason
            if is_outage:
                self.outage = reason


def _as_response(reply: Reply) -> dict[str, Any]:
    lines = [b"%s: %s" % header for header in reply.headers if header[0] not in _NOT_PASSED_BACK]
    return {
        "responseCode": reply.status,
        "responsePhrase": responses.get(reply.status, "Unknown"),
        "binaryResponseHeaders": b64encode(b"\0".join(lines)).decode(),
        "body": b64encode(reply.body).decode(),
    }
