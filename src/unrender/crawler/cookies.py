"""The cookies of one site: those that the user gave, and those that the site has set since."""

import httpx2

# A cookie is bytes in no known encoding. This codec gives each byte a character that the jar leaves alone, where
# Latin-1 has two that it would strip as spaces.
_ANY_BYTES = "cp437"


class Cookies:
    def __init__(self, given: bytes) -> None:
        self._given = given.decode(_ANY_BYTES)
        self._jar = httpx2.Cookies()

    def keep(self, response: httpx2.Response) -> None:
        response.headers.encoding = _ANY_BYTES
        self._jar.extract_cookies(response)

    def header(self, url: str, of_script: bytes, *, with_given: bool) -> bytes:
        """The Cookie header. Of one name, a script's cookie replaces the site's, and that the user's."""
        request = httpx2.Request("GET", url)
        request.headers.encoding = _ANY_BYTES
        self._jar.set_cookie_header(request)
        pairs: list[str] = []
        for line in self._given if with_given else "", request.headers.get("Cookie", ""), of_script.decode(_ANY_BYTES):
            newer = [pair.strip() for pair in line.split(";") if pair.strip()]
            names = set(map(_name, newer))
            pairs = [pair for pair in pairs if _name(pair) not in names] + newer
        return "; ".join(pairs).encode(_ANY_BYTES)

    def for_scripts(self) -> list[bytes]:
        """Set-Cookie headers for the site's cookies. Scripts never see the user's, which they could pass on."""
        lines = [
            f"{cookie.name}={cookie.value or ''}; Path={cookie.path}" + ("; Secure" if cookie.secure else "")
            for cookie in self._jar.jar
            if "httponly" not in map(str.lower, vars(cookie)["_rest"])  # the jar's own test for it minds the case
        ]
        return [line.encode(_ANY_BYTES) for line in lines]


def _name(pair: str) -> str:
    return pair.partition("=")[0]
