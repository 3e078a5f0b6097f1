"""Draws the results as pairs of bars. The colours suit a light page and a dark one, so it needs no theme."""

from collections.abc import Mapping
from dataclasses import dataclass
from xml.sax.saxutils import escape

from code_size import METRICS
from filter_speed import peak
from results import RIVALS, Result, saving, total

# The parts of the benchmark that it shows.
PARTS = ("code", "passes", "filter")
INK = "#768390"
COLOURS = {"llvm": "#9198a1", "bitopt": "#2f81f7"}
COLUMNS, PANEL_WIDTH, PANEL_HEIGHT = 3, 280, 100
NAME_WIDTH, BAR_WIDTH, BAR_HEIGHT, BAR_PITCH = 50, 150, 18, 24


@dataclass(frozen=True)
class Panel:
    title: str
    # A format for one value.
    label: str
    values: dict[str, float]


def panels(results: Mapping[str, Result]) -> list[list[Panel]]:
    """One row for what is saved and one for what it costs, of the parts that have been run."""
    savings, costs = [], []
    if "code" in results:
        for metric, title in METRICS.items():
            values = {
                who: share
                for who in RIVALS
                if (share := saving(results["code"].rows, who, metric)) is not None
            }
            if values:
                savings.append(Panel(f"{title} saved", "{:.2%}", values))
    if "passes" in results:
        rows = results["passes"].rows
        costs.append(
            Panel(
                "Time in the passes, in llc", "{:.2f} s", {who: total(rows, who, "passes") for who in RIVALS}
            )
        )
    if "filter" in results:
        rows = results["filter"].rows
        costs.append(Panel("Time as a filter", "{:.2f} s", {who: total(rows, who, "wall") for who in RIVALS}))
        costs.append(Panel("Peak memory as a filter", "{:.0f} MiB", {who: peak(rows, who) for who in RIVALS}))
    return [row for row in (savings, costs) if row]


def text(x: float, y: float, words: str, weight: int = 400) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" font-weight="{weight}">{escape(words)}</text>'


def draw_panel(panel: Panel, left: int, top: int) -> list[str]:
    """Bars start from zero, and a negative one points left."""
    low, high = min(0, *panel.values.values()), max(0, *panel.values.values())
    scale = BAR_WIDTH / (high - low or 1)
    zero = left + NAME_WIDTH - low * scale
    shapes = [text(left, top + 18, panel.title, 600)]
    for index, (who, value) in enumerate(panel.values.items()):
        y = top + 30 + index * BAR_PITCH
        start, end = sorted((zero, zero + value * scale))
        shapes += [
            text(left, y + 14, RIVALS[who]),
            f'<rect x="{start:.1f}" y="{y}" width="{end - start:.1f}" height="{BAR_HEIGHT}" fill="{COLOURS[who]}"/>',
            text(end + 6, y + 14, panel.label.format(value), 600),
        ]
    return shapes


def draw(rows: list[list[Panel]]) -> str:
    width, height = COLUMNS * PANEL_WIDTH, len(rows) * PANEL_HEIGHT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"',
        f'  role="img" font-family="system-ui, Helvetica, Arial, sans-serif" font-size="14" fill="{INK}">',
        "<title>bitopt beside LLVM's bit passes</title>",
    ]
    for down, row in enumerate(rows):
        for across, panel in enumerate(row):
            lines += draw_panel(panel, 4 + across * PANEL_WIDTH, down * PANEL_HEIGHT)
    return "\n".join([*lines, "</svg>", ""])
