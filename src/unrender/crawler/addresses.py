"""What can be told from an address alone: its site, whether two name one page, its shape, and traps."""

import re
from collections import Counter
from urllib.parse import SplitResult, parse_qsl, urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

_PORTS = {"http": 80, "https": 443}
_MAX_LENGTH = 2000
# Parameters that name the visitor, not the page. "sid" and "s" count only with a long token: they also number things.
_VISITOR = re.compile(
    r"[;?&](?:(?:\w*sess(?:ion)?[-_]?id\w*|cfid|cftoken|oscsid|zenid|utm_\w+|fbclid|gclid|msclkid)=[^;?&/]*"
    r"|(?:s|sid|sess|session)=[\w-]{16,}(?![^;?&]))|/\(S\(\w+\)\)",
    re.IGNORECASE,
)
_INDEX = re.compile(r"/index\.(?:html?|php)$")
_NOT_HTML = re.compile(
    r"\.(?:7z|avi|avif|bmp|bz2|css|csv|deb|dmg|docx?|epub|exe|gif|gz|ico|iso|jpe?g|json|lzh|mov|mp[34]|msi|ogg|pdf|png"
    r"|pptx?|rar|rpm|rss|svg|tar|tgz|tiff?|txt|wav|web[mp]|woff2?|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_ACTION = re.compile(
    r"(?:^|[/=?&])(?:(?:log|sign)[-_]?(?:out|off)|add[-_]?to[-_]?(?:cart|basket)|delete|remove|unsubscribe)"
    r"(?:$|[/=?&]|\.(?:php|aspx?|jsp|do|cgi))",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")


def resolve(link: str, base: str = "", encoding: str = "utf-8") -> str | None:
    """A link as the absolute HTTP address to ask for, with no fragment or password; None if it is not one."""
    try:
        parts = urlsplit(safe_url_string(urljoin(base, link.strip()), encoding))
        if parts.scheme not in _PORTS or not parts.hostname:
            return None
        host = parts.netloc.rpartition("@")[2].lower()
        if parts.port == _PORTS[parts.scheme]:
            host = host.rpartition(":")[0]
        path = urlsplit(urljoin(f"http://host{parts.path}", "./")).path + parts.path.rpartition("/")[2]
    except ValueError:
        return None
    return SplitResult(parts.scheme, host, path, parts.query, "").geturl()


def site(url: str) -> str:
    """The host of a resolved address without "www.", with its port unless that is the usual one."""
    return urlsplit(url).netloc.removeprefix("www.")


def identity(url: str) -> str:
    """The same for all addresses of one page, whatever their scheme, session id or order of parameters."""
    parts = urlsplit(url)
    path = _INDEX.sub("/", _VISITOR.sub("", parts.path))
    query = _VISITOR.sub("", f"&{parts.query}").removeprefix("&")
    return canonicalize_url(f"http://{site(url)}{path}?{query}")


def shape(url: str) -> tuple[str, ...]:
    """The folders of an address, its last part and the names of its parameters, with every number as "9"."""
    parts = urlsplit(identity(url))
    names = sorted({name for name, _ in parse_qsl(parts.query, keep_blank_values=True)})
    return (*_DIGITS.sub("9", parts.path).strip("/").split("/"), "&".join(names))


def worth_following(url: str) -> bool:
    """False for files that are not HTML, links that act (log out, delete) and paths that grow without end."""
    parts = urlsplit(url)
    folders = Counter(folder for folder in parts.path.split("/") if folder and not folder.isdecimal())
    return not (
        len(url) > _MAX_LENGTH
        or _NOT_HTML.search(parts.path)
        or _ACTION.search(f"{parts.path}?{parts.query}")
        or max(folders.values(), default=0) > 2
    )
