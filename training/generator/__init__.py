"""Made-up sites with known pairs and records, in markup that the corpus lacks. They are labelled by construction."""

from random import Random

from training.generator.articles import article_site
from training.generator.details import detail_site, plain_site
from training.generator.listings import cards_site, list_site
from training.generator.style import Site

_KINDS = {"detail": detail_site, "plain": plain_site, "article": article_site, "list": list_site, "cards": cards_site}


def made_up(kind: str, seed: int) -> Site:
    """A site of one of the kinds. It has what a site of the corpus has."""
    return _KINDS[kind](f"made-{kind}{seed}", Random(f"{kind}{seed}"))


def is_made_up(name: str) -> bool:
    return name.startswith("made-")
