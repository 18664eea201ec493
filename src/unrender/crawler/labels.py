"""What the words and classes of a list page say: which link turns the page, and what is not part of the list."""

import re
from itertools import islice

from unrender.page.tree import Element, classes, lineage

_NEXT = re.compile(
    r"\W*(?:(?:go to )?(?:the )?next(?: page| results| items| products| posts| entries| \d+(?: \w+)?)?"
    r"|older(?: \w+s)?|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|下一[页頁]|다음"
    r"|(?:次|つぎ)(?:の?(?:ページ|頁|\d+件|結果))?(?:へ|へ進む|を表示|を見る)?)\W*",
    re.IGNORECASE,
)
_ONWARD = re.compile(
    r"\W*(?:more|(?:load|show|see|view) more(?: \w+)?|もっと見る|続きを見る|さらに表示)\W*|[>»›→＞≫▶❯]+", re.IGNORECASE
)
_READ_ON = re.compile(r"\W*(?:(?:read )?more|read on|continue reading|details|続きを読む|詳細|詳しく見る)\W*", re.I)
_NEXT_CLASS = re.compile(r"(?<![a-z])next(?![a-z])|nextpage", re.IGNORECASE)
_PAGE_LABEL = re.compile(r"\W*(?:page\s*|p\.)?(\d{1,6})\s*(?:ページ目?)?\W*", re.IGNORECASE)
_SIDE_NAME = re.compile(
    r"(?<!has[-_])(?<!with[-_])(?<!no[-_])(?<![a-z])(?:side(?:bar|box)?|aside|related|recommend\w*|promo(?:tions?|ted)?"
    r"|featured|popular|ranking|trending|recent\w*|sponsor\w*|pick-?ups?|picks|up-?sells?|cross-?sells?)(?![a-z])",
    re.IGNORECASE,
)
_SIDE_HEADING = re.compile(
    r"related|recommend|promot|featured|popular|trending|recently|sponsor|best.?sell|also (?:like|bought|viewed)|picks"
    r"|(?:may|might) like"
    r"|おすすめ|オススメ|お勧め|ランキング|人気|関連|最近|注目|広告|ピックアップ",
    re.IGNORECASE,
)
_SORT_ORDER = re.compile(r"\b(?:sort(?:ed)?|order(?:ed)? by|first)\b|順|並び|並べ", re.IGNORECASE)
_ADVERT_NAME = re.compile(
    r"(?:^|[-_])(?:sponsor(?:ed)?|promoted|advert(?:isement)?)$|(?:^|^is[-_]|--)(?:ad|pr)$", re.IGNORECASE
)
_ADVERT_BADGE = re.compile(
    r"\W*(?:Sponsored|Promoted|Advertisement|Ad|広告|スポンサー)\W*|[\[【]PR[\]】]", re.IGNORECASE
)
_HEADINGS = "h2, h3, h4, h5, h6, caption, header, [class*=title], [class*=head]"
_LONGEST_HEADING = 60
_ROWS_UNDER_HEADING = 6


def captions(link: Element) -> list[str]:
    """The link's text, and what stands for it where it is an icon."""
    images = [image.attr("alt") for image in link.select("img")]
    texts = [link.text, link.attr("aria-label"), link.attr("title"), *images]
    return [" ".join(text.split()) for text in texts if text and text.strip()]


def is_declared_next(link: Element) -> bool:
    return "next" in (link.attr("rel") or "").lower().split()


def is_called_next(link: Element) -> bool:
    return any(map(_NEXT.fullmatch, captions(link)))


def points_onward(link: Element) -> bool:
    """Whether it has an arrow, "more" or such a class. These may also lead to the last page, or another list."""
    names = " ".join(name for element in lineage(link)[:2] for name in classes(element))
    return bool(_ONWARD.fullmatch(link.text.strip()) or _NEXT_CLASS.search(names))


def says_next(link: Element) -> bool:
    return is_declared_next(link) or is_called_next(link) or bool(_ONWARD.fullmatch(link.text.strip()))


def says_read_on(link: Element) -> bool:
    return bool(_READ_ON.fullmatch(link.text.strip()))


def is_heading(link: Element) -> bool:
    return link.closest("h2, h3, h4") is not None or link.select_one("h2, h3, h4") is not None


def page_label(text: str) -> int | None:
    found = _PAGE_LABEL.fullmatch(text.strip())
    return int(found[1]) if found else None


def in_side_box(element: Element) -> bool:
    return any(map(is_side_box, lineage(element)))


def is_side_box(box: Element) -> bool:
    """Whether a class, an id or a heading marks the element as beside the point. What holds the title is not."""
    heading = _heading_over(box)
    is_marked = (
        box.tag == "aside"
        or _SIDE_NAME.search(" ".join([*classes(box), box.attr("id") or ""]))
        or (_SIDE_HEADING.search(heading) and not _SORT_ORDER.search(heading))
    )
    return bool(is_marked) and box.tag not in ("html", "body", "main") and box.select_one("h1") is None


def _heading_over(box: Element) -> str:
    """The heading right before the element, or before the like rows of which it is one."""
    earlier = (node for node in box.previous_siblings if type(node) is Element)
    for before in islice(earlier, _ROWS_UNDER_HEADING):
        if before.tag == "h1" or before.select_one("h1") is not None:
            break  # the page's title names what the page is for
        if before.matches(_HEADINGS):
            return text if len(text := before.text.strip()) < _LONGEST_HEADING else ""
        if (before.tag, classes(before)[:1]) != (box.tag, classes(box)[:1]):
            break
    return ""


def is_advert(item: Element) -> bool:
    links = item.select("a[href]")  # an item of the list's own may have one paid link among others
    if any(map(_ADVERT_NAME.search, classes(item))) or (links and links == item.select("a[href][rel~=sponsored]")):
        return True
    # A cell or a link that says so is data, and so is a plain "PR".
    badges = item.select(":not(a, a:only-child > *, td, h2, h3, h4)")
    return any(
        _ADVERT_BADGE.fullmatch(badge.text) or (badge.text == "PR" and any(map(_ADVERT_NAME.search, classes(badge))))
        for badge in badges
    )
