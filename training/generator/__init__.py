"""Made-up sites with known pairs and records, in markup that the corpus lacks. They are labelled by construction."""

from random import Random

from training.generator.details import detail_site, plain_site
from training.generator.listings import cards_site, list_site
from training.generator.style import Site


def made_up(kind: str, seed: int) -> Site:
    """A "detail", a "plain", a "list" or a "cards" site. It has what a site of the corpus has."""
    make = {"detail": detail_site, "plain": plain_site, "list": list_site, "cards": cards_site}[kind]
    return make(f"made-{kind}{seed}", Random(f"{kind}{seed}"))


def is_made_up(name: str) -> bool:
    return name.startswith("made-")
