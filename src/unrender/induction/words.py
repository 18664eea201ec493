"""Word lists. They are evidence for the judges, and never decide anything themselves."""

import re
from functools import lru_cache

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
    "overlay": _any_of(r"modal popup popover tooltip dialog dropdown hidden hide"),
    "facts": _any_of(r"\w*info\w* \w*details? specs? specifications? facts? attr\w* props? propert\w* profile meta\w*"),
    "content": _any_of(r"main\w* contents? article entry product post body"),
    "list": _any_of(r"\w*list\w* \w*results? items? cards? rows? grid entries posts? products"),
    "label": _any_of(r"\w*label\w* lbl key name term head(er|ing)? title ttl caption"),
    "value": _any_of(r"value val data"),
}
"""The words of classes and ids, by what they suggest. Each pattern is matched against a whole word."""

ATTRIBUTE = _any_of(
    r"""address age\b area author availab born birth brand budget capacity categor city class code colou?r company
    condition country date deadline depth dimension director duration edition e-?mail fax fee format founded genre
    grade height hours \bid\b industry isbn label language length level licen[cs]e location maker manufactur material
    model name nationality \bno\. number origin owner pages period phone place position price publish rating region
    release salary series size sku source status studio style \btel\b time title type venue version volume website
    weight width year
    住所 所在 電話 番号 名$ 名称 氏名 日$ 日時 日程 時間 期間 年月 価格 料金 金額 費$ 料$ 額$ 給与 著者 作者 出版 発売
    発行 種類 種別 区分 分類 形式 形態 型 サイズ 寸法 重量 面積 素材 色$ 数$ 地$ 場所 会場 者$ 先$ 対象 定員 定休
    営業 交通 アクセス 駅 備考 資格 条件 構造 設備 間取 ジャンル カテゴリ メーカー ブランド コード 状態 担当 単位"""
)
"""Found in the names of things' attributes, in lower case."""

ACTION = _any_of(
    r"""\b(add|buy|click|browse|download|enter|find|follow|go|jump|log|more|print|read|search|see|select|send|share)\b
    \b(show|sign|sort|subscribe|try|view|write|my|your?|our|we|us|this|next|previous|back|help|home|note|tip)\b
    ログイン 登録$ 検索 一覧 もっと 見る する$ こちら ください 戻る 次へ 前へ 並び 絞り シェア 印刷 注意 ※ ます です"""
)
"""Found in what speaks to the reader, in lower case."""

OTHER_ITEMS = _any_of(
    r"""related similar sponsor advert \balso\b recommend recent popular ranking comment review customers \bnews\b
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
