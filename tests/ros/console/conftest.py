import shutil
from contextlib import ExitStack, closing

import pytest

from .browsing import DESKTOP, Page, chromium


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium on PATH: sudo apt install chromium")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser. An error in a script, or a request elsewhere, fails."""
    pages = []
    with ExitStack() as stack:

        def open_page(address, device=DESKTOP):
            context = stack.enter_context(closing(browser.new_context(**device)))
            pages.append(Page(context, address))
            return pages[-1]

        yield open_page
    assert not [fault for page in pages for fault in page.faults]
