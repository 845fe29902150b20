from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support import needs, panda_milk

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture
def pandas(cli, model):
    """The `report.md` of a run over the example library."""
    model(panda_milk.researcher)
    return Path(cli("ask", panda_milk.QUESTION, "--library", panda_milk.LIBRARY, "--json").json["report"])


@pytest.fixture
def browse():
    """Open a page in Chromium. Run commands first: Playwright takes over the thread's event loop."""
    with ExitStack() as stack:

        def open_page(path, **options):
            chromium = needs.program("chromium")
            try:
                from playwright.sync_api import sync_playwright
            except ImportError:
                needs.missing("playwright")
            browser = stack.enter_context(sync_playwright()).chromium.launch(
                executable_path=chromium, args=_QUIET.split()
            )
            stack.callback(browser.close)
            page = browser.new_page(offline=True, **options)
            requests, errors = [], []
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", errors.append)
            page.on("console", lambda message: errors.append(message.text))
            stack.callback(lambda: _stayed_quiet(path, requests, errors))
            page.goto(path.as_uri())
            return page

        yield open_page


def _stayed_quiet(path, requests, errors):
    """A request that the page's policy blocks shows on the console."""
    assert ({url.partition("#")[0] for url in requests}, errors) == ({path.as_uri()}, [])
