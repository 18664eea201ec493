"""The studio in Chromium, which can reach nothing but 127.0.0.1."""

import json
import shutil
import socket

import pytest
from browsers import chromium
from test_studio import TEAS, commented_out, run, running, written

import unrender

playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra `browser`")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def tab(browser):
    expect.set_options(timeout=20_000)
    with browser.new_context(viewport={"width": 1440, "height": 900}, locale="en-GB") as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", lambda error: faults.append(error))
        yield tab
    assert not faults


def settled(tab):
    expect(tab.locator("body")).to_have_attribute("aria-busy", "false")


def visit(tab, client):
    tab.goto(str(client.base_url))
    settled(tab)
    return tab.frame_locator("#frame")


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()
    settled(tab)


def name_it(tab, name):
    tab.keyboard.type(name)
    tab.keyboard.press("Enter")
    settled(tab)


def cell(tab, page, place):
    return tab.locator("#table tbody tr", has_text=page).locator("td").nth(place)


def drag_over(tab, element, text):
    left, right, middle = element.evaluate(
        """(element, text) => {
            const node = [...element.childNodes].find(node => node.data?.includes(text)), range = new Range();
            range.setStart(node, node.data.indexOf(text));
            range.setEnd(node, range.startOffset + text.length);
            const box = range.getBoundingClientRect(), frame = frameElement.getBoundingClientRect();
            return [frame.x + box.left + 1, frame.x + box.right - 1, frame.y + box.top + box.height / 2];
        }""",
        text,
    )
    # Playwright's own drag waits for a timer in every frame, and none runs in the sandbox.
    protocol = tab.context.new_cdp_session(tab)
    tab.mouse.move(left, middle)
    for kind, x in ("mousePressed", left), ("mouseMoved", right), ("mouseReleased", right):
        protocol.send(
            "Input.dispatchMouseEvent", {"type": kind, "x": x, "y": middle, "button": "left", "clickCount": 1}
        )


def downloaded(tab):
    press(tab, "Download")
    with tab.expect_download() as download:
        press(tab, "JSON")
    return json.loads(download.value.path().read_bytes())


def test_a_page_runs_nothing_and_requests_nothing(tab, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:  # a bare socket also sees connections that send nothing
        far = f"http://127.0.0.1:{other.getsockname()[1]}"
        ran = "top.document.title = 'ran'"
        (tmp_path / "site/items").mkdir(parents=True)
        (tmp_path / "site/near.css").write_text(f"@import '{far}/i.css'; h1 {{ color: red; background: url({far}/b) }}")
        (tmp_path / "site/root.css").write_text("h1 { margin-top: 7px }")
        (tmp_path / "site/items/1.html").write_text(
            f"""<base href="{far}/"><meta http-equiv=refresh content="0; {far}/r"><link rel=preconnect href="{far}">
            <link rel=stylesheet href="{far}/s.css"><link rel=prefetch href="{far}/p"><link rel=icon href="{far}/i">
            <link rel=stylesheet href="../near.css"><link rel=stylesheet href="/root.css">
            <style>@font-face {{ font-family: f; src: url({far}/f) }} h1 {{ font-family: f; font-size: 40px }}</style>
            <script>{ran}</script><script src="{far}/s.js"></script><body onload="{ran}" background="{far}/g">
            <h1 style="padding-left: 9px" onclick="{ran}">&lt;img src="{far}/t" onerror="{ran}"&gt;</h1>
            <img src="{far}/a.png" srcset="{far}/b.png 1x" onerror="{ran}" name=querySelector>
            <a id=far href="{far}/link" ping="{far}/ping" target=_top>away</a> <a id=js href="javascript:{ran}">go</a>
            <form action="{far}/form"><button>send</button><input type=image src="{far}/in"></form>
            <iframe src="{far}/frame"></iframe><iframe srcdoc="<img src={far}/d>"></iframe><embed src="{far}/e">
            <object data="{far}/o"></object><video poster="{far}/v" autoplay><source src="{far}/v.mp4"></video>
            <svg><image href="{far}/svg"/><script>{ran}</script></svg><noscript><img src="{far}/n"></noscript>"""
        )
        with running(tmp_path / "site", tmp_path / "t.json") as client:
            page = visit(tab, client)
            for css in "#far", "#js", "button", "h1":
                page.locator(css).click()
            name_it(tab, "<b>title</b>")
            expect(cell(tab, "1.html", 0)).to_contain_text("<img src=")
            styles = {"color": "rgb(255, 0, 0)", "margin-top": "7px", "font-size": "40px", "padding-left": "9px"}
            for name, value in styles.items():
                expect(page.locator("h1")).to_have_css(name, value)
            assert tab.title() == "unrender studio"
            tab.goto(f"{client.base_url}show/0")  # outside its frame, the page is as harmless
            tab.locator("#far").click()
            assert tab.title() == ""
        other.settimeout(0.5)
        with pytest.raises(TimeoutError):
            other.accept()
        tab.goto("about:blank")  # the same browser does reach that server when nothing holds it back
        tab.goto((tmp_path / "site/items/1.html").as_uri(), wait_until="commit")
        other.settimeout(20)
        other.accept()[0].close()


def test_teach_correct_save_and_extract_the_same(tab, tmp_path):
    pages = shutil.copytree(TEAS, tmp_path / "pages")
    sale = pages / "harbour-smoke.html"
    sale.write_text(sale.read_text("utf-8").replace("£8.90</b>", "£8.90</b> <ins>£6.00</ins>"), "utf-8")
    with running(pages, tmp_path / "teas.json") as client:
        page = visit(tab, client)
        page.locator("h1").click()
        name_it(tab, "name")
        page.locator(".offer b").click()
        name_it(tab, "price")
        drag_over(tab, page.get_by_text("Darjeeling, India"), "India")
        name_it(tab, "country")
        page.get_by_text("muscatel").click()
        name_it(tab, "notes")
        expect(tab.locator("#table tbody tr").first).to_contain_text("does not fit")

        cell(tab, "harbour-smoke", 1).click()
        settled(tab)
        expect(page.locator("[data-u-active]")).to_have_text("£8.90")
        expect(tab.locator(".reason")).to_contain_text("Confidence")
        page.locator("ins").click()
        press(tab, "Use as “price”")
        expect(cell(tab, "harbour-smoke", 1)).to_have_text("£6.00")
        press(tab, "Undo")
        expect(cell(tab, "harbour-smoke", 1)).to_have_text("£8.90")
        page.locator("ins").click()
        tab.keyboard.press("Enter")
        settled(tab)
        tab.reload()
        expect(cell(tab, "harbour-smoke", 1)).to_have_text("£6.00")
        expect(page.locator("h1")).to_have_text("Harbour Smoke")

        press(tab, "Save template")
        records = downloaded(tab)
    assert run("extract", tmp_path / "teas.json", pages) == records
    assert records[1]["price"] == "£6.00"
    assert records[-2] == {
        "_page": str(pages / "silver-heron.html"),
        "name": "Silver Heron",
        "price": "£18.50",
        "country": "China",
        "notes": ["melon", "hay", "honey", "cream"],
    }


def test_addresses_and_repeated_records(tab, tmp_path):
    with running(TEAS, tmp_path / "teas.json") as client:
        page = visit(tab, client)
        page.locator("img").click()
        name_it(tab, "picture")
        page.locator(".grower a").click()
        press(tab, "Link")
        tab.locator("#name").fill("grower")
        press(tab, "Add field")
        page.get_by_text("Pouch, 100 g").click()
        tab.keyboard.type("pack")
        press(tab, "Add field")
        page.get_by_text("Tin, 200 g").click()
        press(tab, "Make “pack” a list of 3")
        page.get_by_text("£56.00").click()
        name_it(tab, "cost")
        record = downloaded(tab)[-2]
    assert (record["picture"], record["grower"]) == ("assets/white.svg", "/growers/old-bridge-cooperative")
    assert record["items"] == [{"pack": "Tin, 125 g", "cost": "£42.55"}, {"pack": "Box, 400 g", "cost": "£120.25"}]


def test_the_keyboard_alone_teaches_and_the_studio_speaks_japanese(tab, tmp_path):
    with running(TEAS, tmp_path / "teas.json") as client:
        visit(tab, client)
        press(tab, "日本語")
        for key in "p", *["ArrowDown"] * 6, "Enter":
            tab.keyboard.press(key)
        tab.keyboard.insert_text("品名")
        name_it(tab, "")
        expect(cell(tab, "silver-heron", 0)).to_have_text("Silver Heron")
        order = tab.locator("#table tbody tr").evaluate_all("rows => rows.map(row => row.cells[0].lastChild.data)")
        shown = order.index("first-light-darjeeling.html")
        for key, step in ("[", -1), ("]", 0), ("]", 1):
            tab.keyboard.press(key)
            expect(tab.locator("#pager h2")).to_have_text(order[(shown + step) % len(order)])
        tab.locator("tbody [tabindex]").focus()
        for key in "ArrowRight", "Enter":
            tab.keyboard.press(key)
        expect(tab.locator("#misfit")).to_contain_text("テンプレートに合いません")
        expect(tab.locator("#misfit")).to_contain_text("共通の目印")
    press(tab, "元に戻す")
    expect(tab.locator("#message")).to_contain_text("スタジオが応答しません")


def test_hidden_parts_can_be_shown_and_a_long_table_scrolls_to_its_end(tab, tmp_path):
    (tmp_path / "pages").mkdir()
    for n in range(10, 80):
        (tmp_path / f"pages/{n}.html").write_text(
            f'<h1>Room {n}</h1><p style="display: none">Seats: <b>{n * 7}</b></p>'
        )
    with running(tmp_path / "pages", tmp_path / "rooms.json") as client:
        page = visit(tab, client)
        expect(page.locator("b")).to_be_hidden()
        press(tab, "Show hidden parts")
        page.locator("b").click()
        name_it(tab, "seats")
        press(tab, "Show hidden parts")
        for count in 40, 65, 70:
            tab.locator("tbody tr").last.scroll_into_view_if_needed()
            expect(tab.locator("tbody tr").nth(count - 1)).to_be_attached()
        cell(tab, "79.html", 0).click()
        expect(page.get_by_text("553")).to_be_visible()


def test_a_column_can_be_a_list(tab, tmp_path):
    (tmp_path / "pages").mkdir()
    for name, walks in {"a": {"Moor": "wet far", "Weir": "flat"}, "b": {"Tor": "steep", "Fen": "mud reeds"}}.items():
        items = (f"<li><h2>{walk}</h2><i>{tags.replace(' ', '</i> <i>')}</i></li>" for walk, tags in walks.items())
        (tmp_path / f"pages/{name}.html").write_text(f"<h1>Walks</h1><ul>{''.join(items)}</ul>")
    with running(tmp_path / "pages", tmp_path / "walks.json") as client:
        page = visit(tab, client)
        page.get_by_text("Moor").click()
        tab.keyboard.type("walk")
        press(tab, "Add field")
        page.get_by_text("Weir").click()
        press(tab, "Make “walk” a list of 2")
        page.get_by_text("wet").click()
        tab.keyboard.type("tags")
        press(tab, "Add as a column of “walk”")
        page.get_by_text("far").click()
        press(tab, "Make “tags” a list of 2")
        records = downloaded(tab)
    assert records[1]["items"] == [{"walk": "Tor", "tags": ["steep"]}, {"walk": "Fen", "tags": ["mud", "reeds"]}]


def test_a_click_means_its_place(tab, tmp_path):
    prices = [("£4.00", "£4.00"), ("£5.00", "£5.00"), ("£10.00", "£12.00")]
    pages = [f"<table><tr><th>Net<td>{net}<tr><th>Gross<td>{gross}</table>" for net, gross in prices]
    with running(written(tmp_path / "pages", pages), tmp_path / "t.json") as client:
        page = visit(tab, client)
        page.locator("td").nth(1).click()
        name_it(tab, "price")
        expect(cell(tab, "2.html", 0)).to_have_text("£12.00")
        page.locator("td").nth(0).click()
        press(tab, "Use as “price”")
        expect(cell(tab, "2.html", 0)).to_have_text("£10.00")
        expect(tab.locator("td.changed")).to_have_text(["£10.00"])
        press(tab, "1 other cell changed")
        expect(tab.locator("#pager h2")).to_have_text("2.html")


def test_a_second_tab_destroys_nothing_and_saving_asks_first(tab, tmp_path):
    with running(TEAS, tmp_path / "t.json") as client:
        page = visit(tab, client)
        page.locator("h1").click()
        name_it(tab, "name")
        visit(other := tab.context.new_page(), client).locator(".offer b").click()
        name_it(other, "price")
        press(tab, "Undo")
        expect(tab.locator("#message")).to_contain_text("another tab")
        expect(tab.locator("#accepted b")).to_have_text(["name", "price"])
        press(tab, "Undo")
        expect(tab.locator("#accepted b")).to_have_text(["name"])
        tab.keyboard.press("Control+Shift+Z")
        expect(tab.locator("#accepted b")).to_have_text(["name", "price"])
        (tmp_path / "t.json").write_text("mine")
        press(tab, "Save template")
        press(tab, "Cancel")
        assert (tmp_path / "t.json").read_text() == "mine"
        press(tab, "Save template")
        press(tab, "Replace it")
        expect(tab.locator("#message")).to_contain_text("t.old-1.json")


def test_language_and_theme_outlive_the_port_and_a_narrow_window_stacks(tab, tmp_path):
    with running(TEAS, tmp_path / "a.json") as first, running(TEAS, tmp_path / "b.json") as second:
        visit(tab, first)
        press(tab, "Light or dark")
        press(tab, "日本語")
        tab.set_viewport_size({"width": 600, "height": 900})
        visit(tab, second)
        expect(tab.locator("html")).to_have_attribute("lang", "ja")
        expect(tab.locator("html")).to_have_css("color-scheme", "dark")
        frame, panel = tab.locator("#frame").bounding_box(), tab.locator("aside").bounding_box()
        assert (frame["width"], panel["width"]) == (600, 600)
        tab.get_by_placeholder("名前だけ").fill("origin")
        tab.keyboard.press("Enter")
        expect(cell(tab, "silver-heron", 0)).to_have_text("Fujian, China")


def test_the_page_is_shown_anew_when_a_template_reads_its_commented_markup(tab, tmp_path):
    pages, makers = commented_out(tmp_path)
    unrender.learn([(pages / "0.html", {"title": "Chair 0"})], pages).save(tmp_path / "t.json")
    unrender.learn([(pages / "0.html", {"maker": makers["0"]})], pages).save(tmp_path / "other.json")
    with running(pages, tmp_path / "t.json") as client:
        frame = visit(tab, client)
        expect(frame.locator("td")).to_have_count(0)
        with tab.expect_file_chooser() as chooser:
            press(tab, "Open…")
        chooser.value.set_files(tmp_path / "other.json")
        expect(frame.locator("[data-u-known]")).to_have_text(makers["0"])
