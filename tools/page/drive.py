"""Uses the page as a reader would. testdata/dump/page.test writes the pages into the working directory."""

import unittest
from pathlib import Path
from typing import ClassVar
from urllib.parse import parse_qsl, urlencode

from browser import DOWN, ENTER, LEFT, Browser, chromium

MARKUP = "</script><img src=x>"


def bit(register: str, position: int) -> str:
    return f'[data-register="{register}"] [data-bit="{position}"]'


class Page(unittest.TestCase):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())

    def tearDown(self) -> None:
        self.assertEqual(self.browser.console(), [])

    def open(self, name: str, **place: object) -> None:
        self.browser.open(Path(f"{name}.html"), urlencode(place))

    def place(self) -> dict[str, str]:
        return dict(parse_qsl(self.browser.evaluate("location.hash.slice(1)")))

    def text(self, selector: str) -> str:
        return "\n".join(self.browser.texts(selector))

    def test_picks_a_function(self) -> None:
        self.open("small")
        self.assertIn("A2_andir", self.text(".row"))
        self.browser.click("#search")
        self.assertEqual(self.browser.texts("#matches span"), ["field", "flip"])
        self.browser.press("LIP")
        self.assertEqual(self.browser.texts("#matches span"), ["flip"])
        self.browser.click("#match-0")
        self.assertEqual(self.place(), {"function": "flip"})
        strips = ["63" + "?" * 32, "31" + "?" * 32, "31" + "~" * 32, "31" + "~" * 25 + "1~1~~~~", "", ""]
        self.assertEqual(self.browser.texts(".strip"), strips)
        self.assertEqual(len(self.browser.texts('[data-register="%2"] .idle')), 24)
        self.browser.call("/back", {})
        self.assertIn("A2_andir", self.text(".row"))

    def test_pointing_lights_the_origin_and_its_copies(self) -> None:
        self.open("small")
        self.browser.point(bit("%2", 1))
        name = "it.closest('.row').dataset.register + ':' + it.dataset.bit"
        lit = self.browser.evaluate(f"[...document.querySelectorAll('#rows .lit')].map((it) => {name})")
        self.assertEqual(lit, ["%0:6", "%1:1", "%2:1", "%3:1"])
        self.assertEqual(self.browser.texts("#rows .lit.origin"), ["?"])
        self.assertEqual(self.text("#status"), "%2[1] = %0[6], demanded")
        self.browser.point(bit("%2", 20))
        self.assertEqual(self.browser.texts("#rows .lit"), [])

    def test_a_click_explains(self) -> None:
        self.open("small")
        self.browser.click(bit("%2", 1))
        self.assertEqual(self.place(), {"register": "%2", "bit": "1"})
        self.assertEqual(self.browser.texts("#explanation a")[:3], ["%2[1]", "%1[1]", "%0[6]"])
        self.assertIn("physical register", self.text("#explanation .verdict"))
        self.assertIn("S2_extractu", self.text("#explanation .rewrite"))

    def test_steps_through_the_passes(self) -> None:
        self.open("small")
        self.browser.click("#next")
        self.assertEqual(self.text("#rewrites h2"), "Step 1: redundant")
        self.assertEqual(self.browser.texts(".removed .text"), ["%3:intregs = A2_zxth %2", "$r0 = COPY %3"])
        self.assertEqual(self.browser.texts(".added .text"), ["$r0 = COPY %2"])
        self.assertRegex(self.text("#rewrites .rule"), r"^Made [a-z-]+: \w.* its readers read %2$")
        self.browser.click("#next")
        self.assertIn("S2_extractu", self.text(".added"))
        self.browser.click("#before")
        self.assertEqual(self.place(), {"step": "2", "before": "1"})
        self.assertIn("A2_andir", self.text(".removed"))
        self.assertNotIn("S2_extractu", self.text(".row"))

    def test_opens_a_deep_link(self) -> None:
        self.open("small", function="flip", register="%2", bit=5, theme="dark")
        self.assertEqual(self.text("#explanation h2"), "%2[5] = ~%0[37], demanded")
        paper = "getComputedStyle(document.body).backgroundColor"
        dark = self.browser.evaluate(paper)
        self.browser.click("#theme")
        self.assertEqual(self.place()["theme"], "light")
        self.assertNotEqual(self.browser.evaluate(paper), dark)

    def test_says_what_became_of_a_register(self) -> None:
        self.open("small", step=2, register="%1")
        self.assertEqual(self.text("#explanation h2"), "%1 is not defined at this step")
        self.assertIn("frees %1", self.text("#explanation .rewrite"))

    def test_survives_a_stale_link(self) -> None:
        self.open("small", function="gone", step=99, register="%0", bit="x", block=77)
        self.assertEqual(self.text("#status"), "There is no function gone in this page.")

    def test_works_by_keyboard(self) -> None:
        self.open("small")
        self.browser.press(f"/flip{ENTER}g1:4{ENTER}{DOWN}{LEFT}")
        self.assertEqual(self.place(), {"function": "flip", "register": "%2", "bit": "5"})
        self.browser.press(ENTER)
        self.assertEqual(self.text("#status"), "%0[37] is unknown, demanded")
        self.browser.press(f"/field{ENTER}]][b")
        self.assertEqual(self.place(), {"function": "field", "step": "1", "before": "1"})

    def test_draws_the_graph(self) -> None:
        self.open("small")
        self.assertEqual(self.browser.texts("#graph .node.dead text"), ["bb.1"])
        self.assertEqual(len(self.browser.texts("#graph .edge.dead")), 2)
        self.browser.click('#graph .node[data-blocks="2"]')
        self.assertEqual(self.browser.texts("#graph .current text"), ["bb.2"])

    def test_draws_only_the_rows_in_view(self) -> None:
        self.open("long", register="%390")
        self.assertIn("%390:intregs", self.text(".row.chosen"))
        self.assertLess(len(self.browser.texts(".row")), 100)

    def test_names_stay_text(self) -> None:
        self.open("names")
        self.browser.press(f"/<img{ENTER}]")
        self.assertEqual(self.place(), {"function": MARKUP, "step": "1"})
        self.open("names", **self.place())
        self.assertEqual(self.browser.evaluate("document.title"), f"{MARKUP} · names.mir")
        self.assertIn("<img src=y>", self.text(".source"))
        self.assertIn('@"<b>&amp;', self.text(".text"))
        self.browser.click("#search")
        self.assertEqual(self.browser.texts("#matches span"), ["plain", MARKUP, 'it\'s "\\N" <!-- &lt;'])
        self.assertEqual(self.browser.texts("img, .text b"), [])


if __name__ == "__main__":
    unittest.main()
