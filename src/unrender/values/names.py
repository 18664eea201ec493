"""What the name of a field says, in words that do not depend on its language or spelling."""

import re
from functools import lru_cache
from unicodedata import normalize

from unrender.values.units import NO_UNIT, Unit, unit_named

# A line is a word and its synonyms. Phrases are joined by "_".
_GLOSSARY = """
price 価格 値段 売価 販売価格 売値 特価 税込価格 sale_price selling_price our_price online_price current_price
listprice list_price retail_price msrp rrp 定価 希望小売価格 メーカー希望小売価格 参考価格
screen display monitor 画面 ディスプレイ ディスプレー モニタ モニター 液晶 液晶画面 液晶ディスプレイ 液晶モニター
memory ram main_memory メモリ メモリー メインメモリ メインメモリー 主記憶
disk hdd hard_disk hard_drive ハードディスク
cpu processor プロセッサ プロセッサー
name 名 名前 名称 氏名 品名 商品名 製品名 機種名
title タイトル 題名 書名 作品名
model model_number model_no 型番 品番 モデル 型式
manufacturer maker メーカー メーカー名 製造元
brand brand_name ブランド ブランド名
author 著者 作者 著者名
publisher 出版社 発行元 版元
address 住所 所在地
phone tel telephone phone_number telephone_number 電話 電話番号
postcode zip zip_code zipcode postal_code 郵便番号 〒
weight mass 重量 重さ 質量 体重
width 幅 横幅
height 高さ 身長
depth 奥行 奥行き
color colour 色 カラー
resolution 解像度 画素数
zoom ズーム
optical 光学
digital デジタル
date 日付 年月日
release released 発売
birthdate birthday date_of_birth birth_date 生年月日 誕生日
category カテゴリ カテゴリー 分類
genre ジャンル
language 言語
warranty 保証 保証期間
stock availability 在庫
salary 給与 給料
company employer 会社 会社名 企業名
description 説明 概要
pages page_count number_of_pages ページ数 頁数
minimum min 最小 最低 最短
maximum max 最大 最高 最長
total 合計 総
shipping 送料 配送
video ビデオ 動画
code コード
number no 番号
size サイズ 大きさ
capacity 容量
"""
# Words that add nothing to a name: "画面サイズ" is the screen, and "Product Weight" the weight.
FILLERS = frozenset("size capacity product item the of a s の 商品 製品 本体 搭載 標準 税込".split())  # noqa: SIM905
# Words that make a name mean something else: "Shipping Weight" is not the weight.
CONTRASTS = frozenset(
    """minimum maximum total average shipping package gross net digital video cache front rear inner outer start
    end first last previous next old new original home away extra external member club monthly annual""".split()  # noqa: SIM905
)
_IDENTIFIERS = frozenset(
    "id isbn issn asin jan ean upc gtin sku vin code postcode phone fax ip address model version number".split()  # noqa: SIM905
)
_VERSIONS = frozenset("version ver firmware revision rev build chapter section バージョン 版".split())  # noqa: SIM905
_SOFTWARE = frozenset("release os kernel platform software driver bios sdk api app".split())  # noqa: SIM905
# What is counted in whole numbers, often large ones. The words are in the singular.
_COUNTS = frozenset(
    """count population salary mileage view follower following subscriber like download install star fork vote review
    comment share play listener member user visitor visit fan reader post reply sale sold employee revenue hit
    再生 再生数 再生回数 回再生 閲覧数 フォロワー フォロワー数 登録者数 いいね 人口 件 人 回""".split()  # noqa: SIM905
)
_AMOUNTS = _COUNTS | {"price", "listprice", "cost", "total", "amount", "balance"}

_SYNONYMS = {
    synonym.replace("_", " "): line.split()[0] for line in _GLOSSARY.strip().splitlines() for synonym in line.split()
}
_KNOWN = "|".join(
    f"{phrase}s?(?![a-z])" if phrase.isascii() else phrase
    for phrase in sorted({*_SYNONYMS, *FILLERS}, key=len, reverse=True)
)
_WORD = re.compile(rf"{_KNOWN}|[0-9]+|[a-zà-ɏ]+|(?:(?!{_KNOWN})[^\W\da-z])+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_STATED_UNIT = re.compile(r"[(\[] ?(?:単位:|[Ii]n )?([^()\[\]]+?) ?[)\]] ?$")


def stated_unit(name: str) -> Unit:
    """The unit in a name such as "Weight (kg)"."""
    stated = _STATED_UNIT.search(normalize("NFKC", name))
    return (stated and unit_named(stated[1])) or NO_UNIT


def _all_words(name: str) -> list[str]:
    bare = normalize("NFKC", name[:200])
    if stated_unit(bare) is not NO_UNIT:
        bare = _STATED_UNIT.sub("", bare)
    spaced = " ".join(re.sub(r"[_\-.]", " ", _HUMP.sub(" ", bare)).lower().split())
    return [_SYNONYMS.get(word) or _SYNONYMS.get(stem := _singular(word), stem) for word in _WORD.findall(spaced)]


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The words that carry a name's meaning: both "Display Size" and "画面サイズ" are ("screen",)."""
    every = _all_words(name)
    return tuple(word for word in every if word not in FILLERS) or tuple(every)


def is_vague(name: str) -> bool:
    """Whether a name means little without its section: "Size", "容量"."""
    return (FILLERS | {"url", "link", "text", "value"}).issuperset(words(name))


def names_identifier(name: str) -> bool:
    """True of "Part Number" and "ISBN-13", but not of "Number of Batteries" or "Model Year"."""
    named = [word for word in words(name) if not word.isdigit()]
    return bool(named) and named[-1] in _IDENTIFIERS


def names_version(name: str) -> bool:
    """True of "Firmware" and "Version in Use", but not of "Build Year" or "Chapter Count"."""
    named = set(words(name))
    return bool(named & _VERSIONS) and not (names_date(name) or names_amount(name) or "year" in named)


def names_software(name: str) -> bool:
    """True of "Latest Release" and "OS", where 22.04 is a version, though 2019 may be a year."""
    return not _SOFTWARE.isdisjoint(words(name)[-1:])


def names_size(name: str) -> bool:
    """Of data, where K may be 1024."""
    return not {"size", "capacity", "memory", "disk", "cache"}.isdisjoint(_all_words(name))


def names_date(name: str) -> bool:
    return not {"date", "birthdate", "month"}.isdisjoint(words(name)) or name.endswith(("日", "月"))


def names_count(name: str) -> bool:
    """True of "Monthly Views" and "Number of Beds", but not of "Share Price" or "User Rating"."""
    named = words(name)
    is_number_of = len(named) > 1 and named[0] == "number"
    return is_number_of or (bool(named) and named[-1] in _COUNTS)


def names_amount(name: str) -> bool:
    return not _AMOUNTS.isdisjoint(words(name))


def names_prose(name: str) -> bool:
    return not {"name", "title", "description"}.isdisjoint(words(name))
