"""Takes a picture of a page from `bitopt dump`, and says how soon the page was usable."""

import argparse
from pathlib import Path

from browser import chromium


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--place", default="", help="the fragment of the URL, such as step=1&theme=dark")
    parser.add_argument("--size", nargs=2, type=int, default=[1440, 900], metavar=("WIDTH", "HEIGHT"))
    arguments = parser.parse_args()
    with chromium() as browser:
        browser.resize(*arguments.size)
        browser.devtools("Performance.enable")
        browser.open(arguments.page, arguments.place)
        milliseconds, rows = browser.evaluate("[performance.now(), document.querySelectorAll('.row').length]")
        metrics = {it["name"]: it["value"] for it in browser.devtools("Performance.getMetrics")["metrics"]}
        print(f"{rows} rows drawn after {milliseconds / 1000:.2f} s; {metrics['ProcessTime']:.2f} s of CPU")
        arguments.picture.write_bytes(browser.screenshot())


if __name__ == "__main__":
    main()
