#!/usr/bin/env python3
"""Usage: drive_browser.py PAGE <STEPS

Opens a file, or an address on 127.0.0.1, in headless Chromium, and uses it with a real mouse and
keyboard. Each step is a line, and ends once any page that it led to has loaded:

  size WIDTH HEIGHT | dark | light | click ELEMENT | drag FROM TO ELEMENT | focus ELEMENT
  key [Shift+]NAME | type TEXT | reload | print EXPRESSION | picture FILE
  tap ELEMENT | wheel ELEMENT

A drag goes across the element, between two shares of its width.

An element is a JavaScript expression, in which `find(SELECTOR, TEXT)` is the first match that
starts with that text. A script's error, or a request for anything but the page, is a failure.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

JsonObject = dict[str, Any]

FIND = """var find = (selector, text = "") =>
    [...document.querySelectorAll(selector)].find((one) => one.textContent.startsWith(text))"""
SETTLE = """new Promise(function wait(done) {
    const isBusy = () => document.querySelector("[aria-busy=true]");
    requestAnimationFrame(() => requestAnimationFrame(() => (isBusy() ? wait(done) : done())));
})"""
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
SHIFT = 8
FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking"


class Browser:
    """Speaks the DevTools protocol, through pipes that Chromium expects as descriptors 3 and 4."""

    def __init__(self, profile: str) -> None:
        sandbox = "--no-sandbox" if os.geteuid() == 0 else ""
        line = f'exec chromium {FLAGS} {sandbox} --remote-debugging-pipe --user-data-dir="$0"'
        self.process = subprocess.Popen(
            ["sh", "-c", f"{line} 3<&0 4>&1 </dev/null >/dev/null 2>&1", profile],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread = b""
        self.origin = "file:"
        self.is_loading = False
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=FIND)

    def receive(self) -> JsonObject:
        assert self.process.stdout
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read(1 << 16) or sys.exit("Chromium has gone")
        text, self.unread = self.unread.split(b"\0", 1)
        message: JsonObject = json.loads(text)
        url = message.get("params", {}).get("request", {}).get("url", "data:")
        method = message.get("method")
        if method == "Runtime.exceptionThrown" or not url.startswith((self.origin, "data:")):
            sys.exit(text.decode())
        if method in ("Page.frameStartedLoading", "Page.frameStoppedLoading"):
            self.is_loading = method == "Page.frameStartedLoading"
        return message

    def ask(self, method: str, **parameters: object) -> JsonObject:
        assert self.process.stdin
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        return message

    def call(self, method: str, **parameters: object) -> JsonObject:
        message = self.ask(method, **parameters)
        if "error" in message:
            sys.exit(json.dumps(message))
        return dict(message["result"])

    def settle(self) -> None:
        """The question fails if its page goes while it waits."""
        for _ in range(5):
            answer = self.ask("Runtime.evaluate", expression=SETTLE, awaitPromise=True)
            if "error" not in answer and not self.is_loading:
                return
            while self.is_loading:
                self.receive()
        sys.exit("the page does not settle")

    def evaluate(self, expression: str) -> JsonObject:
        """The result has `value`, unless that is undefined."""
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            sys.exit(f"{expression}: {answer['result'].get('description')}")
        return dict(answer["result"])

    def open(self, page: str) -> None:
        if page.startswith("http://127.0.0.1:"):
            self.origin = page[: page.index("/", len("http://")) + 1]
        else:
            page = Path(page).resolve().as_uri()
        self.call("Page.navigate", url=page)
        self.settle()

    def point_of(self, element: str, share: float = 0.5) -> JsonObject:
        self.evaluate(f"({element}).scrollIntoView({{block: 'center'}}), {SETTLE}")
        box = self.evaluate(f"({element}).getClientRects()[0].toJSON()")["value"]
        return {"x": box["x"] + box["width"] * share, "y": box["y"] + box["height"] / 2}

    def tap(self, element: str) -> None:
        for kind, points in (("touchStart", [self.point_of(element)]), ("touchEnd", [])):
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)

    def wheel(self, element: str) -> None:
        place = self.point_of(element)
        self.evaluate("void (scrolled = new Promise((done) => onscrollend = () => done()))")
        self.call("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=300, **place)
        self.evaluate("Promise.race([scrolled, new Promise((done) => setTimeout(done, 3000))])")

    def drag(self, element: str, start: float = 0.5, end: float = 0.5) -> None:
        """One that does not move is a click."""
        first = self.point_of(element, start)
        last = self.point_of(element, end) if end != start else first
        moves = [("mouseMoved", last)] if end != start else []
        for kind, place in (("mousePressed", first), *moves, ("mouseReleased", last)):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, keys: str) -> None:
        key = keys.removeprefix("Shift+")
        names = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key) or ord(key.upper())}
        names["modifiers"] = SHIFT if key != keys else 0
        text = "\r" if key == "Enter" else ""
        self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **names)
        self.call("Input.dispatchKeyEvent", type="keyUp", **names)

    def run(self, verb: str, rest: str) -> None:
        if verb == "size":
            width, height = map(int, rest.split())
            screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.call("Emulation.setDeviceMetricsOverride", **screen)
        elif verb in ("dark", "light"):
            scheme = {"name": "prefers-color-scheme", "value": verb}
            self.call("Emulation.setEmulatedMedia", features=[scheme])
        elif verb == "click":
            self.drag(rest)
        elif verb == "drag":
            start, end, element = rest.split(" ", 2)
            self.drag(element, float(start), float(end))
        elif verb == "tap":
            self.tap(rest)
        elif verb == "wheel":
            self.wheel(rest)
        elif verb == "reload":
            self.call("Page.reload")
        elif verb == "focus":
            self.evaluate(f"({rest}).focus()")
        elif verb == "key":
            self.press(rest)
        elif verb == "type":
            self.call("Input.insertText", text=rest)
        elif verb == "print":
            print(self.evaluate(f"String({rest})")["value"])
        elif verb == "picture":
            Path(rest).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
        else:
            sys.exit(f"unknown step: {verb}")
        self.settle()


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            browser.open(sys.argv[1])
            for line in filter(None, map(str.strip, sys.stdin)):
                verb, _, rest = line.partition(" ")
                browser.run(verb, rest)
        finally:
            browser.process.terminate()
            browser.process.wait()


if __name__ == "__main__":
    main()
