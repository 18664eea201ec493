"""The engine's errors, reasons and rules in Japanese, phrase by phrase.

Quoted text is the page's or the user's, and is never touched. A phrase that is not listed stays in English.
"""

import re
from functools import lru_cache, partial

# {0} and {1} each stand for a quoted text or a number, and {name} for that of a tag or an attribute.
PHRASES = {
    # What a rule reads
    "the text of ": "テキスト：",
    "the text directly in ": "直下のテキスト：",
    "the rest of the line after ": "後に続く行の残り：",
    "everything that follows ": "後に続くすべて：",
    "the text, without ruby and hidden parts, of ": "ルビと隠れた部分を除くテキスト：",
    "the text before the first inner element of ": "最初の子要素より前のテキスト：",
    "the text, or else the icons' captions, of ": "テキスト、なければアイコンの説明：",
    "the {name} of ": "{0} 属性：",
    " in the JSON of ": "（JSON 内）：",
    ", without {0}": "（{0} を除く）",
    ", or else ": "、なければ ",
    ", and ": "、および ",
    "no rule": "ルールなし",
    # Its steps
    " that reads {0}": "（内容が {0}）",
    " that begins {0}": "（先頭が {0}）",
    " that names {0}": "（項目名が {0}）",
    " under {0}": "（見出し {0} の下）",
    "the first thing with text after it, before the next label": "次のラベルまでの最初のテキスト",
    "what stands next to it": "その隣",
    "the rest of its line, up to the next label": "その行の残り（次のラベルまで）",
    "the rest of its line, or else the next line": "その行の残り、なければ次の行",
    "what follows it, up to a blank line or the next label": "その続き（空行か次のラベルまで）",
    "what follows it, up to the next label": "その続き（次のラベルまで）",
    "the rest of its row, and the rows without a label below": "その行の残りと、下に続くラベルのない行",
    "what stands before it": "その前",
    "the cell below it": "その下のセル",
    "the element after it": "直後の要素",
    "the element before it": "直前の要素",
    "the {name} after it": "直後の {0}",
    "the {name} before it": "直前の {0}",
    "the elements that it leads": "その後に続く要素",
    "the cell in column {0}": "{0} 列目のセル",
    "the cell under {0}": "{0} 列のセル",
    "the nearest {0} above": "上にある最も近い {0}",
    "match no. {0} from the end": "後ろから {0} 番目",
    "match no. {0}": "{0} 番目",
    "match last": "最後のもの",
    "the record": "レコード",
    # Its cut
    "line no. {0} from the end": "後ろから {0} 行目",
    "line no. {0}": "{0} 行目",
    "line last": "最後の行",
    "on the line that starts with {0}, the rest": "{0} で始まる行の残り",
    "after {0}": "{0} の後",
    "before {0}": "{0} の前",
    "up to any {0}": "{0} があればその前まで",
    "up to any last {0}": "最後の {0} があればその前まで",
    "split at line breaks": "改行で分割",
    "split at {0}": "{0} で分割",
    "part no. {0} from the end": "後ろから {0} 番目の部分",
    "part no. {0}": "{0} 番目の部分",
    "part last": "最後の部分",
    "the part shaped like {0}": "{0} の形の部分",
    "the last part shaped like {0}": "{0} の形の最後の部分",
    "the first of the words ": "次の語のうち最初に現れるもの：",
    # Records
    "a record from each of ": "1 件ずつレコードにする：",
    "a record from each run of siblings from {0} in ": "{0} から始まる兄弟要素の並びをレコードにする：",
    "a record from each line of ": "各行をレコードにする：",
    "a record from each group of lines in ": "行のまとまりをレコードにする：",
    "a record from each column of ": "各列をレコードにする：",
    # The cascade
    "the block {0} after the heading {1}": "見出し {1} から {0} 個後のブロック",
    "the block that holds {0}": "{0} を含むブロック",
    "the one free block at ": "この位置で唯一残ったブロック：",
    "the block whose terms are most like the example's": "例と語が最も似ているブロック",
    "no heading, path or likeness singles out a block": "見出し・パス・類似度のどれでもブロックを特定できません",
    # Reasons
    "the label {0} is not there": "ラベル {0} がありません",
    "{0} is there, but not as ": "{0} はありますが、ルールが探す形とは違います：",
    "nothing stands at ": "この位置に何もありません：",
    "{0} has nothing ": "{0} に該当する部分がありません：",
    "its place is empty": "その位置は空です",
    "the page lists no record": "このページにレコードがありません",
    "no example showed a value for it": "値を示した例がありません",
    "another rule reads {0}": "別のルールでは {0} になります",
    "it is unlike the values seen at learning": "学習時の値と似ていません",
    "its shape was not seen at learning": "学習時になかった形の値です",
    "no evidence for it holds on this page": "このページには手がかりがありません",
    "the markup that its rule rests on has changed": "ルールが頼るマークアップが変わっています",
    "the page does not fit": "ページがテンプレートに合いません",
    "it lacks the fields that every page of the series had": "どのページにもあった項目がありません",
    "it lacks {0} of the series' {1} marks, such as ": "共通の目印 {1} 個のうち {0} 個がありません。例：",
    "its markup has changed, and with it ": "マークアップが変わり、",
    " is lost: try {0}": " が失われました。{0} を試してください",
    "; its fixed words are there, so the site may have been redesigned: try {0}": (
        "。固定の文言はあるので、デザインが変わったのかもしれません。{0} を試してください"
    ),
    # The learner's doubts and errors
    "field {0} has two readings on ": "項目 {0} には読み方が 2 通りあります。",
    ", which was chosen, or ": " を選びました。もう一方は ",
    ". Add that page's record to settle it.": " です。そのページで正しい値を教えると決まります。",
    "no rule gives just what was taught; ": "教えたとおりの値を返すルールがありません。",
    " reads {0}": " の結果は {0}",
    " reads nothing": " の結果は空欄",
    "nothing (": "空欄 (",
    "field {0}: ": "項目 {0}：",
    "{0} is not on the page; the nearest texts are ": "{0} はページにありません。近いテキスト：",
    "{0} is not in {1}; it stands in ": "{0} は {1} の中にありません。実際の位置：",
    "Copy each value as the page shows it, or leave it empty if the page has none.": (
        "値はページの表記どおりに入力してください。"
    ),
    "Most of the record is not on this page: is it the record of another?": "値の多くがこのページにありません。",
    "no rule gives it; give a value as one stretch of the page's text, and a list's first items with none left out": (
        "この値を返すルールがありません。値はひと続きのテキストで、リストは先頭から抜けなく指定してください"
    ),
    "its records do not stand one after another; give the first few, in the page's order": (
        "レコードが連続していません。先頭の数件をページの順に指定してください"
    ),
    "learning needs an example with a value: a page, and a record of what it shows": "学習には値のある例が必要です",
    # The studio's own errors
    "there is no field {0}; reload the page": "項目 {0} はありません。ページを再読み込みしてください",
    "a field needs a name, other than _page and _fits": "項目には _page と _fits 以外の名前が必要です",
    "there is a field {0} already; choose another name": "項目 {0} はすでにあります。別の名前にしてください",
    "there is a field {0} already; rename it first": "項目 {0} はすでにあります。先にその名前を変更してください",
    "{0} has no item {1} on this page": "このページの {0} に {1} 件目はありません",
    "no rule leaves out just this item, so nothing was changed": (
        "この行だけを除くルールが見つからないため、何も変更していません"
    ),
    "only the first {0} records of a page can be taught; click in one of them": (
        "教えられるのはページの先頭 {0} 件までです。その中をクリックしてください"
    ),
    "nothing on these pages is named like {0}; click its value instead": (
        "{0} に似た名前の項目は見つかりません。ページ上の値をクリックしてください"
    ),
    "there is nothing to save yet: add a field first": "保存するものがありません。先に項目を追加してください",
    # Files
    'not a template (no "unrender" key); make one with {0}': "テンプレートではありません。{0} で作成してください",
    "a template is JSON, and this is not: ": "JSON として読めません：",
    "template format {0} is not known here; upgrade unrender": "形式 {0} には未対応です。unrender を更新してください",
    "cannot write: ": "書き込めません：",
}

_QUOTED = re.compile(r"""“[^”]*”|`[^`]*`|(?<!\w)'(?:[^'\\]|\\.)*+'|(?<!\w)"(?!unrender")(?:[^"\\]|\\.)*+\"""")
_HELD = re.compile(r"\0(\d+)\0")
"""Stands for a quoted text while the rest is translated."""


def _pattern(phrase: str) -> re.Pattern[str]:
    pattern = re.escape(phrase).replace(r"\{name\}", r"([\w:.-]+)")
    pattern = re.sub(r"\\\{\d\\\}", lambda _: r"(\x00\d+\x00|\d+)", pattern)
    return re.compile(rf"\b{pattern}" if phrase[0].isalpha() else pattern, re.ASCII)


def _length(phrase: str) -> int:
    return len(re.sub(r"\{\w+\}", "", phrase))


# Longer phrases go first, since they may hold shorter ones.
_PATTERNS = [(_pattern(phrase), PHRASES[phrase]) for phrase in sorted(PHRASES, key=_length, reverse=True)]


@lru_cache(maxsize=4096)
def translated(message: str) -> str:
    quoted: list[str] = []

    def hold(match: re.Match[str]) -> str:
        quoted.append(match[0])
        return f"\0{len(quoted) - 1}\0"

    text = _QUOTED.sub(hold, message.replace("\0", ""))
    for pattern, japanese in _PATTERNS:
        text = pattern.sub(partial(_filled, japanese), text)
    return _HELD.sub(lambda match: quoted[int(match[1])], text)


def _filled(japanese: str, match: re.Match[str]) -> str:
    return japanese.format(*match.groups())
