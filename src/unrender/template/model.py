"""The parts of a template. They are plain data, and the template file is their JSON."""

from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct

RESERVED = frozenset({"_page", "_fits"})
"""The names under which a run adds to records."""

CHOSEN_OPTION = (
    'option[selected]:not([value=""], [disabled]), :scope > option:first-child'
    ':not([value=""], [disabled], [multiple] > *, :has(~ [selected], ~ * > [selected]))'
)
"""CSS from a select. With none marked, a browser shows the first. One with no value only asks for a choice."""

Record: TypeAlias = dict[str, "Entry"]
Entry: TypeAlias = "str | list[str] | Record | list[Record] | None"
Reading: TypeAlias = Literal["text", "own", "tail", "section", "unglossed", "icons", "leading", "prose"]
Extent: TypeAlias = Literal["first", "next", "tail", "line", "paragraph", "section", "rows", "previous", "below"]
"""How far a label's value reaches. `wording.EXTENTS` says each in words."""


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    pass


class Step(Part, frozen=True):
    """One move from elements to elements. Its parts apply in the order in which they stand."""

    css: str = ""
    """Go to the matches below."""
    label: str = ""
    """Keep those whose text is this."""
    opening: str = ""
    """Keep those whose first piece of text is this."""
    name: str = ""
    """Keep those in whose own text this name stands, as in "Size: M"."""
    exact: bool = False
    """The label, opening or name must be there to the letter: the site has another that is nearly the same."""
    under: tuple[str, str] | None = None
    """Keep those for which the last earlier match of this CSS is this heading."""
    extent: Extent | None = None
    """Go from each label to its value. One of several nodes is copied into an element of its own."""
    xpath: str = ""
    """Go on by a relative path."""
    column: tuple[str, ...] | int = ()
    """Go to the cell of this table row, or to the cells of this table, under these headers or in column 1, 2, ..."""
    above: str = ""
    """Go to the nearest match earlier on the page, such as the heading of a group of records."""
    index: int | None = None
    """Keep the one at this place; negative counts from the end."""

    @property
    def wording(self) -> str:
        """The text that it looks for, if any."""
        return self.label or self.opening or self.name


Locator: TypeAlias = tuple[Step, ...]


def as_css(locator: Locator) -> str:
    """The locator as CSS, if it is no more than that."""
    return locator[0].css if locator and locator == (Step(locator[0].css),) else ""


class Conversion(Part, frozen=True):
    """The spelling in which a value is given, where that is not the page's."""

    to: Literal["date", "month", "time", "number", "cents"]
    """An ISO date, month, or date and time; a plain number; the text with a decimal mark before its raised cents."""
    day_first: bool = False
    """05/03/2024 is in March."""
    mark: Literal[".", ","] = "."
    """The decimal mark."""
    unit: str = ""
    """A number counts this unit, such as "min"."""
    cents: bool = False
    """A number may have raised cents."""
    bare: bool = False
    """A text with cents loses its currency sign."""


class Cut(Part, frozen=True):
    """How a value is taken out of a text. Its parts apply in the order in which they stand."""

    line: int | None = None
    unbroken: bool = False
    """Read all lines as one."""
    starts: str = ""
    """Take the line that starts with this text, and drop it."""
    after: str = ""
    """Start after this text, which must be there, and stay on its line."""
    before: str = ""
    """End before this text, which must be there, and stay on its line."""
    until: str = ""
    """End before this text, if it is there."""
    trim: str = ""
    """End before the last occurrence of this text, if it is there."""
    split: str = ""
    """Part at this separator: into a list, or for `item`."""
    item: int | None = None
    through: int | None = None
    """Take the parts from `item` through this one, with the separators between them."""
    shape: str = ""
    """Take the first stretch of this shape: 9 stands for a number, a for letters, all else for itself."""
    last: bool = False
    """Take the last stretch of the shape, not the first."""
    signed: bool = False
    """A number keeps its minus sign, also one that stands before a currency sign."""
    scaled: bool = False
    """A number keeps its scale, as in 2万 or 1.2K."""
    words: tuple[str, ...] = ()
    """Take whichever of these stands first."""
    convert: Conversion | None = None

    @property
    def takes_a_part(self) -> bool:
        """Whether it does more than convert."""
        return self != Cut(convert=self.convert)


class Rule(Part, frozen=True, dict=True):
    """One way to a value: where it stands, which text is read there, and how it is cut."""

    find: Locator = ()
    read: Reading = "text"
    """The element's text, its own pieces, the rest of its line, all up to its next twin, or its text less glosses.

    "icons" is its text or, if it has none, the captions of its icons. "leading" is what precedes its first inner text.
    "prose" is its text less the blocks that are links.
    """
    omit: str = ""
    """CSS for the parts of the element that are not read."""
    skip: tuple[str, ...] = ()
    """Lines that start with one of these are not read."""
    to_pay: bool = False
    """A struck price gives way to the one beside it."""
    attribute: str = ""
    image: Literal["", "real", "largest"] = ""
    """In place of the attribute, the address that a lazy image will load; or the largest image of a `srcset`."""
    json: tuple[str, ...] = ()
    """Keys into the data in the element or its attribute, as `page.data` follows them."""
    markup: bool = False
    """The data is HTML, of which the text is read."""
    joined: bool = False
    """The texts of all the elements found are one value."""
    breaks: Literal["", "\n", "\n\n"] = ""
    """What stands between the value's paragraphs, if not a space."""
    cut: Cut | None = None
    confidence: float = 1.0

    @cached_property
    def selector(self) -> str:
        return "" if self.joined else as_css(self.find)

    @cached_property
    def is_direct(self) -> bool:
        """Whether each step only goes to the matches of some CSS, or only to a column."""
        return not self.joined and all(step in (Step(step.css), Step(column=step.column)) for step in self.find)

    @cached_property
    def is_plain(self) -> bool:
        is_changed = self.cut or self.omit or self.skip or self.breaks
        return self.read == "text" and not (is_changed or self.attribute or self.json)

    @cached_property
    def is_attribute(self) -> bool:
        """Whether its value is an attribute's, uncut."""
        return bool(self.attribute) and not (self.json or self.cut or self.breaks)


class Clue(Part, frozen=True):
    """What the cascade knows of a value from the example."""

    heading: str = ""
    distance: int = 0
    """In blocks, from the heading; 0 is the heading's own block."""
    path: str = ""
    terms: tuple[str, ...] = ()
    cut: Cut | None = None


class Profile(Part, frozen=True):
    """What a field's values were like at learning."""

    fill: float = 1.0
    shapes: tuple[str, ...] = ()
    """The usual shapes, if there are such."""
    samples: tuple[tuple[str, ...], ...] = ()
    """Its texts on the first few pages; one that was shortened ends with the item "…"."""


class Value(Part, frozen=True, tag="value", tag_field="kind"):
    """A text or, with `many`, a list of texts. The first rule that yields anything gives it."""

    rules: tuple[Rule, ...] = ()
    many: bool = False
    gather: bool = False
    """Every rule adds to the list."""
    distinct: bool = False
    """An item that stands twice is listed once."""
    captions: bool = False
    """Texts that end in a colon are items too, not captions among them."""
    backups: tuple[Rule, ...] = ()
    """Rules that rest on other markup, or on none, for pages whose markup has changed."""
    clue: Clue | None = None
    profile: Profile | None = None


class Group(Part, frozen=True, tag="group", tag_field="kind"):
    """A nested dict."""

    fields: "dict[str, Field]"


Parting: TypeAlias = Literal["", "runs", "lines", "paragraphs", "columns"]


class Units(Part, frozen=True):
    """Where records stand: each element found is one, or, with `part`, holds several."""

    find: Locator
    part: Parting = ""
    """Runs of children that each begin at a match of `start`; lines; lines up to a blank one; table columns."""
    start: str = ""
    skip: tuple[str, ...] = ()
    """Texts of units that are no records, such as a header row."""
    omit: str = ""
    """CSS for the parts of a unit that are none of its own, such as the replies within a comment."""
    json: tuple[str, ...] = ()
    """The units are what stands at these keys in the data of the elements found, or of their `attribute`."""
    attribute: str = ""
    needs: str = ""
    """CSS for an element with text that each record holds. Units that lack it are headers, footers or the like."""


class Records(Part, frozen=True, tag="records", tag_field="kind"):
    """A list of dicts. The fields' rules start from each unit. The first `units` that yields any is used."""

    units: tuple[Units, ...]
    fields: "dict[str, Field]"
    least: int = 1
    """A unit that fills fewer fields is no record."""
    backups: tuple[Units, ...] = ()
    """Units that rest on no class or id, for pages whose markup has changed."""
    fill: float | None = None
    """The share of the pages that had records at learning."""
    side: bool = False
    """The page is about something else. In a table the list is one cell, not a row for each record."""


Field: TypeAlias = Value | Group | Records


class Pairs(Part, frozen=True):
    """A region of names and values."""

    names: str
    """CSS for the names."""
    form: Literal["label", "opening", "header", "names", "texts", "lines"] = "label"
    """A name is an element's text, its first piece of text, or the cell above the value.

    Or it is each marked name in the element's own text, each of its own texts, or the "name:" of each of its lines.
    """
    value: Rule = Rule()
    """From a label or an opening's element to the value."""
    endings: str = ""
    """A name ends in one of these characters, such as a colon."""
    sections: str = ""
    """CSS for the headings under which the names nest."""


class Open(Part, frozen=True):
    """The open rule: a name that is first seen at extraction comes out too."""

    pairs: tuple[Pairs, ...]
    known: tuple[str, ...] = ()
    """Names that it leaves alone, so that a renamed or dropped field does not come back."""


class Fit(Part, frozen=True):
    """How a page of the series is recognised."""

    marks: tuple[Step, ...] = ()
    """Markup that every page had around the fields."""
    words: tuple[str, ...] = ()
    """Fixed texts around the fields: they outlive a redesign."""
    pages: int = 1
    """How many pages the template was learned on."""
    names: str = ""
    """Digests of the classes and ids near the fields. Any other there shows that the markup has changed."""


class Model(Part, frozen=True, kw_only=True, dict=True):
    method: Literal["rules", "cascade"] = "rules"
    fields: dict[str, Field]
    open: Open | None = None
    fit: Fit = Fit()
    boilerplate: str = ""
    """For the cascade: digests of the blocks that stood on every page."""
    skeleton: str = ""
    """The example XML, emptied."""
    encoding: str = ""
    """That of the pages, where they do not declare it rightly."""
    unfold: str = ""
    """CSS for the elements whose comments and templates count as markup."""
    stop: str = ""
    """The start of a tag before which most pages have all their values. It saves time, and changes no record."""

    @cached_property
    def expected(self) -> list[str]:
        """The values that every page had at learning."""
        return [name for name, f in self.fields.items() if isinstance(f, Value) and f.profile and f.profile.fill == 1]
