"""Drives a page from `bitopt compare` in headless Chromium. The page must have a gain."""

import sys
from pathlib import Path

from browser import chromium
from measures import CUT_OFF, FAINT

IN_VIEW = (
    "(({ top }) => top >= 0 && top < innerHeight)(document.querySelector('#gain-0').getBoundingClientRect())"
)
COLUMNS = (
    "[...document.querySelector('.assembly tbody tr').cells].map((it) => it.getBoundingClientRect().left)"
)

with chromium() as browser:
    backgrounds = set()
    for theme, width in ("light", 1280), ("dark", 480):
        browser.devtools(
            "Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}]
        )
        browser.resize(width, 600)
        browser.open(Path(sys.argv[1]))
        backgrounds.add(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert browser.evaluate("document.querySelector('.bar i').getBoundingClientRect().width") > 20
        assert not browser.evaluate("document.querySelector('details').open")
        browser.click(".chart a")
        assert browser.evaluate("document.querySelector('details').open") and browser.evaluate(IN_VIEW)
        stock, ours = browser.evaluate(COLUMNS)
        assert ours - stock > width / 3 and browser.texts(".old") and browser.texts(".new")
        browser.evaluate("document.querySelectorAll('details').forEach((it) => (it.open = true))")
        assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert browser.evaluate(FAINT) == []
        # In a narrow window, the tables of the files scroll sideways.
        assert width < 1280 or browser.evaluate(CUT_OFF) == []
    assert len(backgrounds) == 2
    print(*browser.texts("summary .name"), sep="\n")
