"""Headless Chromium and Firefox, looking at a page as a user would."""
import os
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from harness import PATIENCE, wait_for

QUIET = ["disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "no-first-run"]
FETCHED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "orkige-testd/geckodriver/bin"
FIREFOX_SETTINGS = {
    # Whatever it would fetch by itself goes to a closed port of this machine.
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 1,
    "network.proxy.socks_remote_dns": True,
    "network.proxy.failover_direct": False,
    "network.dns.disabled": True,
    "dom.w3c_touch_events.enabled": 1,
    "layout.css.prefers-color-scheme.content-override": 1,
}


def start_chromium():
    """Skips the test if there is none."""
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs python3-selenium")
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in ["headless", "disable-gpu", "disable-dev-shm-usage", *QUIET] + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    chromium = webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)
    chromium.set_page_load_timeout(PATIENCE)
    return chromium


def start_firefox():
    """Skips the test if there is none."""
    webdriver = pytest.importorskip("selenium.webdriver", reason="needs python3-selenium")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver") or shutil.which("geckodriver", path=FETCHED)
    if not program or not driver:
        pytest.skip("needs Firefox, and geckodriver, which ./dev test fetches")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    for name, value in FIREFOX_SETTINGS.items():
        options.set_preference(name, value)
    firefox = webdriver.Firefox(service=webdriver.firefox.service.Service(driver, log_path=os.devnull), options=options)
    firefox.set_page_load_timeout(PATIENCE)
    return firefox


class Page:
    """Elements are named by CSS selectors."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, size=(1440, 900), scheme="light", **link):
        self.driver.get("about:blank")
        if self.driver.name == "firefox":
            frame = self.script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
            self.driver.set_window_size(size[0] + frame[0], size[1] + frame[1])
        else:
            metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.driver.get(path.as_uri() + ("#" + urlencode(link) if link else ""))
        assert self.count("#plain") == 0, self.complaints()
        return self

    def complaints(self):
        """Uncaught errors, refusals by the page's policy and failed requests, since the last call. Firefox tells none."""
        return [] if self.driver.name == "firefox" else [entry["message"] for entry in self.driver.get_log("browser")]

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def count(self, selector):
        return self.script("return document.querySelectorAll(arguments[0]).length", selector)

    def find(self, selector, text=None):
        found = self.driver.find_elements("css selector", selector)
        return found[0 if text is None else [text in each for each in self.texts(selector)].index(True)]

    def click(self, selector, text=None):
        self.find(selector, text).click()

    def press(self, *keys):
        """Each is some text to type, or a key's name such as ARROW_DOWN."""
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    def has_focus(self, selector):
        return self.script("return document.activeElement.matches(arguments[0])", selector)

    def tab_to(self, selector):
        for _ in range(60):
            self.press("TAB")
            if self.has_focus(selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    def wait_for_link(self, part):
        wait_for(lambda: part in self.driver.current_url, f"{part} in the address")

    @property
    def title(self):
        return self.text("main h2 span:last-child")

    @property
    def frame(self):
        return int(self.text(".counter b"))

    @property
    def values(self):
        return dict(zip(self.texts(".values .path"), self.texts(".values .value")))

    def in_view(self, selector):
        """Whether both the top and the bottom of the element can be seen."""
        source = """
            const node = document.querySelector(arguments[0]), box = node.getBoundingClientRect();
            return [box.top + 2, box.bottom - 2].every(y => node.contains(document.elementFromPoint(box.right - 8, y)));"""
        return self.script(source, selector)

    def written(self, selector, repaint):
        """Each text that is drawn on a canvas when these keys are pressed, with its x and y."""
        self.script(
            """
            const canvas = document.querySelector(arguments[0]), pen = canvas.getContext("2d");
            window.written = {};
            pen.fillText = (...call) => {
                window.written[call[0]] = call.slice(1);
                CanvasRenderingContext2D.prototype.fillText.apply(pen, call);
            };""",
            selector,
        )
        self.press(*repaint)
        return self.script("return window.written")

    def painted(self, selector, colour):
        """The box, as (left, top, width, height), around a canvas's pixels of one of the theme's colours."""
        source = """
            const canvas = document.querySelector(arguments[0]), {width, height} = canvas;
            const hex = getComputedStyle(canvas).getPropertyValue("--" + arguments[1]);
            const wanted = [1, 3, 5].map(at => parseInt(hex.substr(at, 2), 16));
            const copy = new OffscreenCanvas(width, height).getContext("2d");
            copy.drawImage(canvas, 0, 0);
            const {data} = copy.getImageData(0, 0, width, height);
            let left = width, top = height, right = -1, bottom = -1;
            for (let i = 0; i < width * height; i++) {
                if (data[4 * i + 3] < 180 || wanted.some((part, c) => Math.abs(data[4 * i + c] - part) > 8)) continue;
                const x = i % width, y = Math.floor(i / width);
                left = Math.min(left, x); right = Math.max(right, x); top = Math.min(top, y); bottom = y;
            }
            return right < 0 ? null : [left, top, right - left + 1, bottom - top + 1];"""
        return self.script(source, selector, colour)
