"""How long the studio takes from a click to the redrawn table, in Chromium.

    python -m benchmarks studio [FOLDER...]

Each FOLDER holds the pages of one template. The values taught are those that discovery offers on the first page.
"""

import argparse
import shutil
import threading
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page, sync_playwright

import unrender
from unrender.studio.server import Studio
from unrender.studio.session import Session

LOOPBACK_ONLY = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
TAUGHT = 8
_TIMED_CLICK = """async element => {
    const start = performance.now();
    element.click();
    do await new Promise(requestAnimationFrame); while (document.body.ariaBusy === "true");
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


def value_elements(tab: Page, page: int, kind: str) -> list[Locator]:
    """The visible elements of the single values among the "fields" or the "offers"."""
    found = tab.evaluate(f"fetch('state/{page}').then(answer => answer.json())")["detail"][kind]
    numbers = [number for each in found if isinstance(each["value"], str) for item in each["items"] for number in item]
    elements = (tab.frame_locator("#frame").locator(f'body [data-u-number="{number}"]') for number in numbers)
    return [element for element in elements if element.is_visible()]


def clicks(tab: Page) -> dict[str, list[tuple[float, float]]]:
    """For each kind of click, the seconds that passed and those of the server's CPU."""
    times = defaultdict(list)

    def click(kind: str, target: Locator) -> None:
        start = time.process_time()
        times[kind].append((target.evaluate(_TIMED_CLICK), time.process_time() - start))
        if (message := tab.locator("#message.error")).count():
            print(f"  {kind} was refused: {message.inner_text()[:200]}")
            tab.locator("#message button").click()

    for count, element in enumerate(value_elements(tab, 0, "offers")[:TAUGHT]):
        element.click(force=True)
        if not tab.locator("#name").count():
            continue
        tab.locator("#name").fill(f"field {count}")
        click("add a field", tab.get_by_role("button", name="Add field"))
    taught = tab.locator("#accepted > li").count()
    for name in "title", "price", "code":
        tab.get_by_placeholder("by name").fill(name)
        click("find by name", tab.get_by_role("button", name="Find"))
    click("accept all", tab.get_by_role("button", name="Accept all"))
    for place in range(taught):
        if (cells := tab.locator(f"#table td:nth-of-type({place + 1}):not(.blank, .taught, .doubted)")).count():
            click("open a cell", cells.first)
            click("confirm a cell", tab.get_by_role("button", name="This is right"))
    # Each taught field is corrected on another page, to the value of a discovered one.
    for place in range(taught):
        click("open a cell", tab.locator(f"#table td:nth-of-type({place + 1}):not(.taught)").last)
        page = int(tab.url.rpartition("#")[2]) - 1
        if others := [
            each for each in value_elements(tab, page, "fields") if each.get_attribute("data-u-active") is None
        ]:
            others[place % len(others)].click(force=True)
            if (use := tab.get_by_role("button", name="Use as")).count():
                click("correct a cell", use.first)
                click("undo", tab.get_by_role("button", name="Undo"))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", default=[str(Path(__file__).parents[1] / "examples/teas/pages")])
    for folder in parser.parse_args().folders:
        with TemporaryDirectory() as scratch, sync_playwright() as driver, ExitStack() as stack:
            start = time.perf_counter()
            studio = Studio(stack.enter_context(Session.opened([folder], Path(scratch, "template.json"))))
            print(f"{folder}: {len(studio.session.pages)} pages, ready in {time.perf_counter() - start:.2f} s")
            start = time.process_time()
            for page in studio.session.pages.values():
                unrender.Page(page.html).parsed()
            parse = time.process_time() - start
            threading.Thread(target=studio.run, daemon=True).start()
            with driver.chromium.launch(executable_path=shutil.which("chromium"), args=LOOPBACK_ONLY) as browser:
                tab = browser.new_page(locale="en")
                tab.goto(studio.url)
                tab.wait_for_selector("body[aria-busy=false]")
                for kind, times in clicks(tab).items():
                    waited, cpu = zip(*times, strict=True)
                    print(
                        f"  {kind:<15} median {median(waited):.2f} s, worst {max(waited):.2f} s;"
                        f" server CPU at worst {max(cpu):.2f} s, or {max(cpu) / parse:.0f} parses of all pages"
                    )
            studio.server.should_exit = True


if __name__ == "__main__":
    main()
