"""Made-up values and markup."""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase
from typing import TypeVar

_SYLLABLES = """ba ren to mi ka lo ver sun dal pi nor qua thel wy gor ash elm fen hol ic ud ox""".split()  # noqa: SIM905
_KANJI = "山川田中森林海空花鳥風月雪光東西南北本町村橋石竹松梅星野原谷島"
_KANA = "アカサタナハマヤラワイキシチニミリウクスツヌムルエケセテネ"
_MONTHS = """January February March April May June July August September October November December""".split()  # noqa: SIM905
_LABELS = """Maker Origin Weight Colour Size Material Author Year Room Grade Owner Length Status Region
    Format Level Series Contact Venue Edition Capacity Finish Supplier Season""".split()  # noqa: SIM905
_JAPANESE_LABELS = """製造元 産地 重さ 色 寸法 素材 著者 発行年 教室 等級 所有者 全長 状態
    地域 形式 難易度 連絡先 会場 定員 仕上げ""".split()  # noqa: SIM905
_CLASSES = """item box main info meta detail entry lead note cost byline sub title txt value data cell
    part unit block summary spec prop line head body wrap inner col""".split()  # noqa: SIM905

T = TypeVar("T")
Maker = Callable[[], str]


class Words:
    """Draws the texts and names of one made-up site."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.japanese = random.random() < 0.25
        self.classed = random.random() < 0.6
        self._labels = random.sample(_JAPANESE_LABELS if self.japanese else _LABELS, 20)
        self._classes = random.sample(_CLASSES, len(_CLASSES))
        self._used = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.random.choice(choices)

    def label(self) -> str:
        return self._labels.pop() if self._labels else self.word().title()

    def style(self) -> str:
        """A class that the site has not used yet."""
        self._used += 1
        if self._classes:
            return self._classes.pop()
        return f"{self.pick(*_CLASSES)}-{ascii_lowercase[self._used % len(ascii_lowercase)]}"

    def element(self, *tags: str, classed: float | None = None) -> Callable[[str], str]:
        """Wraps texts in one kind of element. A blank gets none."""
        tag = self.pick(*tags)
        has_class = self.classed and self.chance(0.8) if classed is None else self.chance(classed)
        attribute = f' class="{self.style()}"' if has_class else ""
        return lambda text: f"<{tag}{attribute}>{text}</{tag}>" if text else ""

    def word(self) -> str:
        if self.japanese:
            return "".join(self.random.choices(self.pick(_KANJI, _KANJI, _KANA), k=self.random.randint(2, 4)))
        return "".join(self.random.choices(_SYLLABLES, k=self.random.randint(1, 3)))

    def name(self) -> str:
        if self.japanese:
            return self.pick("", " ").join([self.word(), self.word()])
        return f"{self.word()} {self.word()}".title()

    def title(self) -> str:
        return ("の" if self.japanese else " ").join(self.word() for _ in range(self.random.randint(1, 4))).capitalize()

    def sentence(self) -> str:
        words = [self.word() for _ in range(self.random.randint(2, 12))]
        return "を".join(words) + "です。" if self.japanese else " ".join(words).capitalize() + "."

    def number(self) -> str:
        return f"{int(10 ** self.random.uniform(0, 3.5)):,}"

    def price(self) -> str:
        return f"{self.number()}円" if self.japanese else f"${self.number()}"

    def date(self) -> str:
        year, month, day = self.random.randint(1950, 2030), self.random.randint(1, 12), self.random.randint(1, 28)
        return f"{year}年{month}月{day}日" if self.japanese else f"{day} {_MONTHS[month - 1]} {year}"

    def code(self) -> str:
        return f"{self.pick(*'ABKXZ')}{self.pick(*'CDMQ')}-{self.random.randint(1, 9999)}"

    def odd(self) -> str:
        """Words and marks of any script."""
        marks = ["50%", "R&amp;D", "it's", "[x]", "a|b", "C++", "東京", "№", '"so"', "$5", self.word(), self.word()]
        return " ".join([*self.random.sample(marks, self.random.randint(1, 3)), str(self.random.randint(1000, 9999))])

    def maker(self) -> Maker:
        """Draws values of one kind."""
        unit, few = self.pick(" kg", " cm", "m", " min"), [self.word() for _ in range(self.random.randint(2, 5))]
        return self.pick(
            *(self.word, self.name, self.name, self.title, self.number, self.price, self.date, self.code, self.odd),
            lambda: self.number() + unit,
            lambda: str(self.random.randint(1900, 2030)),
            lambda: self.pick(*few),
        )

    def several(self, maker: Maker, least: int = 1, most: int = 5) -> list[str]:
        return list(dict.fromkeys(maker() for _ in range(self.random.randint(least, most))))

    def page(self) -> Callable[[str, str], str]:
        """Puts a head and a body in the site's frame."""
        menu = " ".join(f'<a href="/{number}">{self.title()}</a>' for number in range(self.random.randint(1, 4)))
        top, bottom = self.element("nav", "div", "header")(menu), self.element("footer", "div")(self.sentence())
        around = self.pick(str, self.element("main", "div", "article"))
        name = self.title()
        return lambda head, body: (
            f"<html><head>{head or f'<title>{name}</title>'}</head><body>{top}{around(body)}{bottom}</body></html>"
        )
