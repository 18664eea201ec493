"""Made-up names and values, in English and Japanese."""

from collections.abc import Callable
from random import Random


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


ATTRIBUTES = {
    "en": {
        "person": "Author, Director, Owner, Contact, Designer, Coach, Host, Curator, Illustrated by, Maintainer, Agent",
        "firm": "Maker, Publisher, Brand, Studio, Employer, Club, Supplier, Network, Sold by, Operator, School",
        "choice": "Colour, Type, Status, Material, Condition, Format, Level, Finish, Fuel, Tenure, Habitat, Season, "
        "Difficulty, Warranty, Returns, Parking, Heating, Rarity, Licence, Stage, Bats, Shade colour, Pets allowed",
        "place": "City, Location, Born in, Region, Venue, Origin, Ships from, Headquarters, Port of call",
        "date": "Released, Founded, Updated, Deadline, Date of birth, Opens, Listed on, First seen, Valid until",
        "money": "Price, List Price, Salary, Fee, Deposit, Budget, Rent, Market cap, Open, Close, Price (incl. tax)",
        "measure": "Weight, Height, Length, Floor area, Capacity, Run time, Power, Cord length, Weight (kg), Range",
        "number": "Pages, Seats, Episodes, Volume, Age, Rank, Employees, Floors, Downloads, Stock, Score, HTTP, ECTS",
        "code": "SKU, ISBN, Reference, Model no., Phone, Fax, Postcode, Version, Course code, Part #, VIN, ID",
        "several": "Tags, Genres, Cast, Languages, Features, Topics, Skills, Fits, Platforms, Categories, Amenities",
        "address": "Address, Office, Opening hours, Directions",
        "prose": "Remarks, Summary, Requirements, Care, Benefits, Eligibility, How to apply",
        "link": "Website, Homepage, Source, Brochure",
    },
    "ja": {
        "person": "著者, 監督, 代表者, 担当教員, 作曲, 店長, 原作, 設計者, 講師, イラスト",
        "firm": "メーカー, 出版社, ブランド, 制作, 運営会社, 所属, 販売元, 主催, 施工",
        "choice": "色, 種別, 状態, 素材, 雇用形態, 構造, 駐車場, 定休日, "
        "血液型, 間取り, 向き, 禁煙・喫煙, 予約, 現況, 級別",
        "place": "所在地, 勤務地, 出身地, 会場, 産地, 最寄り駅, エリア, 本社",
        "date": "発売日, 設立, 更新日, 締切, 生年月日, 築年月, 開催日, 掲載期間",
        "money": "価格, 給与, 賃料, 管理費, 資本金, 予算, 入場料, 敷金, 価格(税込), 始値",
        "measure": "重量, 身長, 専有面積, 容量, 収録時間, 消費電力, 排気量, 走行距離",
        "number": "ページ数, 席数, 従業員数, 定員, 単位, 話数, 築年数, 在庫, 出来高",
        "code": "型番, 電話番号, TEL, FAX, 品番, JANコード, 物件番号, 郵便番号, ISBN",
        "several": "ジャンル, 出演, タグ, 設備, 特徴, 診療科目, 対応機種, キーワード",
        "address": "住所, 営業時間, アクセス, 交通, お問い合わせ",
        "prose": "備考, 仕事内容, 応募資格, 事業内容, 待遇・福利厚生, 到達目標, 注意事項",
        "link": "ホームページ, URL, 公式サイト, 店舗URL",
    },
}
PHRASES = {
    "en": {
        "menu": "Home, Shop, About us, News, Help, Contact, Log in, Sign up, Blog, Offers, Events, Jobs, Maps, Forum, "
        "Privacy, Terms of use, Site map, Gift cards, My account, Search, Top 100, Press, Browse, Basket",
        "others": "Related items, You may also like, Popular now, Recently viewed, More from us, Latest news, Nearby",
        "section": "Details, Specifications, Overview, General, Dimensions, Shade, Base, Key facts, Engine, Profile",
        "chapter": "Description, About, History, Care, Background, Synopsis, Our story, What to expect",
        "table": "Stockists, Results, Prices, Schedule, Editions, Sizes, Track list, Statistics",
        "more": "See more, (View all), Edit, Show on map, More », Learn more, See shipping rates, [details], Compare",
        "here": "click here, Visit website, Download, Link",
        "action": "Add to basket, Share, Save, Print, Reply, Read more, Details, Follow, Report, Apply now",
        "prompt": "Sort by, Quantity, Share this, Your rating, Your review, My list, Follow us, Search, "
        "Language, Jump to, Your email, Show",
        "remark": "Note, Tip, Update, Warning, For example, He said, Step one, Photo, Source",
        "reviews": "Reviews, Comments, What people say, Discussions, In the forum",
        "counted": "beds, baths, guests, rooms, sq ft, followers, posts, stars, forks, floors, seats, servings",
        "votes": "votes, comments, views, replies, points, min read, left",
        "by": "by, Posted by, from, in, Updated",
        "blank": "-, N/A, None, Unknown",
    },
    "ja": {
        "menu": "ホーム, 商品一覧, 会社概要, お知らせ, ヘルプ, お問い合わせ, "
        "ログイン, 会員登録, ブログ, 特集, 採用情報, "
        "利用規約, サイトマップ, マイページ, 検索, ランキング, カート, よくある質問, プライバシーポリシー",
        "others": "関連商品, おすすめ, 人気ランキング, 最近見た物件, 新着情報, 周辺のお店, この著者の本",
        "section": "基本情報, 仕様, 詳細情報, 募集要項, 店舗情報, 本体, 付属品, 会社情報, 物件概要",
        "chapter": "概要, 商品説明, あらすじ, 沿革, 紹介, 見どころ",
        "table": "取扱店, 成績, 料金表, 日程, 収録曲, 時間割",
        "more": "もっと見る, 地図を見る, 詳細, [編集], 一覧へ, (詳しくはこちら), 乗り換え案内",
        "here": "こちら, こちらをクリック, 公式サイトへ, ダウンロード",
        "action": "カートに入れる, シェア, 保存, 印刷する, 返信, 続きを読む, 詳細を見る, お気に入り, 応募する",
        "prompt": "並び替え, 数量, 共有, あなたの評価, キーワード検索, 文字サイズ, 表示件数, メールアドレス",
        "remark": "注, 追記, 例, 写真, 参考, ポイント",
        "reviews": "口コミ, レビュー, コメント",
        "counted": "部屋, 名様, フォロワー, 投稿, 階建, 人前, 席",
        "votes": "票, 件, 回視聴, コメント, いいね",
        "by": "投稿者, 更新, 提供",
        "blank": "-, なし, 不明, ―",
    },
}
_SYLLABLES = {
    "en": _words(
        "al, ber, cor, dun, el, fen, gor, hal, in, jo, kel, lam, mor, nes, or, pin, quil, ros, sal, tarn, wick"
    ),
    "ja": list("山川田中森野原島本井松高小大北南東西花月光風空海星青白赤金石竹宮沢谷里春秋")
    + _words("さくら, みな, ルミ, テラ, ノア"),
}
_FILLERS = {
    "en": _words("the, of, and, with, a, for, in, is, was, made, from, over, quiet, small, new, every, by, near, it"),
    "ja": _words("の, を, に, は, が, と, で, した, する, 新しい, 静かな, ための, から, として, 、"),
}
_MONTHS = _words("Jan, February, March, Apr, May, June, July, Aug, September, Oct, November, Dec")


class Words:
    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self.language = chance.choice(["en", "en", "ja"])
        self.is_japanese = self.language == "ja"
        self.space = "" if self.is_japanese else " "
        self.has_numbers = chance.random() < 0.25
        """Its titles and sentences all have one."""
        self.is_foreign = chance.random() < 0.25
        """Its fixed words are in no word list, as in a third language."""
        nouns = [self.word() for _ in range(chance.choice([1, 1, 6]))]
        models = [self.name(1) + self.space + chance.choice(nouns) for _ in range(6)]
        self.models = models if self.has_numbers and chance.random() < 0.6 else []
        """If there are any, a title is one of them with a number."""

    def word(self) -> str:
        return "".join(self.chance.choices(_SYLLABLES[self.language], k=self.chance.randint(2, 3)))

    def name(self, words: int = 2) -> str:
        return self.space.join(self.word().capitalize() for _ in range(words))

    def title(self) -> str:
        if self.models:
            return self.chance.choice(self.models) + self._number()
        return (
            self.name(self.chance.randint(1, 5))
            + self.chance.choice(["", "", "", " 2", ": " + self.name(1)])
            + self._number()
        )

    def _number(self) -> str:
        return f" {self.chance.randint(1, 999)}" if self.has_numbers else ""

    def sentence(self, fewest_words: int = 6, most_words: int = 22) -> str:
        fillers = _FILLERS[self.language]
        words = [
            self.chance.choice([self.word(), *self.chance.sample(fillers, 1)])
            for _ in range(self.chance.randint(fewest_words, most_words))
        ]
        return self.space.join(words).capitalize() + self._number() + ("。" if self.is_japanese else ".")

    def prose(self, most: int = 4) -> str:
        return self.space.join(self.sentence() for _ in range(self.chance.randint(1, most)))

    def phrases(self, kind: str, count: int) -> list[str]:
        known = _words(PHRASES[self.language][kind])
        if self.is_foreign and kind not in ("blank", "more", "here"):
            known = [self.word() if word.islower() else self.name(word.count(" ") + 1) for word in known]
        return self.chance.sample(known, min(count, len(known)))

    def phrase(self, kind: str) -> str:
        return self.phrases(kind, 1)[0]

    def attributes(self, count: int, kinds: list[str]) -> dict[str, str]:
        """Names, each with its kind of value."""
        found: dict[str, str] = {}
        for kind in self.chance.choices(kinds, k=count):
            name = self.chance.choice(_words(ATTRIBUTES[self.language][kind]))
            found[self.name(name.count(" ") + 1).capitalize() if self.is_foreign else self._qualified(name)] = kind
        return found

    def _qualified(self, name: str) -> str:
        if self.chance.random() < 0.8:
            return name
        return self.chance.choice([self.name(1) + self.space + name.lower(), self.name(2), self.name(3).capitalize()])

    def source(self, kind: str) -> Callable[[], str]:
        """What gives the values of one field, all written alike."""
        chance, number = self.chance, self.chance.randint
        if kind in ("choice", "place", "several"):
            choices = [self.name(chance.choice([1, 1, 2])) for _ in range(number(2, 12) if kind == "choice" else 20)]
            return lambda: chance.choice(choices)
        if kind in ("person", "firm", "title", "prose", "address"):
            return {"title": self.title, "prose": self.prose, "address": self._street}.get(kind, self.name)
        if kind == "town":
            regions = [self.name(1)[:2].upper() for _ in range(8)]
            return lambda: f"{self.name(1)}, {chance.choice(regions)}"
        patterns = {
            "date": ["{y}年{m}月{d}日", "{y}/{m:02}/{d:02}"]
            if self.is_japanese
            else ["{d} {month} {y}", "{y}-{m:02}-{d:02}", "{month} {d}, {y}"],
            "money": ["{big:,}円", "¥{big:,}", "{n}万円"]
            if self.is_japanese
            else ["${n}.{d:02}", "${n}.99", "£{big:,}", "{n},{d:02} €"],
            "measure": ["{n} cm", "{n}.{m} kg", "{n}m²", "{m}-{d}", "{n} x {d} mm", "{n} min"],
            "number": ["{n}", "{big:,}", "{m}", "{m}.{d}", "{n}%"],
            "code": ["AB-{big}", "0{m}-{n}-{y}", "{big}{y}", "v{m}.{d}"],
            "link": ["https://{word}.example/", "www.{word}.example"],
            "moment": ["{y}/{m:02}/{d:02} {m}:{d:02}", "{y}年{m}月{d}日 {m}:{d:02}"]
            if self.is_japanese
            else [
                "{month} {d}, {y}, {m}:{d:02} PM",
                "{d}.{m:02}.{y} {m}:{d:02}",
                "{d} {month} {y} at {m}:{d:02}",
                "{weekday} {month} {d:02}, {y} {m}:{d:02} pm",
            ],
            "ago": ["{d}分前", "{m}時間前"] if self.is_japanese else ["{d} days ago", "{m} hours ago"],
            "clock": ["{m}:{d:02}", "{m}:{d:02} am"],
            "year": ["{y}"],
            "span": ["{n} - {big}", "{y}–{y}", "${n} - ${big:,}", "{m}:00〜{d}:30", "{m}/{d}", "+{d}"],
        }
        pattern = chance.choice(patterns[kind])
        return lambda: pattern.format(
            y=number(1990, 2025), m=number(1, 12), d=number(1, 28), n=number(2, 400), big=number(900, 99999),
            month=chance.choice(_MONTHS), word=f"w{number(10, 9999)}", weekday=chance.choice(["Mon", "Thu", "Sat"]),
        )  # fmt: skip

    def _street(self) -> str:
        number = self.chance.randint(1, 99)
        return f"{self.name()}町{number}-2" if self.is_japanese else f"{number} {self.name(1)} Street"
