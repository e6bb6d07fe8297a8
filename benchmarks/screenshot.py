"""Retake docs/page.png: python benchmarks/screenshot.py

It shows the page's own example on the starter index. It needs Chromium on PATH, and looks best
with the font Inter (Debian: fonts-inter).
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from service import serving

TARGET = Path(__file__).parents[1] / "docs" / "page.png"


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("Put chromium on PATH.")
    with serving("starter") as (port, _), sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": 1344, "height": 940})
        page.goto(f"http://127.0.0.1:{port}")
        page.get_by_role("button", name="try an example").click()
        page.locator("li.stated").first.hover()
        page.screenshot(path=TARGET)
    print(f"Wrote {TARGET} ({TARGET.stat().st_size // 1000} kB).")


if __name__ == "__main__":
    main()
