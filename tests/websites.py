"""Real HTTP servers on loopback, and a made-up shop for them to serve."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

WOODS = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch"]


class Seen(NamedTuple):
    path: str
    headers: dict
    time: float


class Site:
    """`routes` maps a path to HTML, to (status, headers, body), to a list of these to give in turn, or to a function
    of the request that returns one or answers by itself. The path "*" stands for all others."""

    def __init__(self, routes, host):
        self.routes, self.log = routes, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.log.append(Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, time.monotonic()))
                with suppress(ConnectionError):
                    site.answer(self)

            do_POST = do_OPTIONS = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer((host, 0), Handler)
        self.url = f"http://{host}:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def answer(self, request):
        answer = self.routes.get(request.path, self.routes.get("*", (404, {}, "Not found")))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer) and (answer := answer(request)) is None:
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        request.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **headers}.items():
            request.send_header(name, value)
        request.end_headers()
        request.wfile.write(body)

    @property
    def paths(self):
        return [seen.path for seen in self.log if not seen.path.endswith("/robots.txt")]


def redirect(target):
    return 302, {"Location": target}, ""


def anchors(*targets):
    return "".join(f'<a href="{target}">see</a>' for target in targets)


def framed(content, menu=""):
    return (
        f'<html><head><title>Timber Yard</title></head><body><nav><a href="/">Home</a>{menu}</nav>'
        f"<main>{content}</main><footer><p>Open on weekdays</p></footer></body></html>"
    )


def product(number, menu="", more=""):
    rows = {"Wood": WOODS[number % 7], "Price": f"${number * 3 + 5}", "Code": f"TY-{number:04}"}
    table = "".join(f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in rows.items())
    return framed(
        f'<div class="product"><h1>Plank {number}</h1><table>{table}</table><p>Sawn in week {number}.</p></div>{more}',
        menu,
    )


def listing(numbers, more="", menu=""):
    items = "".join(f'<li><a href="/item/{n}">Plank {n}</a> <b>${n * 3 + 5}</b></li>' for n in numbers)
    return framed(f'<h1>Planks</h1><ul class="goods">{items}</ul>{more}', menu)


def story(number, menu=""):
    return framed(f'<article class="story"><h2>News {number}</h2><p>We felled {number} trees.</p></article>', menu)


def shop(lists=20, per_list=4):
    """Products that do not link to each other, behind a paged list, among stories and an endless calendar."""
    menu = anchors(*(f"/news/{n}" for n in range(30)), "/calendar?month=1", "/list")
    routes = {f"/news/{n}": story(n, menu) for n in range(30)}
    routes |= {f"/item/{n}": product(n, menu) for n in range(lists * per_list)}
    for page in range(lists):
        turn = f'<a href="/list?page={page + 2}">Next »</a>' * (page + 1 < lists)
        numbers = range(page * per_list, (page + 1) * per_list)
        routes[f"/list?page={page + 1}" if page else "/list"] = listing(numbers, turn, menu)
    for month in range(500):
        routes[f"/calendar?month={month}"] = framed(
            f'<h3>Month {month}</h3><a href="/calendar?month={month + 1}">Next</a>', menu
        )
    return routes | {"/": framed("<p>Welcome</p>", menu)}
