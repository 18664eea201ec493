"""What has a like name or a like value as a made-up field, but is something else."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from training.generator.style import Part, Style
from training.names.values import VAGUE_KINDS, class_of, label_of, source_of
from unrender.values.glossary import GlossaryEntry, glossary

_QUALIFIERS = ("shipping", "maximum", "previous", "total", "average", "package", "original", "member")

Place = Literal["frame", "above", "top", "pairs", "prose", "after"]


class Decoy(NamedTuple):
    place: Place
    write: Part


def struck(style: Style) -> str:
    """The markup of a former price, with "{}" for it."""
    old = style.chance.choice(["<del>{}</del>", "<s>{}</s>", "<span class=old-price>{}</span>"])
    return style.markup("<div.price>") + f"{old}</div>"


class Decoys:
    def __init__(self, style: Style, labelled: Callable[[str], str], asked: Collection[str]) -> None:
        """`labelled` gives the site's markup for a label, with "{}" for the value."""
        self.style = style
        self.labelled = labelled
        self.asked = asked

    def of(self, entry: GlossaryEntry, *, is_labelled: bool) -> Decoy:
        chance = self.style.chance
        near = [glossary()[word] for word in entry.near if word in glossary() and word not in self.asked]
        near = [each for each in near if each.kind not in VAGUE_KINDS and (each.kind != entry.kind or is_labelled)]
        if near and self.style.maybe(0.25):
            return self._pair(chance.choice(near)._replace(near=()))
        if entry.word == "price" and "listprice" not in self.asked and self.style.maybe(0.5):
            return self._struck(entry)
        return chance.choice([*[self._qualified, self._of_same_kind, self._cards] * 2, self._fixture])(entry)

    def _pair(self, entry: GlossaryEntry, qualifier: str = "") -> Decoy:
        markup, value = self.labelled(qualifier + label_of(entry, self.style)), source_of(entry, self.style)
        return Decoy("pairs", lambda: markup.format(value()))

    def _qualified(self, entry: GlossaryEntry) -> Decoy:
        qualifier = glossary()[self.style.chance.choice(_QUALIFIERS)]
        return self._pair(entry, label_of(qualifier, self.style) + self.style.words.space)

    def _of_same_kind(self, entry: GlossaryEntry) -> Decoy:
        """Such as a deadline, for the day of posting."""
        alike = [each for text, each in glossary().items() if text == each.word and each.kind == entry.kind]
        unrelated = [each for each in alike if each.word not in (*self.asked, *entry.near)]
        return self._pair(self.style.chance.choice(unrelated)._replace(near=())) if unrelated else self._cards(entry)

    def _struck(self, entry: GlossaryEntry) -> Decoy:
        markup, value = struck(self.style), source_of(entry, self.style)
        return Decoy("top", lambda: markup.format(value()))

    def _fixture(self, entry: GlossaryEntry) -> Decoy:
        style, name = self.style, class_of(entry, self.style)
        markup = style.chance.choice([f"<div class={name}>{{}}</div>", f'<meta name={name} content="{{}}">'])
        written = markup.format(
            style.chance.choice([source_of(entry, style)(), label_of(entry, style), style.site_name])
        )
        return Decoy(style.chance.choice(["frame", "after"]), lambda: written)

    def _cards(self, entry: GlossaryEntry) -> Decoy:
        """Other items, or readers' comments."""
        style, chance, words = self.style, self.style.chance, self.style.words
        classed = [f"<p class={class_of(entry, style)}>{{}}</p>"] * 2 * (style.naming == "plain")
        markup = chance.choice([*classed, f"<p>{label_of(entry, style)}: {{}}</p>", "<span>{}</span>"])
        name, phrase = chance.choice([("related", "others"), ("comments", "reviews"), ("more", "section")])
        around = style.markup(f"<div.{name}><h2>{words.phrase(phrase)}</h2><ul>{{}}</ul></div>")
        value = source_of(entry, style)

        def card() -> str:
            text = f"<p>{words.sentence()}</p>" if name == "comments" else style.link(words.title())
            return f"<li>{text} {markup.format(value())}</li>"

        return Decoy("after", lambda: around.format("".join(card() for _ in range(chance.randint(2, 5)))))
