"""The labelled sites, and the folds in which whole sites are left out.

The corpus and its referee are not part of this repository. They are looked for in `../shared`, or where the
environment variable UNRENDER_SHARED says.
"""

import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

SHARED = Path(os.environ.get("UNRENDER_SHARED", Path(__file__).resolve().parents[2] / "shared"))
FOLDS = 5

_KINDS = {"anime", "auto", "blog", "book", "camera", "cars", "forum", "gov", "job", "jobs", "movie", "music"}
_KINDS |= {"nbaplayer", "news", "recipe", "restaurant", "shop", "talks", "university", "wiki"}


def referee(module: str = "score") -> ModuleType:
    if (folder := str(SHARED / "referee")) not in sys.path:
        sys.path.append(folder)
    return import_module(module)


@cache
def corpus() -> dict[str, Any]:
    """The open sites by name, each with `about`, `pages`, `truth` and `pairs`."""
    return {site.name: site for site in referee("corpus").sites(SHARED / "corpus")}


def origin(name: str) -> str:
    """What sites of one publisher share: "web-shop-acme" and "ja-acme-list" are both "acme"."""
    words = name.split("-")[1:]
    publisher = words[1] if words[0] in _KINDS and words[1:] else words[0]
    return next((stem for stem in ("amazon", "uefa") if publisher.startswith(stem)), publisher)


def folds(names: Iterable[str]) -> dict[str, int]:
    """The fold of each site. Those of one origin stay together."""
    names = list(names)
    origins = sorted(set(map(origin, names)))
    return {name: origins.index(origin(name)) % FOLDS for name in names}
