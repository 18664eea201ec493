"""Turn a site's template-generated pages into records, from one worked example or none."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from unrender.errors import (
    AmbiguityWarning,
    CrawlWarning,
    DataWarning,
    MisfitWarning,
    SkippedPageWarning,
    UnrenderError,
)

if TYPE_CHECKING:
    from unrender.api import Template, cluster, collect, crawl, discover, learn, load, query, similar, typed
    from unrender.page import Page

__all__ = [
    "AmbiguityWarning",
    "CrawlWarning",
    "DataWarning",
    "MisfitWarning",
    "Page",
    "SkippedPageWarning",
    "Template",
    "UnrenderError",
    "cluster",
    "collect",
    "crawl",
    "discover",
    "learn",
    "load",
    "query",
    "similar",
    "typed",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `unrender --help` starts at once.
    if name in __all__:
        return getattr(import_module("unrender.api"), name)
    raise AttributeError(f"module 'unrender' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
