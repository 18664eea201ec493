"""The ways in which an address gives no page. A crawl goes on differently after each."""

from unrender.errors import CrawlError


class UnavailableError(CrawlError):
    """The server gave no usable answer, even when asked again."""


class UnwelcomeError(CrawlError):
    """The site asks for no requests for now."""


class RefusedError(CrawlError):
    """The site keeps the page from us: it wants a login, answers 401 or 403, or gives only a shell for scripts."""


class NoPageError(CrawlError):
    """Nothing is wrong, but the address gives no page: it is forbidden, off the site or not HTML."""


class MissingError(NoPageError):
    """The server knows no such page."""
