"""Lazy images, chosen options, struck prices, threads and articles."""

import pytest
from markup import assert_converts, page, rows, table

import unrender

NAMES = ["Fern", "Ivy", "Aloe", "Moss", "Reed", "Sage"]


def converts_all(cases, **options):
    return assert_converts(cases[0], *cases, **options)


def discovered(bodies):
    pages = list(map(page, bodies))
    return list(map(unrender.discover(pages).extract, pages))


LAZY = [
    '<img class=lazy src="/now_printing.png" data-original="{}">',
    '<img src="data:image/gif;base64,R0lGOD" data-lazy-src="{}">',
    '<img data-src="{}">',
    '<img src="/blank.gif" data-srcset="/tiny.jpg 1x, {} 2x">',
]


@pytest.mark.parametrize("lazy", LAZY)
@pytest.mark.parametrize("is_taught_lazy", [True, False])
def test_lazy_images(lazy, is_taught_lazy):
    def case(number, name):
        image = (lazy if (number % 2 == 0) == is_taught_lazy else '<img src="{}">').format(f"/p/{name}.jpg")
        return f"<h1>{name}</h1><div class=photo>{image}</div>", {"image": f"/p/{name}.jpg"}

    converts_all([case(*each) for each in enumerate(NAMES)])


def test_an_example_may_ask_for_the_src_beside_a_larger_image():
    body = '<h1>{0}</h1><img src="/s/{0}.jpg" data-src="/l/{0}.jpg" srcset="/w,9/{0}.jpg 900w,/m/{0}.jpg 400w">'.format
    folders = {"small": "s", "large": "l", "widest": "w,9"}
    converts_all([(body(name), {key: f"/{each}/{name}.jpg" for key, each in folders.items()}) for name in NAMES])


@pytest.mark.parametrize("lazy", LAZY)
def test_lazy_images_are_discovered(lazy):
    def card(name):
        return f'<li><a href="/{name}">{lazy.format(f"/p/{name}.jpg")}<h3>{name}</h3></a><p>£{len(name)}.50</p></li>'

    bodies = ["<ul>" + "".join(card(f"{name}{n}") for name in NAMES) + "</ul>" for n in range(4)]
    assert discovered(bodies)[1]["items"][2]["image"] == "/p/Aloe1.jpg"


ROLES = ["会長", "書記", "会計", "会員"]
CHOICES = {
    "select": ("<select name=role><option value=''>選択</option>{}</select>", "<option{1}>{0}</option>", " selected"),
    "groups": ("<select name=role>{}</select>", "<optgroup label=g><option{1}>{0}</option></optgroup>", " selected"),
    "labels": ("{}", "<label><input type=radio name=r{1}>{0}</label>", " checked"),
    "radios": ("{}", "<input type=radio name=r{1}><label>{0}</label>", " checked"),
    "swatches": ("<ul>{}</ul>", "<li role=radio{1}><b>{0}</b></li>", " aria-checked=true"),
}


def member(kind, name, role):
    around, option, mark = CHOICES[kind]
    choice = around.format("".join(option.format(each, mark * (each == role)) for each in ROLES))
    return f"<h1>{name}</h1>" + rows(("氏名", f"{name} Marsh"), ("役職", choice), name="th")


@pytest.mark.parametrize("kind", CHOICES)
@pytest.mark.parametrize("siblings", [True, False])
def test_the_chosen_option(kind, siblings):
    roles = ["会計", "会長", "会員", None, "書記", "会計"]
    cases = [(member(kind, n, role), {"name": n, "role": role}) for n, role in zip(NAMES, roles, strict=True)]
    converts_all(cases, siblings=siblings)


def test_with_no_option_marked_the_first_is_chosen():
    def body(name, size):
        options = "".join(f"<option{' selected' * (each == size != 'S')}>{each}" for each in "SML")
        return f"<h1>{name}</h1><select id=size>{options}</select>"

    converts_all([(body(name, size), {"size": size}) for name, size in zip(NAMES, "SLMSSL", strict=True)])


def test_the_chosen_option_is_discovered():
    roles = ["会計", "会長", "会員", "書記", "書記", "会計"]
    records = discovered([member("select", *each) for each in zip(NAMES, roles, strict=True)])
    assert [record["役職"] for record in records] == roles


OFFERS = [
    (
        "<span class=amount>{}</span>",
        "<del><span class=amount>{1}</span></del> <ins><span class=amount>{0}</span></ins>",
    ),
    ("{}", "<s>{1}</s> → {0}"),
    ("<b>{}</b>", "<b>{0}</b> <strike>{1}</strike>"),
    ("<span class=n>{}</span>", '<span class="n price--old">{1}</span><span class=sale>{0}</span><i>-20%</i>'),
    ("<span>{}</span>", '<span style="text-decoration: line-through">{1}</span> now <span>{0}</span>'),
]


def offers(plain, sale, money):
    prices = [(money.format(20 + n), money.format(40 + n)) for n in range(len(NAMES))]
    shown = [sale.format(*each) if n in (1, 4) else plain.format(each[0]) for n, each in enumerate(prices)]
    bodies = [f"<h1>{name}</h1><p class=price>{offer}</p>" for name, offer in zip(NAMES, shown, strict=True)]
    return [(body, {"price": price}) for body, (price, _) in zip(bodies, prices, strict=True)]


@pytest.mark.parametrize(("plain", "sale"), OFFERS)
@pytest.mark.parametrize("money", ["£{}.50", "1,{}0円", "{},90 €"])
def test_the_price_to_pay(plain, sale, money):
    cases = offers(plain, sale, money)
    converts_all(cases)
    converts_all(cases, siblings=False)
    converts_all(cases[1:] + cases[:1])
    assert [record["price"] for record in discovered([body for body, _ in cases])] == [r["price"] for _, r in cases]


def test_a_struck_price_can_be_taught_too():
    body = "<h1>{0}</h1><p class=price><del>£{2}</del> <ins>£{1}</ins></p>".format
    converts_all([(body(name, n, n + 9), {"was": f"£{n + 9}", "now": f"£{n}"}) for n, name in enumerate(NAMES, 3)])


@pytest.mark.parametrize(
    ("shown", "typed"),
    [
        ("<sup>$</sup>{}<sup>{}</sup>", "${}.{}"),
        ("<span class=whole>{}</span><span class=cents>{}</span> €", "{},{} €"),
        ("{}€<sup>{}</sup>", "{}.{}"),
        ("<div>{}</div><div>{}</div>", "{}.{}"),
    ],
)
def test_raised_cents(shown, typed):
    prices = [("18", "49"), ("129", "05"), ("3", "95"), ("74", "51")]
    converts_all([(f"<div class=price>{shown.format(*each)}</div>", {"price": typed.format(*each)}) for each in prices])


def test_raised_cents_are_discovered():
    bodies = [f"<h1>{name}</h1><p class=price>${10 + n}<sup>{n}9</sup></p>" for n, name in enumerate(NAMES)]
    assert discovered(bodies)[2]["price"] == "$12.29"


THREADS = [
    [("あん", "冷凍できますか", [("ぶん", "一か月は大丈夫", [])]), ("ちよ", "甘すぎました", [])],
    [("だい", "粉は何を", [("えり", "ライ麦です", [("だい", "できました", [])]), ("ふみ", "私は全粒粉", [])])],
    [("ごう", "皮がいい", []), ("はな", "沈みました", [])],
    [("いく", "塩は半分で", []), ("じゅん", "卵なしでも", [("かい", "亜麻仁で", [("るい", "バナナでも", [])])])],
]


@pytest.mark.parametrize(
    "comment",
    [
        "<div class=c><span class=who>{0}</span><div class=says>{1}</div>{2}</div>",
        "<article><header><a href=/u>{0}</a></header><p>{1}</p><section>{2}</section></article>",
        "<div class=thread><div class=post><b>{0}</b><p>{1}</p></div><div class=children>{2}</div></div>",
    ],
)
@pytest.mark.parametrize("first", [0, 1, 2])
def test_nested_comments_are_one_list(comment, first):
    def shown(thread):
        return "".join(comment.format(user, text, shown(replies)) for user, text, replies in thread)

    def flat(thread):
        return [each for user, text, replies in thread for each in [{"user": user, "text": text}, *flat(replies)]]

    cases = [(f"<h2>コメント</h2><div id=all>{shown(each)}</div>", {"comments": flat(each)}) for each in THREADS]
    assert_converts(cases[first], *cases)


def test_a_header_that_several_groups_have():
    def case(modes, seed):
        head = ["<th rowspan=2>年</th>", *(f"<th colspan=2>{mode}</th>" for mode in modes)]
        count = {mode: seed + ord(mode[0]) % 50 for mode in modes}
        lines = [[str(y), *(str(count[m] * k + y) for m in modes for k in (2, 3))] for y in (2019, 2020)]
        years = [
            {"year": str(y), "rail": str(count["鉄道"] * 2 + y) if "鉄道" in modes else None} for y in (2019, 2020)
        ]
        return table(head, ["#大人", "#小人"] * len(modes), *lines), {"years": years}

    series = [["鉄道", "バス"], ["鉄道", "バス"], ["船", "鉄道"], ["バス"], ["バス", "鉄道"]]
    converts_all([case(modes, 100 * n) for n, modes in enumerate(series)])


def test_tables_of_icons_and_of_sort_keys_are_discovered():
    def body(names):
        icons = ['<img alt="可" src=/o.png>', '<img alt="不可" src=/x.png>']
        lines = [[name, icons[len(name) % 2], f"<span hidden>{len(name):05}</span>{len(name)}点"] for name in names]
        return table(["#品名", "#配送", "#在庫"], *lines)

    records = discovered([body([f"{name}{'s' * n}" for name in NAMES[: n + 2]]) for n in range(5)])
    wanted = [{"品名": "Fern", "配送": "可", "在庫": "4点"}, {"品名": "Ivy", "配送": "不可", "在庫": "3点"}]
    assert wanted in records[0].values()


STORIES = [
    [["橋は月曜日に再び開通した。", "修理には九週間かかった。"], ["自転車は降りて渡る必要がある。"]],
    [["堰で二頭のカワウソが撮影された。"], ["釣り人は喜んでいる。", "五月に調査が行われる。"]],
    [["図書館は日曜日も開くことになった。", "受付は有志が担当する。"]],
    [["水車小屋に新しい持ち主が決まった。"], ["パン屋にする計画だ。", "工事は秋に始まる。"], ["水車は残る。"]],
]
BETWEEN = [
    "<div class=ad-slot><span>広告</span></div>",
    "<figure><img src=/{0}.jpg><figcaption>写真 {0}</figcaption></figure>",
    "<div class=box><img src=/{0}.jpg><span>{0} の様子</span></div>",
    "<p><a href=/{0}>【写真】{0} の写真を見る</a></p>",
    "<p>【関連】<a href=/{0}>{0}</a></p>",
    "<p>スポンサーリンク</p>",
]
SECTIONS = {"flat": "{}", "in sections": "<section class=text>{}</section>"}


def story(name, parts, between, section):
    sections = [section.format("".join(f"<p>{text}</p>" for text in part)) for part in parts]
    return f"<article><h1>{name}</h1><p class=by>{name} 記者</p>{between.format(name).join(sections)}</article>"


@pytest.mark.parametrize("between", BETWEEN)
@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("breaks", [" ", "\n", "\n\n"])
def test_an_article_without_what_the_example_leaves_out(between, section, breaks):
    texts = [breaks.join(text for part in parts for text in part) for parts in STORIES]
    bodies = [story(*each, between, SECTIONS[section]) for each in zip(NAMES, STORIES, strict=False)]
    cases = [(body, {"body": text}) for body, text in zip(bodies, texts, strict=True)]
    converts_all(cases)
    converts_all(cases, siblings=False)


@pytest.mark.parametrize(("between", "section"), [(BETWEEN[0], "flat"), *((each, "in sections") for each in BETWEEN)])
def test_an_article_taught_on_a_page_with_one_section(between, section):
    bodies = [story(*each, between, SECTIONS[section]) for each in zip(NAMES, STORIES, strict=False)]
    texts = [" ".join(text for part in parts for text in part) for parts in STORIES]
    cases = [(body, {"body": text}) for body, text in zip(bodies, texts, strict=True)]
    assert_converts(cases[2], *cases)


def test_an_example_that_leaves_nothing_out_loses_nothing():
    def case(name, more=""):
        texts = f"{name} asked how it works. Nobody knew.", "Here is the answer."
        extra = f"<aside>{more}</aside><p><a href=/doc>{more}</a></p>" if more else ""
        body = f" {more} {more} ".join(texts) if more else " ".join(texts)
        return f"<div class=body><p>{texts[0]}</p>{extra}<p>{texts[1]}</p></div>", {"body": body}

    converts_all([case("Fern"), case("Ivy", "See the manual"), case("Aloe")])


def test_links_and_subheadings_within_an_article_stay():
    first = "<p>The bridge is open.</p><aside>Subscribe</aside><p>It took nine weeks.</p>"
    other = "<p>Two <a href=/o>otters at the weir</a>.</p><h2>Next</h2><ul><li>A survey</li></ul><aside>Give</aside>"
    assert_converts(
        (f"<div class=body>{first}</div>", {"body": "The bridge is open. It took nine weeks."}),
        (f"<div class=body>{other}</div>", {"body": "Two otters at the weir. Next A survey"}),
    )


def test_stanzas_keep_their_lines_and_a_wrapped_example_keeps_none():
    body = "<div class=poem><p>{0} in the rain,<br>{0} in the sun.</p><p>So ends {0}.</p></div>".format
    converts_all([(body(n), {"poem": f"{n} in the rain,\n{n} in the sun.\n\nSo ends {n}."}) for n in NAMES])
    cases = [(body(n), {"poem": f"{n} in the rain, {n} in the sun. So ends {n}."}) for n in NAMES]
    assert_converts((cases[0][0], {"poem": "Fern in the rain, Fern in\n  the sun. So ends Fern."}), *cases)


def test_posts_without_their_quotes():
    def case(names):
        post = "<li><b>{0}</b><div class=text>{0} is right. I saw it.<blockquote>Is it?</blockquote>Thanks, all.</div>"
        posts = [{"by": name, "text": f"{name} is right. I saw it. Thanks, all."} for name in names]
        return f"<ul>{''.join(map(post.format, names))}</ul>", {"posts": posts}

    converts_all([case(NAMES[:2]), case(NAMES[2:5]), case(NAMES[5:])])


def test_an_article_under_its_heading():
    def case(name, parts):
        texts = [text for part in parts for text in part]
        body = "<div class=w>広告</div>".join(f"<p>{text}</p>" for text in texts)
        return f"<div><h2>本文</h2>{body}<h2>筆者</h2><p>{name} は記者だ。</p></div>", {"body": " ".join(texts)}

    converts_all(list(map(case, NAMES, STORIES)))


def test_a_discovered_body_has_no_advertisements():
    def paragraphs(name):
        return [
            f"{name} said on day {day} that the ferry will run all through the summer months. " * 4 for day in "123"
        ]

    between = "<div class=ad-slot>Advertisement</div>"
    bodies = [f"<h1>{n}</h1><div class=body>{between.join(f'<p>{p}</p>' for p in paragraphs(n))}</div>" for n in NAMES]
    assert discovered(bodies)[1]["body"] == "".join(paragraphs("Ivy")).strip()


@pytest.mark.parametrize(
    ("markup", "address"),
    [
        ('src="/b.jpg" data-url="/item/2"', "/b.jpg"),
        ('src="/b.jpg" data-image="/zoom/b.jpg"', "/b.jpg"),
        ('src="/b.jpg" data-lazy-fallback="/none.png"', "/b.jpg"),
        ('src="/spacer.png" data-url="/b.jpg"', "/b.jpg"),
    ],
)
def test_only_a_placeholder_gives_way_to_a_vague_attribute(markup, address):
    assert_converts(('<img src="/a.jpg">', {"image": "/a.jpg"}), unseen=[(f"<img {markup}>", {"image": address})])


@pytest.mark.parametrize(
    ("offer", "price"),
    [
        ("<del>3,000円</del> 500円引き <b>2,500円</b>", "2,500円"),
        ("<del>3,000円</del> 送料 300円 <b>2,500円</b> 割引額 500円", "2,500円"),
        ("<s>$30.00</s> You save: $5.00 <b>$25.00</b>", "$25.00"),
        ("<s>$30.00</s> -$5.00 <b>$25.00</b>", "$25.00"),
        ("<s>$30.00</s> - <b>$25.00</b> Shipping $3.00", "$25.00"),
        ("<s>$30.00</s> Free shipping <b>$25.00</b>", "$25.00"),
    ],
)
def test_a_saving_is_not_the_price_to_pay(offer, price):
    body = "<h1>Fern</h1><p class=price>{}</p>".format
    assert_converts((body("$20.00"), {"price": "$20.00"}), unseen=[(body(offer), {"price": price})])


@pytest.mark.parametrize(
    ("offer", "price"),
    [
        ("<del>$30.00</del>", None),
        ("<s><span>$30.00</span></s> Sold out", None),
        ("<span class=original-price>$30.00</span>", "$30.00"),
    ],
)
def test_a_struck_price_with_none_beside_it_is_not_one_to_pay(offer, price):
    body = "<h1>Fern</h1><p class=price>{}</p>".format
    assert_converts((body("$20.00"), {"price": "$20.00"}), unseen=[(body(offer), {"price": price})])


def test_raised_cents_that_only_other_pages_have():
    prices = {"$19": "$19", "$7<sup>99</sup>": "$7.99", "$1,299<sup>00</sup>": "$1,299.00"}
    converts_all([(f"<p class=price>{shown}</p>", {"price": price}) for shown, price in prices.items()])


def test_cents_behind_a_currency_sign_that_the_example_leaves_out():
    prices = {"19<sup>€05</sup>": "19,05", "7<sup>€99</sup>": "7,99", "5 €": "5"}
    converts_all([(f"<p class=price>{shown}</p>", {"price": price}) for shown, price in prices.items()])


def test_a_textarea_gives_its_text():
    body = "<h1>{0}</h1><form><label>備考</label><textarea name=note>{0}の鉢は\n日陰に置く</textarea></form>".format
    converts_all([(body(name), {"note": f"{name}の鉢は 日陰に置く"}) for name in NAMES])


def test_a_short_article_is_discovered_without_its_teasers():
    def article(number, name):
        teaser = f'<p><a href="/{number}">関連記事：{NAMES[number - 1]}の育て方について</a></p>'
        section = f"<div><p>{name}は{{0}}日に実った。雨が少ない。</p><p>{name}の出荷は{{0}}月まで続く。</p></div>"
        return f"<h1>{name}</h1><article>{teaser.join(map(section.format, range(2, 4 + number % 2)))}</article>"

    for record, name in zip(discovered([article(*each) for each in enumerate(NAMES)]), NAMES, strict=True):
        assert f"{name}の出荷は3月まで続く。" in str(record)
        assert "関連記事" not in str(record)
