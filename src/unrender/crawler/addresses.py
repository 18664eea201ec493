"""What can be told from an address alone: its site, whether two name one page, its shape, and traps."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import SplitResult, parse_qsl, urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from unrender.crawler.query_encoding import in_encoding

PORTS = {"http": 80, "https": 443}
_MAX_LENGTH = 2000
_MOST_REPEATS = 2  # of a folder's name in one path
# Parameters that servers and trackers add, and that never name a page. Others, such as "session_id", may do so.
_VISITOR = re.compile(
    r"[;?&](?:phpsessid|jsessionid|aspsessionid\w*|cfid|cftoken|oscsid|zenid|utm_\w+|fbclid|gclid|msclkid)=[^;?&/]*"
    r"|/\(S\(\w+\)\)",
    re.IGNORECASE,
)
_INDEX = re.compile(r"/index\.(?:html?|php)$")
_HOME = re.compile(r"/(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?/)?")
_NOT_HTML = re.compile(
    r"\.(?:7z|avi|avif|bmp|bz2|css|csv|deb|dmg|docx?|epub|exe|gif|gz|ico|iso|jpe?g|json|lzh|mov|mp[34]|msi|ogg|pdf|png"
    r"|pptx?|rar|rpm|rss|svg|tar|tgz|tiff?|txt|wav|web[mp]|woff2?|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_ACTION = re.compile(
    r"(?:^|[/=?&])((?:log|sign)[-_]?(?:out|off)|add[-_]?to[-_]?(?:cart|basket)|delete|remove|unsubscribe)"
    r"(?:$|[/=?&]|\.(?:php|aspx?|jsp|do|cgi))",
    re.IGNORECASE,
)
DIGITS = re.compile(r"\d+")


def resolve(link: str, base: str = "", encoding: str = "UTF-8") -> str | None:
    """A link as the absolute HTTP address to ask for, with no fragment or password; None if it is not one."""
    try:
        joined = _join(base, link.strip())
        parts = urlsplit(safe_url_string(joined._replace(query=in_encoding(joined.query, encoding)).geturl()))
        if parts.scheme not in PORTS or not parts.hostname:
            return None
        host = parts.netloc.rpartition("@")[2].lower()
        if parts.port == PORTS[parts.scheme]:
            host = host.rpartition(":")[0]
    except ValueError:
        return None
    return SplitResult(parts.scheme, host, _without_dots(parts.path), parts.query, "").geturl()


def _join(base: str, link: str) -> SplitResult:
    """As `urljoin`, but a "//" in a path stays: to a server, that is another path."""
    joined, given = urlsplit(urljoin(base, link)), urlsplit(link)
    if given.netloc or not given.path or given.path.startswith("/"):
        return joined
    folder = urlsplit(base).path.rpartition("/")[0]
    return joined._replace(path=f"{folder}/{given.path}")


def _without_dots(path: str) -> str:
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if path.endswith(("/.", "/..")):
        kept.append("")
    return "/" + "/".join(kept)


def site(url: str) -> str:
    """The host of a resolved address without "www.", with its port unless that is the usual one."""
    return urlsplit(url).netloc.removeprefix("www.")


def host_and_port(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or PORTS[parts.scheme]


def within_site(url: str) -> str:
    """The path and the query of a resolved address."""
    return "/" + url.split("/", 3)[3]


def identity(url: str) -> str:
    """A key that all addresses of one page share, whatever their scheme, session id or order of parameters."""
    parts = urlsplit(url)
    path = _INDEX.sub("/", _VISITOR.sub("", parts.path))
    query = _VISITOR.sub("", f"&{parts.query}").removeprefix("&")
    return canonicalize_url(f"http://{site(url)}{path}?{query}")


def shape(url: str) -> tuple[str, ...]:
    """The folders of an address, its last part and the names of its parameters, with every number as "9"."""
    parts = urlsplit(identity(url))
    names = sorted({name for name, _ in parse_qsl(parts.query, keep_blank_values=True)})
    return (*DIGITS.sub("9", parts.path).strip("/").split("/"), "&".join(names))


@lru_cache(maxsize=4096)  # a page's lists ask for each of its links many times
def section(url: str) -> tuple[str, int, str]:
    """A coarser shape, in which names differ freely: the first folder, the number of folders, and the parameters."""
    *folders, _, parameters = shape(url)
    return folders[0] if folders else "", len(folders), parameters


def is_home(url: str) -> bool:
    """Whether the address is the site's root, or that of a language, as /ja/ is."""
    return bool(_HOME.fullmatch(within_site(identity(url))))


def may_be_page(url: str) -> bool:
    """False for files that are not HTML, and for paths that grow without end."""
    path = urlsplit(url).path
    folders = Counter(folder for folder in path.split("/") if folder and not folder.isdecimal())
    return not (len(url) > _MAX_LENGTH or _NOT_HTML.search(path) or max(folders.values(), default=0) > _MOST_REPEATS)


def action_of(url: str) -> str:
    """The word, such as "logout" or "delete", by which asking for an address may change something."""
    found = _ACTION.search(within_site(url))
    return found[1] if found else ""
