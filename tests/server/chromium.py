import shutil

import pytest

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture
def page():
    """A page in Chromium that fails the test on a script error or a request to elsewhere."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the 'dev' extra")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium, args=OFFLINE).new_page()
        errors, addresses = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        # What the content security policy blocks is never requested, only logged.
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        yield page
        assert not errors
        assert addresses
        assert all(address.startswith(page.url) for address in addresses)
