"""The web server. It answers only on loopback, only below a secret path, and only to its own page."""

import re
import secrets
import socket
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route

from unrender.errors import UnrenderError
from unrender.formats import FORMATS, ResultWriter
from unrender.studio import japanese, sandbox, views
from unrender.studio.actions import Edit, perform
from unrender.studio.session import Session
from unrender.template import file

_STATIC = Path(__file__).with_name("static")
_TYPES = {".html": "text/html", ".js": "text/javascript", **sandbox.ASSETS}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


class Studio:
    """Takes its port when it is made, so that `url` can be opened before `run` is called."""

    def __init__(self, session: Session, port: int = 0) -> None:
        self.session = session
        self._lock = threading.Lock()
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise UnrenderError(f"port {port}: {error.strerror}; choose another, or leave out --port") from error
        port = self._socket.getsockname()[1]
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._root = f"/{secrets.token_urlsafe(12)}"  # other users of the machine reach loopback too
        self.url = f"http://127.0.0.1:{port}{self._root}/"
        routes = [
            Route("/state/{page:int}", self._in_turn(self._state)),
            Route("/do/{action}", self._in_turn(self._act), methods=["POST"]),
            Route("/records/{format}", self._in_turn(self._records)),
            Route("/show/{page:int}", self._show),
            Route("/pages/{page:int}/{inner:path}", self._page),
            Route("/{name:path}", _static),
        ]
        app = Starlette(
            routes=[Mount(self._root, routes=routes)],
            middleware=[Middleware(BaseHTTPMiddleware, dispatch=self._guard)],
            exception_handlers=dict.fromkeys([UnrenderError, msgspec.DecodeError, HTTPException], self._refusal),
        )
        config = uvicorn.Config(app, log_config=None, log_level="error", proxy_headers=False, ws="none", lifespan="off")
        self.server = uvicorn.Server(config)

    def run(self) -> None:
        with self._socket:
            self.server.run([self._socket])

    async def _guard(self, request: Request, answer: RequestResponseEndpoint) -> Response:
        host = request.headers.get("host")
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The studio answers only to its own page.", 403)
        if not request.url.path.startswith(self._root):
            return PlainTextResponse("Open the whole address that `unrender studio` printed.", 403)
        response = await answer(request)
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    def _in_turn(self, handler: Callable[[Request, bytes], Response]) -> Callable[[Request], Awaitable[Response]]:
        """The session is for one request at a time; pages and their files are served meanwhile."""

        def locked(request: Request, body: bytes) -> Response:
            with self._lock:
                return handler(request, body)

        async def endpoint(request: Request) -> Response:
            body = bytearray()
            async for chunk in request.stream():
                body += chunk
                if len(body) > file.MAX_TEMPLATE_BYTES:
                    raise HTTPException(413, f"this is over the limit of {file.MAX_TEMPLATE_BYTES >> 20} MB")
            return await run_in_threadpool(locked, request, bytes(body))

        return endpoint

    def _key(self, number: int) -> str:
        if not 0 <= number < len(self.session.pages):
            raise HTTPException(404, "there is no such page")
        return list(self.session.pages)[number]

    def _state(self, request: Request, _: bytes) -> Response:
        return self._view(request, self._key(request.path_params["page"]))

    def _view(self, request: Request, key: str, **more: object) -> Response:
        say = self._wording(request)
        view = views.overview(self.session, say) | {"detail": views.detail(self.session, key, say)} | more
        return Response(msgspec.json.encode(view), media_type="application/json")

    def _act(self, request: Request, body: bytes) -> Response:
        edit = msgspec.json.decode(body, type=Edit)
        key = self._key(edit.page)
        if edit.revision != self.session.revision:
            return self._view(request, key, stale=True)
        return self._view(request, key, **perform(self.session, key, request.path_params["action"], edit))

    def _wording(self, request: Request) -> views.Say:
        """Messages are in the user's language, and name the pages as the table does."""
        is_japanese = request.headers.get("accept-language", "").startswith("ja")
        folder = re.compile(rf"(?:^|(?<=\s)){re.escape(self.session.folder)}")  # only where a name begins

        def say(message: str) -> str:
            message = folder.sub("", message)
            return japanese.translated(message) if is_japanese else message

        return say

    def _refusal(self, request: Request, error: Exception) -> Response:
        message, status = (error.detail, error.status_code) if isinstance(error, HTTPException) else (str(error), 400)
        return PlainTextResponse(self._wording(request)(message), status)

    def _records(self, request: Request, _: bytes) -> Response:
        if (format := request.path_params["format"]) not in FORMATS:
            raise HTTPException(404)
        with TemporaryDirectory() as folder:
            self.session.export(ResultWriter(path := Path(folder, "records"), format))
            return Response(path.read_bytes(), media_type="application/octet-stream")

    def _folder(self, request: Request) -> tuple[sandbox.Folder, str]:
        """The folder of the page asked for, and its address."""
        page = self.session.pages[self._key(number := request.path_params["page"])]
        return sandbox.Folder(page, self.session.places), f"{self._root}/pages/{number}/"

    def _show(self, request: Request) -> Response:
        """A page stands at the address of its own folder, so that its relative addresses lead to its files."""
        folder, address = self._folder(request)
        return RedirectResponse(address + folder.inner)

    def _page(self, request: Request) -> Response:
        folder, address = self._folder(request)
        headers = {"Content-Security-Policy": sandbox.policy(f"http://{request.headers['host']}{address}")}
        inner = request.path_params["inner"]
        if inner[-1:] in ("", "/"):
            page = self.session.pages[self._key(request.path_params["page"])]
            return HTMLResponse(sandbox.shown(page, folder, address), headers=headers)
        if not (path := folder.asset(inner)):
            raise HTTPException(404)
        # A style sheet names its own encoding, or takes the page's.
        return FileResponse(path, headers=headers | {"Content-Type": sandbox.ASSETS[path.suffix.lower()]})


def _static(request: Request) -> Response:
    name = request.path_params["name"] or "index.html"
    for path in _STATIC.iterdir():
        if path.name == name:
            return FileResponse(path, media_type=_TYPES[path.suffix])
    raise HTTPException(404)
