import signal

import pytest
from websites import Site

# A background job ignores Ctrl-C, and so would the commands that tests start and then interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def serve(monkeypatch):
    """Starts a `Site` with the given routes."""
    for name in "http_proxy", "https_proxy", "all_proxy", "no_proxy":
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    sites = []

    def start(routes, host="127.0.0.1"):
        try:
            sites.append(Site(routes, host))
        except OSError:
            pytest.skip(f"this system has no loopback address {host}")
        return sites[-1]

    yield start
    for site in sites:
        site.server.shutdown()
        site.server.server_close()
