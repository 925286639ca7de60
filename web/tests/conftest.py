"""The built site, served from a sub-path with no special headers, and headless Chromium to drive it."""

import contextlib
import functools
import http.server
import io
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import Error, sync_playwright

WEB = Path(__file__).parents[1]
# Only a hung page takes this long. Nothing is asserted about speed.
PATIENCE_S = float(os.environ.get("PATIENCE_S", "180"))
VISITS = pytest.StashKey()
SOFTWARE_GRAPHICS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
DESKTOP = {"viewport": {"width": 1024, "height": 640}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "has_touch": True,
    "is_mobile": True,
    "user_agent": "Mozilla/5.0 (Linux; Android 14) AppleWebKit/537.36 Chrome/130.0 Mobile Safari/537.36",
}
TURNED_PHONE = {**PHONE, "viewport": {"width": 844, "height": 390}}


def native(*arguments):
    """Runs the command line."""
    program = [os.environ["CROWNSHY"]] if "CROWNSHY" in os.environ else ["cargo", "run", "--quiet", "--"]
    subprocess.run([*program, *map(str, arguments)], check=True, cwd=WEB.parent)


def leaves_in(picture, box):
    """The green pixels in a part of a picture, by their places."""
    places = [(x, y) for y in range(box[1], box[3], 2) for x in range(box[0], box[2], 2)]
    pixels = ((place, picture.getpixel(place)) for place in places)
    return [place for place, (red, green, blue) in pixels if green > red + 15 and green > blue + 20]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Visit:
    """One tab. The page's title says what is on show, and its pixels show the rest."""

    def __init__(self, context, site):
        self.site, self.page, self.errors, self.requests = site, context.new_page(), [], []
        self.is_touch = context.pages[0].evaluate("navigator.maxTouchPoints > 0")
        self.page.set_default_timeout(PATIENCE_S * 1000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        context.on("request", lambda request: self.requests.append(request.url))

    def second_tab(self):
        """An empty tab of the same profile, which shares this one's storage."""
        return Visit(self.page.context, self.site)

    def open(self, words, address=None):
        self.page.goto(address or self.site)
        self.wait_for_title(words)
        return self

    def wait_until(self, what, holds):
        deadline = time.monotonic() + PATIENCE_S
        while not holds():
            assert not self.errors and time.monotonic() < deadline, (what, self.page.title(), self.errors)
            self.frames(1)

    def wait_for_title(self, words):
        self.wait_until(words, lambda: words in self.page.title())

    def frames(self, count=3):
        for _ in range(count):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def picture(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def leaves(self, box):
        return leaves_in(self.picture(), box)

    def plant(self, box):
        """Waits for a plant in a part of the screen, and returns its leaves."""
        self.wait_until("a plant", lambda: len(self.leaves(box)) > 800)
        return self.leaves(box)

    def press(self, *places):
        for x, y in places:
            if self.is_touch:
                self.page.touchscreen.tap(x, y)
            else:
                self.page.mouse.move(x, y)
                self.frames(2)
                self.page.mouse.click(x, y)
            self.frames()

    def download(self, folder, *places):
        """Presses the places, and returns the path of the file that then arrives."""
        with self.page.expect_download() as arrival:
            self.press(*places)
        arrival.value.save_as(folder / arrival.value.suggested_filename)
        return folder / arrival.value.suggested_filename

    def swipe(self, *fingers):
        """Each finger is where it starts and where it ends."""
        session = self.page.context.new_cdp_session(self.page)
        for step in range(6):
            share = max(step - 1, 0) / 4
            points = [
                {"id": number, "x": x + share * (to_x - x), "y": y + share * (to_y - y)}
                for number, ((x, y), (to_x, to_y)) in enumerate(fingers)
            ]
            session.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
            self.frames(2)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.frames()

    def drop(self, *paths):
        files = [[path.name, list(path.read_bytes())] for path in paths]
        self.page.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                files.forEach(([name, bytes]) => dataTransfer.items.add(new File([new Uint8Array(bytes)], name)));
                dispatchEvent(new DragEvent("drop", { dataTransfer }));
            }""",
            files,
        )

    def drop_folder(self, path):
        """No script can make a folder, so the browser itself is asked to drop it."""
        session = self.page.context.new_cdp_session(self.page)
        drag = {"x": 600, "y": 300, "data": {"items": [], "files": [str(path)], "dragOperationsMask": 1}}
        for step in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": step, **drag})


@pytest.fixture(scope="session")
def site():
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=WEB))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/dist/"
    server.shutdown()


@pytest.fixture(scope="session")
def launch():
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield lambda flags: playwright.chromium.launch(executable_path=program, args=flags)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """A test that fails leaves a screenshot of each tab."""
    try:
        return (yield)
    except Exception:
        for number, page in enumerate(page for each in item.stash.get(VISITS, []) for page in each.page.context.pages):
            path = item.funcargs["tmp_path"] / f"tab_{number}.png"
            with contextlib.suppress(Error):
                page.screenshot(path=path)
                print(f"Screenshot: {path}")
        raise


@pytest.fixture
def visit(site, launch, request, tmp_path):
    """Opens a tab in a fresh profile. It must never ask for anything outside the site."""
    visits = request.node.stash[VISITS] = []

    def new(device, flags=SOFTWARE_GRAPHICS):
        visits.append(Visit(launch(flags).new_context(**device), site))
        return visits[-1]

    yield new
    for each in visits:
        each.page.context.browser.close()
        assert all(url.startswith((site, "blob:")) for url in each.requests), each.requests
