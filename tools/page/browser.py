"""Headless Chromium, driven through chromedriver's HTTP protocol on the loopback interface."""

import base64
import contextlib
import http.client
import json
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ENTER, LEFT, UP, RIGHT, DOWN = "\ue007", "\ue012", "\ue013", "\ue014", "\ue015"
TAB, SHIFT = "\ue004", "\ue008"

FLAGS = ["--headless=new", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server"]
FLAGS += ["--disable-lcd-text"]  # Grey edges on letters make smaller pictures.
# No name resolves, so neither the browser nor a page can reach a network.
FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]


class Browser:
    """One window. Elements are named by CSS selectors, because the page redraws them often."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.path = "/session"
        # Chromium does not start as root with its sandbox.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        wanted = {"goog:chromeOptions": {"args": flags}, "goog:loggingPrefs": {"browser": "ALL"}}
        self.path += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.resize(1440, 900)

    def call(self, command: str, body: object = None, method: str = "POST") -> Any:
        self.connection.request(method, self.path + command, None if body is None else json.dumps(body))
        response = self.connection.getresponse()
        value = json.load(response)["value"]
        if response.status != http.HTTPStatus.OK:
            raise RuntimeError(f"{command}: {value['message']}")
        return value

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.call("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.devtools("Emulation.setDeviceMetricsOverride", **metrics)

    def open(self, page: Path, fragment: str = "") -> None:
        """Loads the page afresh, even if only the fragment differs."""
        self.call("/url", {"url": "about:blank"})
        self.call("/url", {"url": f"{page.resolve().as_uri()}#{fragment}"})

    def evaluate(self, expression: str, *arguments: object) -> Any:
        """The value of a JavaScript expression, once the page has drawn what is pending."""
        drawn = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
        script = f"return {drawn}.then(() => {expression});"
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def texts(self, selector: str) -> list[str]:
        elements = "[...document.querySelectorAll(arguments[0])]"
        return list(self.evaluate(f"{elements}.map((it) => it.textContent)", selector))

    def point(self, selector: str, *more: dict[str, object]) -> None:
        element = self.call("/element", {"using": "css selector", "value": selector})
        move = {"type": "pointerMove", "origin": element, "x": 0, "y": 0}
        self.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": [move, *more]}]})

    def click(self, selector: str) -> None:
        self.point(selector, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def press(self, keys: str, holding: str = "") -> None:
        strokes = [{"type": "keyDown", "value": key} for key in holding]
        strokes += [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        strokes += [{"type": "keyUp", "value": key} for key in holding]
        self.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})

    def screenshot(self) -> bytes:
        self.evaluate("0")
        return base64.b64decode(self.call("/screenshot", method="GET"))

    def console(self) -> list[str]:
        """What the console has shown since the last call."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """A browser that is closed afterwards. Anything on its console is an error."""
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
            browser = Browser(int(next(filter(None, ports))[1]))
            try:
                yield browser
                if messages := browser.console():
                    raise RuntimeError(f"the console shows {messages}")
            finally:
                browser.call("", method="DELETE")
        finally:
            driver.terminate()
