"""Uses the page as a reader would. testdata/dump/page.test writes the pages into the working directory."""

import unittest
from pathlib import Path
from typing import ClassVar
from urllib.parse import parse_qsl, urlencode

from browser import DOWN, ENTER, LEFT, RIGHT, SHIFT, TAB, UP, Browser, chromium
from measures import CUT_OFF, FAINT

MARKUP = "</script><img src=x>"


def bit(register: str, position: int) -> str:
    return f'[data-register="{register}"] [data-bit="{position}"]'


class Page(unittest.TestCase):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())

    def setUp(self) -> None:
        self.browser.resize(1440, 900)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.console(), [])

    def open(self, name: str, **place: object) -> None:
        self.browser.open(Path(f"{name}.html"), urlencode(place))

    def place(self) -> dict[str, str]:
        return dict(parse_qsl(self.browser.evaluate("location.hash.slice(1)")))

    def text(self, selector: str) -> str:
        return "\n".join(self.browser.texts(selector))

    def box(self, selector: str) -> dict[str, float]:
        query = "document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
        return dict(self.browser.evaluate(query, selector))

    def focus(self, selector: str) -> None:
        self.browser.evaluate("document.querySelector(arguments[0]).focus()", selector)

    def has_focus(self, selector: str) -> bool:
        return bool(self.browser.evaluate("document.activeElement.matches(arguments[0])", selector))

    def test_picks_a_function(self) -> None:
        self.open("small")
        self.assertIn("A2_andir", self.text(".row"))
        self.browser.click("#search")
        self.assertEqual(self.browser.texts("#matches span"), ["field", "flip"])
        self.browser.press("LIP")
        self.assertEqual(self.browser.texts("#matches span"), ["flip"])
        self.browser.click("#match-0")
        self.assertEqual(self.place(), {"function": "flip"})
        strips = ["63" + "?" * 32, "31" + "?" * 32, "31" + "~" * 32, "31" + "~" * 25 + "1~1~~~~"]
        self.assertEqual(self.browser.texts(".strip:has(.bit)"), strips)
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

    def test_marks_an_instruction_with_no_source_line(self) -> None:
        self.open("source", function="mask")
        rows = self.browser.texts(".source, .text")
        shift = next(at for at, row in enumerate(rows) if "S2_asl_i_r" in row)
        self.assertIn("int f = (x << 20) >> 24;", rows[shift - 1])
        self.assertEqual(rows[shift + 1 : shift + 3], ["no source line", "%2:intregs = A2_tfrsi -2"])
        self.open("small")
        self.assertEqual(self.browser.texts(".source"), [])

    def test_stacks_the_panels_in_a_narrow_window(self) -> None:
        self.browser.resize(640, 900)
        self.open("source", function="mask", register="%3")
        self.assertGreaterEqual(self.box("aside")["top"], self.box("#code")["bottom"])
        self.assertLess(self.box("#explanation h2")["bottom"], 900)
        self.assertIn("S2_asr_i_r_and", self.text(".chosen .text"))
        self.assertEqual(self.browser.evaluate(CUT_OFF), [])

    def test_scrolls_sideways_by_key(self) -> None:
        self.browser.resize(400, 900)
        self.open("small")
        self.focus("#listing")
        left = self.box(".text")["left"]
        self.browser.press(RIGHT * 2, holding=SHIFT)
        self.assertLess(self.box(".text")["left"], left - 150)
        self.browser.press(LEFT * 2, holding=SHIFT)
        self.assertEqual(self.box(".text")["left"], left)

    def test_shows_every_bit_of_a_wide_number(self) -> None:
        self.open("wide")
        self.assertEqual(self.browser.texts('[data-register="%c"] .top'), ["127", "95", "63", "31"])
        self.assertEqual(self.text('[data-register="%c"] .zero'), "\n".join("0" * 64))
        self.browser.press(f"g%c:100{ENTER}")
        self.assertEqual(self.text("#explanation h2"), "%c[100] = 0, demanded")

    def test_shows_a_vector_by_lanes(self) -> None:
        self.open("wide")
        self.assertEqual(self.browser.texts('[data-register="%m"] .strip')[0], "4×31" + "0" * 24 + "=" * 8)
        self.assertIn("(128 bits)", self.text('[data-register="%m"] .known'))
        self.assertEqual(self.browser.texts('[data-register="%mixed"] .top'), ["127", "95", "63", "31"])

    def test_shows_the_chosen_lane_of_an_hvx_vector(self) -> None:
        self.open("hvx")
        self.assertEqual(self.browser.texts('[data-register="%c"] .strip')[0], "64×15" + "0" * 8 + "=" * 8)
        self.assertIn("64 x {[15:8]=0 [7:0]=%a[15:8]} (1024 bits)", self.text('[data-register="%c"] .known'))
        self.browser.press(f"g%c:100{ENTER}")
        self.assertEqual(self.text("#explanation h2"), "%c[100] = %a[108], demanded")
        self.assertEqual(self.text('[data-register="%c"] .top'), "111")
        self.assertEqual(self.browser.texts(f"{bit('%c', 100)}.cursor, {bit('%a', 108)}.lit"), ["?", "="])
        self.browser.press(LEFT * 12)
        self.assertEqual(self.text('[data-register="%c"] .top'), "127")

    def test_marks_boxes_that_stand_for_several_bits(self) -> None:
        self.open("hvx", register="%turned", bit=100)
        self.assertEqual(self.browser.texts('[data-register="%turned"] .lanes'), ["8b", "8b", "16×"])
        self.assertEqual(self.text("#explanation h2"), "%turned[100] = %a[108], demanded")

    def test_brings_the_explanation_into_view(self) -> None:
        self.open("masks", step=1)
        self.browser.evaluate("document.getElementById('panels').scrollTop = 600")
        self.assertLess(self.box("#explanation h2")["bottom"], self.box("#panels")["top"])
        self.browser.click(bit("%1", 3))
        self.assertGreaterEqual(self.box("#explanation h2")["top"], self.box("#panels")["top"])

    def test_keeps_the_focus_on_a_followed_link(self) -> None:
        self.open("small", register="%2", bit=1)
        self.focus("#explanation a")
        self.browser.press(TAB + ENTER)
        self.assertEqual(self.text("#explanation h2"), "%1[1] = %0[6], demanded")
        self.assertTrue(self.has_focus("#explanation a"))
        self.browser.press(TAB + ENTER)
        self.assertEqual(self.text("#explanation h2"), "%0[6] is unknown, demanded")

    def test_reaches_stores_and_branches_by_keyboard(self) -> None:
        self.open("small", function="flip", register="%2")
        self.focus("#listing")
        self.browser.press(DOWN)
        self.assertIn("S2_storerb_io", self.text(".chosen"))
        self.assertEqual(self.browser.texts("#explanation li"), ["%0[31:0]", "%2[7:0]"])
        self.browser.press(UP)
        self.assertEqual(self.place()["register"], "%2")
        self.open("small", register="%4")
        self.focus('#explanation a[href*="inst="]')
        self.browser.press(ENTER)
        self.assertIn("J2_jumpf", self.text(".chosen"))
        self.assertTrue(self.has_focus("#explanation, #explanation *"))

    def test_prefers_the_function_with_the_very_name(self) -> None:
        for typed in "stbi_loadf", "stbi_loadf ":
            self.open("source")
            self.browser.press(f"/{typed}{ENTER}")
            self.assertEqual(self.place(), {"function": "stbi_loadf"})

    def test_finds_source_names(self) -> None:
        self.open("source")
        self.browser.press(f"/video::green{ENTER}gshifted{ENTER}")
        self.assertEqual(self.place()["function"], "_ZN5video5greenEj")
        self.assertIn("shifted = %1: [31:27]=0", self.text(".chosen .known"))
        self.browser.press(f"/mask{ENTER}gpage.cpp:4{ENTER}")
        self.assertIn("S2_asl_i_r", self.text(".chosen"))

    def test_a_card_leads_to_a_register_that_the_same_pass_made(self) -> None:
        self.open("cards", function="split", step=1)
        self.assertRegex(self.text("#rewrites .rule:last-child .old"), r"COPY %\d+\.isub")
        self.browser.click("#rewrites .rule:last-child .rewrite")
        self.assertIn("A4_bitspliti", self.text(".row.chosen"))
        self.assertEqual(self.browser.texts("#graph .current text"), ["bb.1"])

    def test_marks_a_block_that_is_clicked_in_the_graph(self) -> None:
        self.open("small")
        self.browser.click('#graph .node[data-blocks="2"]')
        self.assertEqual(self.browser.texts(".row.chosen b"), ["bb.2"])

    def test_marks_the_store_of_a_card(self) -> None:
        self.open("cards", function="store", step=1)
        self.browser.click("#rewrites .rewrite")
        self.assertIn("S2_storer", self.text(".row.chosen"))

    def test_goes_to_a_typed_bit_or_says_that_there_is_none(self) -> None:
        self.open("small", function="flip")
        self.browser.press(f"g%0[50]{ENTER}")
        self.assertEqual(self.text("#explanation h2"), "%0[50] is unknown, not demanded")
        self.browser.press(f"g%0:99{ENTER}")
        self.assertEqual(self.text("#status"), "%0 has no bit 99: its bits are 0 to 63.")
        self.assertEqual(self.place()["bit"], "50")

    def test_keeps_the_theme_after_going_back(self) -> None:
        self.open("small", theme="light")
        self.browser.click("#next")
        self.browser.click("#theme")
        self.browser.call("/back", {})
        self.assertEqual(self.place(), {"theme": "dark"})
        self.assertEqual(self.browser.evaluate("getComputedStyle(document.body).colorScheme"), "dark")

    def test_the_legend_explains_the_marks(self) -> None:
        self.open("small")
        for meaning in "+ added", "− removed", "! rewrite declined", "undemanded: no effect depends on it":
            self.assertIn(meaning, self.text("#legend"))

    def test_cards_show_instructions_as_the_listing_does(self) -> None:
        self.open("cards", function="fresh", step=1)
        added = [text.removeprefix("+ ") for text in self.browser.texts("#rewrites .new")]
        self.assertGreater(len(added), 1)
        self.assertEqual(added, self.browser.texts(".row.added .text"))

    def test_a_declined_card_shows_both_costs(self) -> None:
        self.open("cards", function="dear", step=1)
        self.assertRegex(self.text("#rewrites .declined"), r"cost \d+ before, \d+ after")

    def test_no_text_is_cut_off_or_faint(self) -> None:
        self.browser.resize(1280, 720)
        places: list[tuple[str, dict[str, object]]] = [
            ("source", {"function": "stbi_loadf_from_memory", "register": "%0", "theme": "light"}),
            ("hvx", {"register": "%turned", "theme": "dark"}),
        ]
        for theme in "light", "dark":
            places.append(("small", {"step": 2, "register": "%2", "bit": 1, "theme": theme}))
            places.append(("cards", {"function": "dear", "step": 1, "theme": theme}))
        for name, place in places:
            with self.subTest(name=name, place=place):
                self.open(name, **place)
                self.assertEqual(self.browser.evaluate(f"[{CUT_OFF}, {FAINT}]"), [[], []])


if __name__ == "__main__":
    unittest.main()
