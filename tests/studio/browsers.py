"""A user's mouse and keyboard in Chromium and in Firefox. Neither browser can reach anything but 127.0.0.1.

Playwright drives no Firefox but its own build, so Debian's is driven by Marionette.
"""

import shutil
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

LOOPBACK_ONLY = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
FIREFOX_LOOPBACK_ONLY = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
WIDTH, HEIGHT = 1440, 900
PATIENCE = 30  # seconds
BETWEEN_CLICKS = 0.2  # long enough for a redraw, and short enough for a double click


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra `browser`")
    with playwright.sync_playwright() as driver:
        programs = [*map(shutil.which, ("chromium", "chromium-browser")), driver.chromium.executable_path]
        if not (program := next((each for each in programs if each and Path(each).exists()), None)):
            pytest.skip("needs Chromium")
        with driver.chromium.launch(executable_path=program, args=LOOPBACK_ONLY) as browser:
            yield browser


class Chromium:
    @classmethod
    @contextmanager
    def started(cls, _):
        with chromium() as browser:
            yield cls(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, locale="en-GB"))

    def __init__(self, tab):
        self._tab = tab
        self._protocol = tab.context.new_cdp_session(tab)

    def open(self, url):
        self._tab.goto(url)

    def run(self, function, *arguments):
        return self._tab.evaluate(f"values => ({function})(...values)", list(arguments))

    def drag(self, start, end):
        # Playwright's own drag waits for a timer in every frame, and none runs in the sandbox.
        self._tab.mouse.move(*start)
        for kind, (x, y) in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            self._protocol.send("Input.dispatchMouseEvent", event)

    def click(self, point, times):
        self._tab.mouse.move(*point)
        for count in range(1, times + 1):
            time.sleep(BETWEEN_CLICKS if count > 1 else 0)
            self._tab.mouse.down(click_count=count)
            self._tab.mouse.up(click_count=count)

    def type(self, text):
        self._tab.keyboard.type(text)

    def compose(self, reading, text):
        composition = {"text": reading, "selectionStart": len(reading), "selectionEnd": len(reading)}
        self._protocol.send("Input.imeSetComposition", composition)
        enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        self._protocol.send("Input.dispatchKeyEvent", enter)
        self._protocol.send("Input.insertText", {"text": text})


class Firefox:
    # nsITextInputProcessor is the interface through which an input method speaks to Firefox.
    _COMPOSE = """
        const [reading, text] = arguments;
        const method = Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
        method.beginInputTransactionForTests(window);
        method.setPendingCompositionString(reading);
        method.appendClauseToPendingComposition(reading.length, method.ATTR_RAW_CLAUSE);
        method.flushPendingComposition();
        const enter = new KeyboardEvent("", { key: "Enter", code: "Enter", keyCode: 13 });
        method.keydown(enter, method.KEY_DONT_MARK_KEYDOWN_AS_PROCESSED);
        method.commitCompositionWith(text);
        method.keyup(enter);
    """

    @classmethod
    @contextmanager
    def started(cls, folder):
        marionette = pytest.importorskip("marionette_driver.marionette", reason="needs marionette-driver")
        if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
            pytest.skip("needs Firefox")
        options = {"headless": True, "prefs": FIREFOX_LOOPBACK_ONLY, "workspace": str(folder), "gecko_log": str(folder)}
        driver = marionette.Marionette(bin=program, app="fxdesktop", port=0, **options)
        try:
            driver.start_session()
            driver.set_window_rect(width=WIDTH, height=HEIGHT)
            yield cls(driver)
        finally:
            driver.cleanup()

    def __init__(self, driver):
        self._driver = driver

    def open(self, url):
        self._driver.navigate(url)

    def run(self, function, *arguments):
        return self._driver.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)

    def _mouse_at(self, point):
        return self._driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(*point)

    def drag(self, start, end):
        self._mouse_at(start).pointer_down().pointer_move(*end).pointer_up().perform()

    def click(self, point, times):
        mouse = self._mouse_at(point).click()
        for _ in range(1, times):
            mouse.pause(int(1000 * BETWEEN_CLICKS)).click()
        mouse.perform()
        self._driver.actions.release()  # or the next click would count on from this one

    def type(self, text):
        self._driver.actions.sequence("key", "keyboard").send_keys(text.replace("\n", "\ue006")).perform()

    def compose(self, reading, text):
        with self._driver.using_context("chrome"):
            self._driver.execute_script(self._COMPOSE, [reading, text])


class User:
    """Acts in a studio, and waits until it is done. A selector that begins with "page " is for the shown page."""

    _FIND = """css => css.startsWith("page ")
        ? [...document.getElementById("frame").contentDocument.querySelectorAll(css.slice("page ".length))]
        : [...document.querySelectorAll(css)]"""
    _BOX = """(element, text) => {
        const range = new Range(), node = [...element.childNodes].find(node => text && node.data?.includes(text));
        if (node) range.setStart(node, node.data.indexOf(text));
        if (node) range.setEnd(node, range.startOffset + text.length);
        const box = (node ? range : element).getBoundingClientRect();
        const { x, y } = element.ownerDocument.defaultView.frameElement?.getBoundingClientRect() ?? { x: 0, y: 0 };
        return [x + box.left + 1, x + box.right - 1, y + box.top + box.height / 2].map(Math.round);
    }"""

    def __init__(self, browser):
        self._browser = browser

    def visit(self, client):
        self._browser.open(str(client.base_url))
        self._wait()

    def each(self, css, function, *arguments):
        """What a JavaScript function gives for each element."""
        mapping = f"(css, ...rest) => ({self._FIND})(css).map(element => ({function})(element, ...rest))"
        return self._browser.run(mapping, css, *arguments)

    def texts(self, css):
        return self.each(css, "element => element.matches('input, textarea') ? element.value : element.textContent")

    def style(self, css, name):
        return self.each(css, "(element, name) => getComputedStyle(element).getPropertyValue(name)", name)

    def click(self, css, number=0, *, times=1):
        """Where the element is, whatever lies over it."""
        left, right, middle = self.each(css, self._BOX, "")[number]
        self._browser.click((min(left + 9, (left + right) // 2), middle), times)
        self._wait()

    def press(self, name):
        self.click("button", self.each("button", "button => button.ariaLabel ?? button.textContent").index(name))

    def drag_over(self, css, text):
        left, right, middle = self.each(css, self._BOX, text)[0]
        self._browser.drag((left, middle), (right, middle))

    def type(self, text):
        self._browser.type(text)
        self._wait()

    def compose(self, reading, text):
        """Type a reading into an input method, and take the text for it with Enter."""
        self._browser.compose(reading, text)
        self._wait(lambda: self.texts("input:focus") in ([text], []))
        self._wait()

    def _wait(self, is_done=None):
        end = time.monotonic() + PATIENCE
        while not (is_done() if is_done else self._browser.run("() => document.body.ariaBusy === 'false'")):
            assert time.monotonic() < end, "the studio does not finish"
            time.sleep(0.02)
