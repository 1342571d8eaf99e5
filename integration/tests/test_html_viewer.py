"""The page's trace viewer and its navigation, in Chromium and in Firefox."""
import os
import shutil

import pytest
from browser import Page, start_chromium, start_firefox
from harness import ROOT, wait_for, write
from records import result, summary
from test_html import META, page_of, trace

# If this names a folder, each test leaves a screenshot there.
PICTURES = os.environ.get("ORKIGE_PAGE_PICTURES")
BALL = {"position": [0, 0, 0], "body": "dynamic", "shape": "sphere", "size": [0.5, 0.5, 0.5]}


@pytest.fixture(scope="module", params=[start_chromium, start_firefox], ids=["chromium", "firefox"])
def browser(request):
    driver = request.param()
    yield driver
    driver.quit()


@pytest.fixture
def page(browser, request):
    made = Page(browser)
    yield made
    if PICTURES:
        browser.save_screenshot(f"{PICTURES}/{request.node.name}.png")
    assert made.complaints() == []
    made.script("localStorage.clear()")


def page_of_example(desk, name, test):
    project = shutil.copytree(ROOT / "projects" / name, desk.fresh("game"), ignore=shutil.ignore_patterns("*.test.lua"))
    html = desk.fresh("page").with_suffix(".html")
    assert desk.run(write(project, {"tests/a.test.lua": test}), "--html", html).code == 1
    return html


def page_of_frames(desk, frames):
    numbered = [{"frame": number, "whole": number == 0, **frame} for number, frame in enumerate(frames)]
    return page_of(desk, META, result("a", "fail", scene="s"), trace("a", numbered), summary(failed=1))


def test_a_menu_shows_its_widgets(desk, page):
    test = 'test("a", { play = true }, function(t) t.wait(0.5) t.fail() end)'
    page.open(page_of_example(desk, "tilt-maze", test))
    shown = page.texts(".widgets q")
    assert len(shown) >= 4 and "disabled" in page.texts(".widgets .tag") and page.painted(".scene", "widget")
    drawn = page.written(".scene", "gg")
    assert all(any(text.startswith(each[:8]) for text in drawn) for each in shown)
    page.press("g")
    assert not page.painted(".scene", "widget")
    page.press("g")


def test_a_scene_switch_clears_the_trail_and_is_a_mark(desk, page):
    wall = {**BALL, "body": "static", "position": [9, 0, 0]}
    frames = [{"objects": {"Ball": {**BALL, "position": [min(n, 9), 0, 0]}}} for n in range(14)]
    frames[0].update(scene="scenes/one.oscene", objects={"Ball": BALL, "Wall": wall})
    frames[8]["contacts"] = [{"a": "Ball", "b": "Wall", "begins": True}]
    frames[10]["scene"] = "scenes/two.oscene"
    page.open(page_of_frames(desk, frames), frame=9, test="tests/a.test.lua::a")
    assert {"one", "two"} <= set(page.written(".scrubber canvas", "tt"))
    trail = page.painted(".scene", "dynamic")[2]
    assert page.painted(".scene", "contact")
    page.press("]")
    assert (
        page.frame == 10 and not page.painted(".scene", "contact") and page.painted(".scene", "dynamic")[2] < trail / 4
    )


def test_level_zero_reads_zero(desk, page):
    test = """test("a", { scene = "scenes/switchback.oscene" }, function(t)
    LevelManager.getSingleton():loadLevel(1) t.waitFrames(5) t.fail() end)"""
    page.open(page_of_example(desk, "tilt-maze", test), frame=0, test="tests/a.test.lua::a")
    assert page.values["level"] == "0"
    page.press(".")
    assert page.values["level"] == "0 → 1" and "scene" in page.texts(".strips li")


def falling(desk):
    balls = [{**BALL, "position": [0, -n * n / 9000, 0], "velocity": [0, -n / 75, 0]} for n in range(600)]
    keys = [f"key{n}" for n in range(8)]
    return page_of_frames(
        desk,
        [{"objects": {"Ball": ball}, "values": {"shared.n": str(n)}, "input": keys} for n, ball in enumerate(balls)],
    )


@pytest.mark.parametrize("pressed", [".values button", ".transport [aria-label='Previous frame']", ".tools button"])
def test_the_keys_work_after_a_click(desk, page, pressed):
    page.open(falling(desk), frame=10, test="tests/a.test.lua::a")
    page.click(pressed)
    start = page.frame
    page.press("ARROW_RIGHT")
    assert page.frame == start + 1
    page.press("SPACE")
    wait_for(lambda: page.frame > start + 1, "it to play")


def test_a_pinch_zooms(desk, page):
    page.open(page_of_frames(desk, [{"objects": {"Ball": BALL}}]))
    before = page.painted(".scene", "dynamic")
    x, y = page.script(
        "const box = document.querySelector('.scene').getBoundingClientRect();"
        "return [box.x + box.width / 2, box.y + box.height / 2 + 14].map(Math.round)"
    )

    def finger(side):
        moves = [{"type": "pointerMove", "x": x + side * reach, "y": y, "duration": 20} for reach in range(60, 91, 6)]
        actions = [moves[0], {"type": "pointerDown", "button": 0}, *moves[1:], {"type": "pointerUp", "button": 0}]
        return {"type": "pointer", "id": str(side), "parameters": {"pointerType": "touch"}, "actions": actions}

    page.driver.execute("actions", {"actions": [finger(-1), finger(1)]})
    wait_for(lambda: page.painted(".scene", "dynamic")[2] == pytest.approx(1.5 * before[2], rel=0.05), "the zoom")
    after = page.painted(".scene", "dynamic")
    assert after[0] + after[2] / 2 == pytest.approx(before[0] + before[2] / 2, abs=8)


@pytest.mark.parametrize(
    "row, name", [(".values button", "n"), (".fields button[title='Plot velocity.y']", "Ball velocity.y")]
)
@pytest.mark.parametrize("height", [800, 640])
def test_a_plot_is_in_view_on_a_small_screen(desk, page, row, name, height):
    page.open(falling(desk), size=(1280, height))
    page.click(row)
    assert page.text(".plotted") == name and page.in_view(".plotted") and page.painted(".scrubber canvas", "accent")


def test_a_floor_has_its_own_name(desk, page):
    test = 'test("a", { play = true }, function(t) t.tap("RETURN") t.press("move+x") t.wait(1) t.fail() end)'
    page.open(page_of_example(desk, "jumper-lua", test))
    page.press("g")
    names = page.written(".scene", "ccc")
    assert "Meadow" in names
    assert all(abs(y - names["Meadow"][1]) > 8 for name, (x, y) in names.items() if name in ["Game", "Start", "View"])


def test_the_timeline_tells_tries_from_tests(desk, page):
    first = {**result("a", "fail", player="p", ms=5, at=5), "record": "attempt"}
    last = result("a", player="p", ms=5, at=10, flaky=True, attempts=2)
    page.open(page_of(desk, META, first, last, summary(passed=1, flaky=1)), view="overview")
    assert page.text(".players small") == "1 test, 2 tries" and len(page.texts(".legend li")) == 3
    assert {"a (try 1 of 2)", "a (try 2 of 2)"} <= set(page.written(".chart canvas", "tt"))


def test_a_tilt_shows_its_direction(desk, page):
    page.open(page_of_frames(desk, [{"input": [f"tilt={1.2 if n < 10 else -1.2}"]} for n in range(20)]))
    right, left = (page.painted(".scrubber canvas", colour) for colour in ["dynamic", "kinematic"])
    assert right[0] < left[0] and right[1] < left[1] and {"+", "−"} <= set(page.written(".scrubber canvas", "tt"))


def test_changed_values_are_in_view_and_look_changed(desk, page):
    values = {f"shared.v{n:03}": "0.1234567" for n in range(100)}
    page.open(page_of_frames(desk, [{"values": values}, {"values": {"shared.v090": "0.1234568"}}]))
    assert page.in_view(".values .changed") and page.values["shared.v090"] == "0.1234567 → 0.1234568"


def test_back_returns_to_the_last_test_and_a_reload_keeps_the_theme(desk, page):
    page.open(page_of(desk, META, *(result(name, "fail") for name in "abc"), summary(failed=3)))
    page.press("j", "j")
    assert page.title == "c"
    for name in "ba":
        page.driver.back()
        wait_for(lambda: page.title == name, "the test before")
    page.driver.forward()
    wait_for(lambda: page.title == "b", "the test after")
    page.press("t")
    page.driver.refresh()
    assert page.count("html.dark") == 1 and page.title == "b"


FAINT_TEXTS = """
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    function luminance(colours) {
        for (const colour of colours) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
        const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(part => part / 255)
            .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    }
    const texts = [...document.querySelectorAll(".page *")].filter(node =>
        node.offsetParent && [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim()));
    return [texts.length, texts.flatMap(node => {
        const behind = [];
        for (let each = node; each; each = each.parentElement) behind.unshift(getComputedStyle(each).backgroundColor);
        const [a, b] = [luminance(behind), luminance([getComputedStyle(node).color])];
        return Math.max(a / b, b / a) < 4.5 ? [`${node.className} ${node.textContent} ${a / b}`] : [];
    })];"""


def test_all_text_has_enough_contrast(desk, page):
    tests = """test("fails", { play = true, retries = 1 }, function(t) -- a comment
    local n = 1 t.tap("RETURN") t.press("move+x") print("x") t.wait(0.3) t.truthy(n > 2, "note") end)
test("shaky", { quarantine = "bug" }, error) test("known", { xfail = true }, function(t) t.fail() end)
test("skipped", { skip = true }, print) test("warned", function(t) t.truthy("a", true) end)"""
    page.open(page_of_example(desk, "jumper-lua", tests))
    for keys in ["", "j", "j", "j", "j", "o", "t", "k", "k", "k", "k"]:
        page.press(keys or "g")
        count, faint = page.script(FAINT_TEXTS)
        assert count > 20 and faint == []
