"""Word lists. They are evidence for the judges and give names to values, but rule no candidate in or out."""

import re
from collections.abc import Iterable
from functools import lru_cache

from unrender.page.view import Box

_GENERATED = re.compile(r"\d{3}|\d[a-zA-Z]+\d|[a-z][A-Z]{2}|[A-Z][a-z]?[A-Z]|^(?:css|sc|jsx|svelte)-|^_\d")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()))


MARKUP_WORDS = {
    "navigation": _any_of(r"\w*nav(i|bar|igation)? nav\w* \w*menu\w* \w*crumbs? pager pagination tabs? toc toolbar"),
    "frame": _any_of(r"\w*footer foot masthead topbar copyright login signin account cart basket search cookies?"),
    "side": _any_of(r"side\w* aside widget rail sub"),
    "others": _any_of(r"related recommend\w* similar\w* ranking popular carousel slider recent latest ads? promo\w*"),
    "readers": _any_of(r"comments? reviews? share sharing social vote forum discussions?"),
    "overlay": _any_of(r"modal popup popover tooltip dialog dropdown hidden hide invisible sr offscreen btn button"),
    "facts": _any_of(r"\w*info\w* \w*details? specs? specifications? facts? attr\w* props? propert\w* profile meta\w*"),
    "content": _any_of(r"main\w* contents? article entry product post body"),
    "list": _any_of(r"\w*list\w* \w*results? items? cards? rows? grid entries posts? products"),
    "label": _any_of(r"\w*label\w* lbl key name term head(er|ing)? title ttl caption"),
    "value": _any_of(r"value val data"),
}
"""The words of classes and ids, by what they suggest. Each pattern is matched against a whole word."""

_ENGLISH_ATTRIBUTES = """
    access address age agent album alias altitude amenities amount area artist attendance audience author
    availability award bathroom battery bedroom birth birthday birthplace born brand breed budget business calories
    capacity capital cast category certification channel city class classification coach code collection college
    colo?u?r company compatibility composer condition contact cost country county course creator credit crew cuisine
    currency date day deadline degree department depth designer developer diameter difficulty dimension director
    distance distributor district division duration edition editor education e-?mail employee employer end engine
    episode established experience family fax feature fee finish floor format founded founder frequency fuel gender
    genre grade group headquarters height homepage hour id identifier income industry ingredient instructor isbn
    issue item keyword kind label language latitude league length level licen[cs]e limit location longitude
    maintainer maker manager manufacturer material member memory method mileage mode model name nationality network
    no\\. number occupation operator organi[sz]ation organi[sz]er origin owner page parking payment performer period
    phone place platform population position postcode power president price producer production province published
    publisher quantity range rank rate rating reference region release released rent requirement resolution revenue
    role room runtime salary scale schedule school score season sector series serving sex size skill sku source
    speaker species speed starring start state status storage studio style subject system tag team tel telephone
    temperature term theme time title total translator transmission type unit updated url value venue version
    voltage volume warranty website weight width writer year yield zone
"""
_JAPANESE_ATTRIBUTES = """
    住所 所在 電話 番号 名 名称 日 日時 日程 時間 期間 期限 年 年月 年度 価 価格 金 額 費 料 給 給与 者
    人 員 主 元 先 社 出版 発売 発行 種 種類 種別 区分 分類 分野 形式 形態 方式 方法 型 サイズ 寸法 量
    重さ 高さ 長さ 幅 面積 距離 材 材質 色 数 率 度 地 地域 場 場所 所 室 対象 定休 営業 交通 アクセス 駅
    備考 資格 条件 構造 設備 間取り? ジャンル カテゴリー? メーカー ブランド コード タイプ タイトル シリーズ
    レーベル エリア ホームページ 状態 状況 担当 単位 言語 語 国 国籍 性別 年齢 身長 体重 出身 所属 監督 出演
    原作 制作 製作 作曲 作詞 内容 資料 待遇 休暇 保険 階 級 期
"""
_ATTRIBUTES = (
    rf"\b(?:{'|'.join(_ENGLISH_ATTRIBUTES.split())})(?:s|\(s\))?(?![a-z])|{'|'.join(_JAPANESE_ATTRIBUTES.split())}"
)

ATTRIBUTE = re.compile(_ATTRIBUTES)
"""Found in the names of things' attributes, in lower case."""
ATTRIBUTE_NAME = re.compile(rf"(?:{_ATTRIBUTES})(?: ?[(（].*)?$|\wed (?:by|in|on|from)$")
"""Found at the end of such a name, where its head is."""
SMALL_WORD = re.compile(
    r"^(?:by|from|in|on|at|of|and|or|for|to|with)$| (?:an?|the|and|or|is|are|for|with)$|[のはがをにでと]$"
)
"""Found where a text breaks off in the middle of a sentence."""

ELLIPSES = ("...", "…")
"""A text that ends in one has been shortened."""

ACTION = _any_of(
    r"""\b(add|buy|click|browse|download|enter|find|follow|go|jump|log|more|print|read|search|see|select|send|share)\b
    \b(show|sign|sort|subscribe|try|view|write|my|your?|our|we|us|this|next|previous|back|help|home|note|tip)\b
    ログイン 登録$ 検索 一覧 もっと 見る する$ こちら ください 戻る 次へ 前へ 並び 絞り シェア 印刷 注意 ※ ます です"""
)
"""Found in what speaks to the reader, in lower case."""

OTHER_ITEMS = _any_of(
    r"""related similar sponsor advert \balso\b recommend recent popular ranking comment review customers \bnews\b
    \btop\b forum discussion latest featured trending nearby \bother\b \bpolls?\b
    関連 おすすめ オススメ ランキング 人気 新着 最近 レビュー 口コミ コメント この商品を お知らせ"""
)
"""Found in headings over things that are not the page's subject, in lower case."""


def is_generated(markup_name: str) -> bool:
    """Whether a class or id looks as if a machine had made it up."""
    return bool(_GENERATED.search(markup_name))


def words_in(markup_name: str) -> list[str]:
    """The words of a class or id: "mainNav_2" has "main" and "nav"."""
    return [word.lower() for word in _WORD.findall(markup_name)]


@lru_cache(maxsize=2**14)
def suggestions_of(markup_name: str) -> frozenset[str]:
    """The keys of `MARKUP_WORDS` that the words of some classes or an id fall under."""
    words = words_in(markup_name)
    return frozenset(kind for kind, pattern in MARKUP_WORDS.items() if any(map(pattern.fullmatch, words)))


_THINGS = frozenset(
    """abstract address age area artist author availability body brand byline caption category city code color comments
    company condition count country cuisine date deadline description director discount distance duration email
    employer excerpt fee genre grade hours ingredients instructions isbn language level location maker manufacturer
    message mileage model name notes number overview phone position price publisher rank rating replies reviews salary
    score seller shipping shop sku source status stock story subtitle summary synopsis tagline tags team time title
    updated user venue version views votes weight year""".split()  # noqa: SIM905
)
_PARTS = frozenset({"name", "count", "number", "text", "value", "link", "list", "main", "content", "info"})
"""Words that may follow a thing and leave it the same, as in "author-name"."""
_SPELLINGS = {
    "addr": "address",
    "articlebody": "body",
    "desc": "description",
    "headline": "title",
    "tag": "tags",
    "tel": "phone",
    "ttl": "title",
    "username": "user",
}


def thing_named(boxes: Iterable[Box]) -> str:
    """The familiar thing that the markup of the first such box names: "price" for the class "product-price_main"."""
    for box in boxes:
        element = box.element
        if thing := _thing_in(f"{element.attr('id') or ''} {box.classes} {element.attr('data-testid') or ''}"):
            return thing
    return ""


@lru_cache(maxsize=2**14)
def _thing_in(markup_names: str) -> str:
    for name in markup_names.split():
        last_words = words_in(name.rpartition("__")[2])[-2:]  # what stands before names the block around it
        words = [_SPELLINGS.get(word, word) for word in last_words]
        if words[1:] and words[0] in _THINGS and words[1] in _PARTS:
            return words[0]
        if words and words[-1] in _THINGS:
            return words[-1]
    return ""
