"""Made-up list pages in the shapes of real sites.

A shape is a pattern for one record. `{name}` is a value, `{name|<b>%</b>|, }` a list with its item's markup and its
separator, `⟦...⟧` a part that only some records have, and `{n}` the record's number, which no column is to hold.
"""

import re
from random import Random
from typing import NamedTuple


class Shape(NamedTuple):
    around: str
    record: str
    japanese: bool = False
    odd: str = ""
    """Another pattern, for every fourth record."""
    between: str = ""
    """What stands after every third record, and is none."""


def _some(text):
    return lambda chance: chance.choice(text.split("|"))


def _number(low, high, spelling="{:,}"):
    return lambda chance: spelling.format(chance.randint(low, high))


def _joined(*makers, by=" "):
    return lambda chance: by.join(make(chance) for make in makers)


def _several(make, low=1, high=4):
    return lambda chance: list(dict.fromkeys(make(chance) for _ in range(chance.randint(low, high))))


def _prose(sentence, by, most=3):
    return lambda chance: by.join(sentence(chance) for _ in range(chance.randint(2, most)))


_NOUN = _some("kettle|lantern|rucksack|compass|easel|hammock|ladder|teapot|satchel|barometer|anvil|canoe|loom|trowel")
_TRAIT = _some("Copper|Folding|Quiet|Northern|Old|Striped|Pocket|Heavy|Hand-made|Second|Waxed|Bright|Tall")
_TAIL = _some("for two|with a lid|in oak|of the coast|and its case|from the attic|for winter|on wheels|mark II")
_PERSON = _joined(
    _some("Ada|Bram|Cleo|Dov|Edda|Finn|Gro|Hale|Ines|Jory"), _some("Marsh|Okoye|Pell|Quist|Rook|Sato|Thorne")
)
_SENTENCE = _joined(
    _some("We found the|Nobody had seen a|It replaces my|She mended the|Ask about the|They still sell a"),
    _NOUN,
    _TAIL,
    _some("last spring.|at the market.|before the rain came.|and it works well.|for very little, I think."),
)
_MEISHI = _some("鉄瓶|行灯|風呂敷|火鉢|硯箱|竹籠|茶筒|暖簾|座椅子|文机|花器|土鍋")
_KAZARI = _some("南部の|小さな|手作りの|昭和の|藍染めの|折りたたみ|春限定|職人の|軽い|丸い")
_BUN = _joined(_KAZARI, _MEISHI, _some("を紹介します。|が入荷しました。|は長く使えます。|について調べました。"), by="")

ENGLISH = {
    "title": _joined(_TRAIT, _NOUN, _TAIL),
    "text": _prose(_SENTENCE, " "),
    "more": _prose(_SENTENCE, " "),
    "person": _PERSON,
    "people": _several(_PERSON),
    "user": _joined(_NOUN, _number(1, 99), by="_"),
    "replier": _joined(_NOUN, _number(1, 99), by=""),
    "firm": _joined(_some("Alder|Brine|Cobble|Drift|Ember|Fallow"), _some("Works|& Sons|Ltd|Supply|Press")),
    "place": _some("Leeds|Tromsø|Port Ellen|Cork|Dunedin|Halifax|St Ives|Perth"),
    "kind": _some("Tools|Kitchen|Outdoors|Books|Garden"),
    "state": _some("New|Used|Used|Refurbished"),
    "tags": _several(_some("wood|brass|vintage|repair|gift|travel|handmade|rare")),
    "date": _joined(_some("Jan|Mar|Apr|Jun|Sep|Nov"), _number(1, 28, "{},"), _number(2019, 2024, "{}")),
    "day": _joined(_number(1, 12), _number(1, 28), _number(95, 97), by="/"),
    "clock": _joined(_number(10, 23), _number(10, 59), by=":"),
    "ago": _joined(_number(2, 11), _some("hours ago|days ago|minutes ago")),
    "year": _number(1950, 2024, "{}"),
    "price": _number(5, 240, "${}.99"),
    "former": _number(250, 400, "${}.00"),
    "percent": _number(5, 99, "{}%"),
    "count": _number(2, 90),
    "views": _number(100, 90000),
    "rating": _joined(_number(2, 4), _number(0, 9), by="."),
    "size": _number(2, 900, "{}K"),
    "code": _joined(_some("AX|BR|KT|MM"), _number(1000, 9999, "{}"), by="-"),
    "phone": _joined(_number(200, 899, "({})"), _number(100, 199, "555-0{}")),
    "street": _joined(_number(1, 900), _some("Mill Lane|Quay Street|High Road|Orchard Way")),
    "site": _joined(_some("www.|shop.|"), _NOUN, _some(".example/|.test/about/"), _NOUN, by=""),
}
JAPANESE = ENGLISH | {
    "title": _joined(_KAZARI, _MEISHI, _some("の選び方|セット|（二個組）|と暮らす|入門| 特大"), by=""),
    "text": _prose(_BUN, "", 5),
    "person": _joined(_some("青木|井口|宇野|江藤|小田|加納"), _some("晴子|誠|みのり|大輔|葵")),
    "firm": _joined(_some("山吹|若竹|白波|朝霧|小春"), _some("商店|工房|新聞|株式会社"), by=""),
    "place": _some("東京都台東区|京都市左京区|金沢市|盛岡市|福岡市中央区|松本市"),
    "kind": _some("お知らせ|新商品|イベント|採用"),
    "tags": _several(_some("駅近|個室あり|禁煙|送料無料|未経験可|土日休み")),
    "date": _joined(_number(2021, 2024, "{}年"), _number(1, 12, "{}月"), _number(1, 28, "{}日"), by=""),
    "price": _number(500, 24000, "{:,}円"),
    "former": _number(25000, 40000, "{:,}円"),
    "phone": _number(1000, 9999, "03-5550-{}"),
}

_LINK = '<a href="/item/{n}">{title}</a>'
_IMAGE = '<img src="/photos/{n}.jpg" alt="">'

SHAPES = {
    "web search": Shape(
        '<div id="results">%</div>',
        f'<div class="g"><h3>{_LINK}</h3><cite>{{site}}</cite>'
        '<div class="s">⟦<span class="f">{date}</span> — ⟧{text}</div><a href="/cache/{n}">Cached</a></div>',
        between='<div class="ask"><h4>People also ask</h4><p>How do I mend it?</p></div>',
    ),
    "shop grid with struck prices": Shape(
        '<ul class="products">%</ul>',
        f'<li class="product"><a href="/item/{{n}}">{_IMAGE}<h2>{{title}}</h2></a>'
        '<span class="price">⟦<del>{former}</del> ⟧<ins>{price}</ins></span><button>Add to cart</button></li>',
    ),
    "shop grid with a bare price": Shape(
        '<div class="row">%</div>',
        f'<div class="col"><div class="tile">{_IMAGE}<p class="brand">{{firm}}</p><p>{_LINK}</p>'
        '<p class="cost">⟦<s>{former}</s> ⟧{price}</p>⟦<p class="stars"><b>{rating}</b> ({count})</p>⟧'
        '<a class="btn" href="/look/{n}">Quick view</a></div></div>',
    ),
    "shop rows of three": Shape(
        '<div class="shelf"><div class="row">%</div></div>',
        f'<div class="cell">{_IMAGE}<h4>{_LINK}</h4><div>{{price}}</div><small>Item no. {{code}}</small></div>',
        between='</div><div class="row">',
    ),
    "promoted cards": Shape(
        '<div class="ads">%</div>',
        f'<article class="ad"><h2>{_LINK}</h2><span class="price">{{price}}</span><span class="town">{{place}}</span>'
        "</article>",
        odd=f'<article class="ad top"><em>TOP</em><div class="frame"><h2>{_LINK}</h2>'
        '<span class="price">{price}</span><span class="town">{place}</span></div></article>',
    ),
    "media objects": Shape(
        "<div>%</div>",
        f'<div class="media">{_IMAGE}<div class="media-body">{_LINK}</div><small>{{date}}</small></div>',
    ),
    "forum topics": Shape(
        "<table><tr><th>Topic<th>Replies<th>Views<th>Last post</tr>%</table>",
        f'<tr><td>{_LINK}<br><small>by <a href="/u/{{user}}">{{user}}</a> » {{date}}</small><td>{{count}}<td>{{views}}'
        '<td><a href="/u/{replier}">{replier}</a><br>{ago}</tr>',
    ),
    "forum posts": Shape(
        '<div id="thread">%</div>',
        '<div class="post"><div class="who"><a href="/u/{user}">{user}</a><div>Posts: {views}</div>'
        '⟦<div>From: {place}</div>⟧</div><div class="when">Posted {date}</div>'
        '<div class="post-body"><p>{text}</p></div>'
        '<ul><li><a href="/q/{n}">Quote</a><li><a href="#top">Top</a></ul></div>',
    ),
    "link aggregator": Shape(
        "<table>%</table>",
        f'<tr class="thing"><td class="title">{_LINK}⟦ <span class="from">(<a href="/from">{{site}}</a>)</span>⟧</tr>'
        '<tr><td class="sub"><span>{views} points</span> by <a href="/u/{user}">{user}</a> <span>{ago}</span> | '
        '<a href="/hide/{n}">hide</a> | <a href="/talk/{n}">{count} comments</a></tr><tr class="spacer"></tr>',
    ),
    "questions": Shape(
        '<div id="questions">%</div>',
        '<div class="q"><div class="stats"><div><b>{count}</b> votes</div><div><b>{views}</b> views</div></div>'
        f'<div><h3>{_LINK}</h3><div class="excerpt">{{text}}</div><ul>{{tags|<li><a href="/t">%</a></li>|}}</ul>'
        '<div><a href="/u/{user}">{user}</a> asked <span>{ago}</span></div></div></div>',
    ),
    "glossary": Shape("<dl>%</dl>", "<dt>{title}</dt><dd>{text}</dd>"),
    "papers": Shape(
        "<dl>%</dl>",
        '<dt><a href="/item/{n}">{code}</a> [<a href="/pdf/{n}">pdf</a>]</dt><dd><div><span>Title:</span> {title}</div>'
        '<div><span>Authors:</span> {people|<a href="/a">%</a>|, }</div>'
        "⟦<div><span>Comments:</span> {text}</div>⟧</dd>",
    ),
    "bibliography": Shape("<ol>%</ol>", f"<li>{{person}} ({{year}}). {_LINK}. <i>{{firm}}</i>, {{place}}.</li>"),
    "headings with paragraphs": Shape(
        '<div class="entry">%</div>', f"<h2>{_LINK}</h2><p><em>{{date}}</em> by {{person}}</p><p>{{text}}</p>"
    ),
    "blog": Shape(
        "%",
        f'<article><header><h2>{_LINK}</h2><p class="meta"><time>{{date}}</time> · {{person}} · {{count}} min read</p>'
        '</header><p>{text} <a href="/item/{n}">Read more</a></p>'
        '<footer>Tagged {tags|<a href="/t">%</a>|, }</footer></article>',
    ),
    "jobs": Shape(
        "<ul>%</ul>",
        f'<li><h3>{_LINK}</h3><div><span class="x1">{{firm}}</span><span class="x2">{{place}}</span></div>'
        '⟦<div class="x3">{price} an hour</div>⟧<div class="x4">{text}</div><span class="x5">{ago}</span></li>',
    ),
    "cells that shift": Shape(
        "<div>%</div>",
        f'<div class="car"><h3>{_LINK}</h3><ul>⟦<li>{{year}}</li>⟧<li>{{views}} miles</li>⟦<li>{{percent}}</li>⟧'
        "<li>{price}</li></ul></div>",
    ),
    "icons as labels": Shape(
        "<div>%</div>",
        f'<div class="event"><h3>{_LINK}</h3><p><i class="fa fa-calendar"></i> {{date}}</p>'
        '⟦<p><i class="fa fa-user"></i> {person}</p>⟧<p><i class="fa fa-map-marker"></i> {place}</p></div>',
    ),
    "films": Shape(
        "<div>%</div>",
        f'<div class="film"><h3>{_LINK} <span>({{year}})</span></h3><p>{{kind}} | {{count}} min</p>'
        "<p>Director: <a href='/p'>{person}</a> | Stars: {people|<a href='/p'>%</a>|, }</p></div>",
    ),
    "title with a badge": Shape(
        "<div>%</div>",
        '<div class="set"><h3><a href="/item/{n}">{title} <span class="seen">{views} views</span></a></h3>'
        '<p><a href="/org">{firm}</a> - {text}</p></div>',
    ),
    "directory with rules": Shape(
        "<hr>%", "<b>{firm}</b><br>{street}<br>{place}<br>Tel: {phone}<br>⟦Contact: {person}<br>⟧<hr>"
    ),
    "search of 1997": Shape(
        "<dl>%</dl>",
        f"<dt><b>{{percent}}</b> {_LINK}<dd><b>Summary:</b> {{text}}<br>"
        "<i>http://{site}</i> <font size=-1>- size {views} bytes - {day}</font><p>",
    ),
    "lines of 1997": Shape(
        "<p>%</p>",
        f'<img src="/dot.gif"> <b>{{price}}</b> {_LINK} - <i>{{firm}}</i><br>\n',
        odd=f'<img src="/dot.gif"> <b>{{price}}</b> {_LINK} [<a href="/spec/{{n}}">Spec</a>] - <i>{{firm}}</i><br>\n',
    ),
    "concordance": Shape("%", '<br><b><a href="/item/{n}">{firm}</a></b> {text}\n'),
    "paragraphs of 1997": Shape(
        "%", f"<p>{_LINK}<br>{{text}}<br><font size=-1>Score: {{percent}}, Size: {{size}}, Date: {{day}}</font></p>"
    ),
    "lines between a header and a footer": Shape(
        "<b>Matches for your words</b><br>Best first<br><br>%<br>Send your comments to the keeper<br>Last built in May",
        f"{{percent}} {_LINK} ({{size}})<br>",
    ),
    "rules between a header and a footer": Shape(
        "<h2>Members</h2>Listed by town. Ask us to add yours.<hr>%<address>Kept by the <a href=/us>guild</a></address>",
        "{firm}<br><i>{street}</i><br>Tel: {phone}<hr>",
    ),
    "paragraphs between a header and a footer": Shape(
        "Here is what we found.<br><br>%Too many? Try <b>fewer</b> words.<br><br>Thank you for calling.",
        f"{{day}} {_LINK}<br>{{text}}<br><br>",
    ),
    "file index": Shape("<pre>%</pre>", '<a href="/item/{n}">{code}</a>      {day}   {size}\n'),
    "scores before links": Shape("<pre>%</pre>", f"{{rating}} {_LINK}\n"),
    "archive of mail": Shape("<ul>%</ul>", f"<li>{_LINK} <i>{{person}}</i> ({{date}})"),
    "table with no header": Shape(
        "<table>%</table>", f"<tr><td>{{code}}<td>{_LINK}<td>⟦{{state}}⟧<td>{{place}}<td align=right>{{price}}</tr>"
    ),
    "table with group rows": Shape(
        "<table><tr><th>Time<th>Talk<th>Speaker</tr>%</table>",
        f"<tr><td>{{clock}}<td>{_LINK}<td>{{person}}</tr>",
        between="<tr><td colspan=3>Break</tr>",
    ),
    "sections by letter": Shape(
        "<h2>First</h2><ul>%</ul>", f"<li>{_LINK} – {{place}}</li>", between="</ul><h2>Further</h2><ul>"
    ),
    "news in Japanese": Shape(
        '<dl class="news">%</dl>', f'<dt>{{date}}<span class="cat">{{kind}}</span></dt><dd>{_LINK}</dd>', japanese=True
    ),
    "portal in Japanese": Shape("<ul>%</ul>", f"<li>・{_LINK}（{{firm}}）{{date}}</li>", japanese=True),
    "notices in Japanese": Shape("<p>%</p>", f"{{date}}　【{{kind}}】{_LINK}<br>", japanese=True),
    "shop in Japanese": Shape(
        '<div class="items">%</div>',
        f'<div class="item">{_IMAGE}<h2>{_LINK}</h2><div class="p"><span>{{price}}</span>送料無料</div>'
        '⟦<div class="r"><span>{rating}</span><span>({count}件)</span></div>⟧'
        '<div><a href="/shop">{firm}</a></div></div>',
        japanese=True,
    ),
    "jobs in Japanese": Shape(
        "%",
        f'<section class="job"><h2>{_LINK}</h2><p>{{firm}}</p><ul>{{tags|<li>%</li>|}}</ul><table>'
        "<tr><th>仕事内容<td>{text}⟦<tr><th>給与<td>{price}⟧<tr><th>勤務地<td>{place}</table>"
        '<a href="/item/{n}">詳細を見る</a></section>',
        japanese=True,
    ),
    "library in Japanese": Shape(
        "<ol>%</ol>", f"<li>{_LINK}<div>{{person}} 著 / {{firm}} / {{year}}</div></li>", japanese=True
    ),
    "board in Japanese": Shape(
        "<dl>%</dl>",
        "<dt>名前：<b>{person}</b> 投稿日：{date} ID:{code}<dd>{text}<br><br>",
        japanese=True,
    ),
}

_VALUE = re.compile(r"\{(\w+)(?:\|([^|]*)\|([^}]*))?\}")
_OPTIONAL = re.compile("⟦(.*?)⟧")


def _record(pattern, makers, chance, number):
    values = {}

    def value(match):
        name, item, separator = match.groups()
        if name == "n":
            return str(number)
        made = values.setdefault(name, makers[name](chance))
        return separator.join(item.replace("%", each) for each in made) if item else made

    pattern = _OPTIONAL.sub(lambda part: part[1] if chance.random() < 0.6 else "", pattern)
    return _VALUE.sub(value, pattern), values


def _framed(content, number, japanese):
    words = "ホーム 一覧 会社概要 お問い合わせ 検索結果" if japanese else "Home Browse About Contact Results"
    *menu, heading = words.split()
    links = "".join(f'<li><a href="/{at}">{word}</a>' for at, word in enumerate(menu))
    pager = " ".join(f'<a href="?page={at}">{at}</a>' for at in range(1, 6) if at != number)
    return (
        f"<!doctype html><meta charset=utf-8><title>{heading} {number}</title><div id=top><ul>{links}</ul></div>"
        f"<div id=main><h1>{heading}</h1><div>{content}</div><div>{pager}</div></div><div id=end>© Driftwood</div>"
    ).encode()


def pages_of(shape, seed=0, count=4):
    """Each page with its records."""
    chance = Random(seed)
    makers = JAPANESE if shape.japanese else ENGLISH
    pages = []
    for page in range(1, count + 1):
        markup, records = "", []
        for at in range(chance.choice([7, 10, 10])):
            pattern = shape.odd if shape.odd and at % 4 == page % 4 else shape.record
            written, values = _record(pattern, makers, chance, 100 * page + at)
            markup += (shape.between if at and at % 3 == 0 else "") + written
            records.append(values)
        pages.append((_framed(shape.around.replace("%", markup), page, shape.japanese), records))
    return pages
