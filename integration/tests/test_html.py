"""The page of `--html`, in Chromium."""
import json
import re
import shutil

import pytest
from browser import Page, start_chromium
from harness import ROOT, TESTD, playing, wait_for, write
from records import FILE, result, summary
from service import ENDLESS, Server, many

META = {"record": "meta", "project": "Game", "utc": "2026-01-01T00:00:00Z", "files": 1}
LEVEL = "tests/playthrough.test.lua::the level can be cleared without losing a life"
HOSTILE = "</script><!--<script><img src=x onerror=alert(1)>]]>\"'&amp;\0\x1b\u202eBAD"
SHOWN = "</script><!--<script><img src=x onerror=alert(1)>]]>\"'&amp;\\x00\\x1b\\u202e\\xff"


@pytest.fixture(scope="module")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def page(chromium):
    made = Page(chromium)
    yield made
    assert made.complaints() == []
    made.script("try { localStorage.clear() } catch {}")


def trace(name, frames, **more):
    key = {"record": "trace", "file": FILE, "name": name, "attempt": 1}
    return {**key, "version": 1, "length": frames[-1]["frame"], "frames": frames, **more}


def page_of(desk, *records, project=None):
    """Each BAD in the records becomes a byte that is not UTF-8."""
    artifact, html = desk.fresh("artifact"), desk.fresh("page").with_suffix(".html")
    artifact.write_text("".join(json.dumps(record) + "\n" for record in records).replace("BAD", "\\\\xff"))
    made = desk.command(TESTD, "report", artifact, "--html", html, "--project", project or desk.folder / "absent")
    assert made.code == 0, made.text
    return html


def broken_jumper(desk):
    project = shutil.copytree(ROOT / "projects/jumper-lua", desk.fresh("game"))
    tuning = json.loads((project / "data/tuning.json").read_text())
    return write(project, {"data/tuning.json": json.dumps({**tuning, "jumpSpeed": 4})})


def test_a_broken_jump_on_a_remote_player_shows_the_frame_where_it_went_wrong(desk, page):
    server, html = Server(desk), desk.folder / "report.html"
    server.player("--name", "deck")
    run = server.run(broken_jumper(desk), "--html", html)
    assert run.code == 1 and run.out.endswith(f"report: {run.report}\npage: {html}\n"), run.text

    page.open(html)
    assert page.text(".verdict") == "Failed" and page.count(".message.fail") == page.count(".scene") == 1
    page.click(".row", "the level can be cleared")
    assert "on deck" in page.text(".facts") and "lives after the first gap" in page.text(".message")
    assert "t.eq(run.lives, lives" in page.text(".where .here") == page.text(".following .here")
    assert "jumping the first gap" in page.text(".output pre") and "failed here" in page.text(".counter")
    assert page.frame == run[LEVEL.partition("::")[2]]["frames"] and page.count(".matched") == 1
    assert {"D", "SPACE", "contacts", "events", "prints"} < set(page.texts(".strips li"))

    page.press("[")
    assert page.values["shared.run.lives"] == "3 → 2" and page.texts(".happenings .event") == ["hero.fell"]
    page.press("[")
    assert page.texts(".happenings .contact") == ["Hero touches Step"]
    assert "t.waitUntil" in page.text(".following .here")
    x, y, _ = map(float, page.texts(".object dd")[1].split(","))
    assert 7 < x < 8 and y < 1.3, "the hero is against the step's side, and not on it"

    hit = page.frame
    page.wait_for_link(f"frame={hit}")
    link = page.driver.current_url
    page.driver.get("about:blank")
    page.driver.get(link)
    assert page.frame == hit and page.painted(".scene", "contact")


def test_all_of_it_works_by_keyboard(desk, page):
    html = desk.folder / "report.html"
    desk.run(broken_jumper(desk), "--html", html)
    page.open(html)
    names = page.texts(".row .name")
    for key, place in [("ARROW_DOWN", 1), ("j", 2), ("k", 1), ("HOME", 0)]:
        page.press(key)
        assert page.title == names[place] == page.text("[aria-selected=true] .name")

    page.press("/", "JUMPING first")
    assert page.count(".row") == 1
    page.press("ENTER")
    last = page.frame
    page.press("ARROW_LEFT", ",", ",", ".")
    assert page.frame == last - 2
    page.press("SPACE")
    wait_for(lambda: page.frame == last and page.text(".play") == "Play", "the end of play")
    page.press("v", "c")
    assert page.texts(".tools [aria-pressed=true]") == ["Above", "Follow"]
    page.tab_to("[role=slider]")
    page.press("HOME", "PAGE_UP", "ARROW_RIGHT")
    assert page.frame == 61 and page.find("[role=slider]").get_attribute("aria-valuenow") == "61"
    page.tab_to(".values button")
    page.press("SPACE")
    assert page.text(".plotted") == "game.state" and page.frame == 61

    page.press("?")
    assert page.count("dialog[open]") == 1
    page.press("ESCAPE", "/", "ESCAPE", "o")
    assert page.count("dialog[open]") == 0 and page.texts(".row .name") == names
    page.tab_to(".timeline canvas")
    page.press("END", "+")
    pointed = page.text(".caption")
    page.press("ENTER")
    assert f"::{page.title}: " in pointed


def test_failures_come_first_with_their_calls_tries_skips_and_warnings(desk, page):
    calls = f"scripts/my lib.lua:2\n{FILE}:1"
    project = desk.project({FILE: "outer()", "scripts/my lib.lua": "-- first\ninner()"})
    records = [
        result("passes", output="hello"),
        {"record": "warning", "file": FILE, "name": "passes", "message": "asserts nothing"},
        {"record": "skip", "file": FILE, "name": "later", "message": "not today"},
        result("wobbles", "fail", record="attempt", message="at first"),
        result("wobbles", attempts=2, flaky=True),
        result("breaks", "fail", message="afterEach: scripts/my lib.lua:2: no", stack=calls),
    ]
    page.open(page_of(desk, META, *records, summary(2, 1, skipped=1, flaky=1), project=project))
    assert page.texts(".row .name") == ["breaks", "wobbles", "later", "passes"]
    assert page.text(".here code") == "inner()" and page.texts(".stack button") == calls.split("\n")
    page.click(".stack button", FILE)
    assert page.text(".here code") == "outer()"
    assert page.text(".rerun pre").endswith(f"--test {FILE}::breaks")
    page.press("j")
    assert page.text(".message") == "at first" and page.texts(".tries button") == ["Try 1: failed", "Try 2: passed"]
    page.click(".tries button", "Try 2")
    assert page.count(".message") == 0
    page.press("j")
    assert page.text(".message") == "not today"
    page.click(".chip", "Warned")
    page.click(".row")
    assert page.text(".message") == "warning: asserts nothing" and page.text(".found") == "1 of 4 tests"
    page.script("location.hash = 'test=gone&show=skip'")
    wait_for(lambda: page.texts(".note") == ["This run has no test gone."], "the link to be followed")
    assert page.texts(".row .name") == ["later"]


def test_hostile_text_in_any_field_stays_text(desk, page):
    h, file = HOSTILE, "tests/<b>\u202e.lua"
    project = desk.project({file: h.encode().replace(b"BAD", b"\xff")})
    pose = {"position": [0, 0, 0]}
    frame = {"frame": 0, "whole": True, "at": f"{file}:1", "input": [h], "actions": [h], "events": [h], "printed": h}
    frame |= {"objects": {h: pose, "__proto__": pose}, "values": {h: h, "__proto__": "1"}}
    frame |= {"contacts": [{"a": h, "b": "constructor", "begins": True}]}
    texts = {"message": f"{file}:1: {h}", "stack": h, "output": h, "player": h, "scene": h}
    records = [
        {**META, "project": h, "run": h, "utc": h, "filter": h, "environment": {h: h}},
        result(h, "fail", file=h, **texts),
        {"record": "warning", "file": h, "name": h, "message": h},
        trace(h, [frame], file=h, matched=False, note=h, firstInput=[{"frame": 0, "input": [h]}]),
        result("", "error", file="", message=h),
        summary(0, 1, errors=1, engine=h),
    ]
    html = page_of(desk, *records, project=project)
    assert "\0" not in html.read_bytes().decode()
    page.open(html)
    places = ".project|.problem pre|.row .name|.row .file|h2|.facts|.message.fail|.message.flaky|.stack|.output|.note"
    places += "|.where .here|.following .here|.strips|.path|.value|option|.held kbd|.held .tag|.contact|.event|.printed"
    for place in places.split("|"):
        assert SHOWN in "".join(page.texts(place)), place
    assert page.values["__proto__"] == "1" and "__proto__" in page.texts("option")
    for view, place in [("v", "h2"), ("o", ".players"), ("o", ".warnings"), ("o", ".slowest"), ("o", "dl")]:
        page.press(view)
        assert SHOWN in "".join(page.texts(place)), place
        assert not re.search("[\0\x1b\u202e]", page.text(".page")) and page.count("img, .page script") == 0
    assert "\u202e" not in page.driver.title and "</script>" in page.driver.title


def test_what_a_game_prints_stays_text(desk, either, page):
    html = desk.folder / "report.html"
    body = r'local s = "</script><!--\0\255" print(s) shared[s] = s t.wait(0.1) t.truthy(false, s)'
    run = desk.suite(playing(f'play("a", function(t) {body} end)'), "--html", html, mode=either)
    assert run.code == 1, run.text
    page.open(html)
    assert page.text(".output pre") == "</script><!--\\x00\\xff\n" and body in page.text(".where .here")
    assert "</script><!--" in page.text(".message") and "</script><!--" in page.text(".values .table")


def test_the_policy_lets_no_other_script_run_and_nothing_load(desk, page):
    html = page_of(desk, META, result("a"), summary(1))
    extra = '<script>document.title = "ran"</script><img src="other.png"></body>'
    html.write_text(html.read_text().replace("</body>", extra))
    page.open(html)
    assert page.driver.title == "Passed: Game"
    assert ["Content Security Policy" in complaint for complaint in page.complaints()] == [True, True]


def test_source_is_only_lua_from_inside_the_project(desk, page):
    project = desk.project({"key.txt": "SECRET", "big.lua": "SECRET" * 200_000, "short.lua": "return 1"})
    write(desk.folder, {"outside.lua": "SECRET"})
    (project / "link.lua").symlink_to(desk.folder / "outside.lua")
    paths = ["../outside.lua", f"{desk.folder}/outside.lua", "link.lua", "big.lua", "gone.lua", "short.lua", "key.txt"]
    failures = [result(path, "fail", message=f"{path}:2: no", file=path) for path in paths]
    html = page_of(desk, META, *failures, summary(0, len(paths)), project=project / "project.orkproj")
    assert "SECRET" not in html.read_text()
    page.open(html, test="link.lua::link.lua")
    assert page.text(".where .absent").startswith("No source for link.lua: ")
    page.click(".row", "short.lua")
    assert page.text(".where .absent").startswith("short.lua has no line 2")


def test_shapes_are_drawn_turned_and_from_each_side(desk, page):
    quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
    objects = {
        "plank": {"body": "dynamic", "shape": "box", "size": [4, 1, 3], "rotation": quarter_turn},
        "pill": {"body": "kinematic", "shape": "capsule", "size": [1, 3, 1], "rotation": quarter_turn},
        "zone": {"body": "static", "shape": "sphere", "size": [2, 2, 2], "sensor": True},
        "spawn": {},
    }
    objects = {name: {"position": [8 * i, 0, 0], **pose} for i, (name, pose) in enumerate(objects.items())}
    objects["lost"] = {"position": [None, 0, 0]}
    frames = [{"frame": 0, "whole": True, "objects": objects}, {"frame": 1, "objects": {"plank": None}}]
    page.open(page_of(desk, META, result("a"), trace("a", frames), summary(1)))

    def proportions():
        boxes = [page.painted(".scene", colour) for colour in ("dynamic", "kinematic", "sensor", "marker")]
        return [width / height for _, _, width, height in boxes]

    assert proportions() == pytest.approx([1 / 4, 3, 1, 1], rel=0.15)
    page.click(".tools button", "Above")
    assert proportions() == pytest.approx([1 / 3, 3, 1, 1], rel=0.15)
    page.click(".object option", "plank")
    page.click("[aria-label='Next frame']")
    assert page.painted(".scene", "dynamic") is None and page.texts(".object dt") == ["not in this frame"]


def test_a_trace_says_what_it_lacks_and_where_it_differed(desk, page):
    frames = [
        {"frame": 0, "whole": True, "values": {"old": "1", "kept": "1"}},
        {"frame": 1, "values": {"kept": "2"}},
        {"frame": 900, "whole": True, "values": {"kept": "7"}},
    ]
    differs = {"matched": False, "differsAt": 1, "note": "by luck", "firstInput": [{"frame": 1, "input": ["W"]}]}
    page.open(page_of(desk, META, result("a", "fail"), trace("a", frames, partial=True, **differs), summary(0, 1)))
    differed, gap, partial = page.texts(".note")
    assert "by luck" in differed and "Frames 2 to 899" in gap and "no room" in partial
    assert page.frame == 1 and page.values == {"kept": "1 → 2", "old": "1"}
    assert "first try: W" in page.texts(".strips li") and page.count(".matched") == 0
    page.press(".")
    assert page.frame == 900 and page.values == {"kept": "7"} and "failed here" not in page.text(".counter")
    page.click("[role=slider]")
    assert page.frame == 1


@pytest.mark.parametrize(
    "ending, verdict, problem",
    [
        ([{"record": "start", "file": FILE, "name": "b"}], "Did not finish", f"it was running {FILE}::b"),
        ([result("", "error", file="", message="stopped"), summary(1, errors=1)], "Did not finish", "stopped"),
        ([summary(5)], "Failed", "the summary says 5 passed"),
    ],
)
def test_a_run_that_cannot_be_trusted_is_no_pass(desk, page, ending, verdict, problem):
    page.open(page_of(desk, META, result("a"), *ending))
    assert page.text(".verdict.fail") == verdict and problem in page.text(".problem")
    assert page.driver.title == f"{verdict}: Game"


def test_a_killed_run_leaves_no_stale_pass(desk, page):
    html = page_of(desk, META, result("a"), summary(1))
    running = desk.start(desk.project({FILE: ENDLESS}), "--html", html)
    running.wait_for_start("endless")
    running.process.kill()
    running.finish()
    page.open(html)
    assert page.text(".verdict.fail") == "Did not finish" and page.count(".row") == 0


def test_a_page_that_cannot_be_written_is_an_error(desk):
    project = desk.project({FILE: 'test("a", function(t) t.eq(1, 1) end)'})
    for path in (project / FILE / "report.html", "/dev/full"):
        run = desk.run(project, "--html", path)
        assert run.code == 3 and f"cannot write the HTML report {path}" in run.err and "page:" not in run.out
    assert desk.run(project, "--html", "").code == 2


def test_an_artifact_of_orkige_has_no_times_players_or_source(desk, page):
    page.open(page_of(desk, META, result("a"), result("b", "fail", message=f"{FILE}:3: no"), summary(1, 1)))
    assert page.title == "b" and "the project was not found" in page.text(".where .absent")
    page.press("o")
    assert page.texts(".players li") == ["unnamed2 tests"] and "end to end" in page.text(".timeline .absent")


def test_a_merged_run_has_a_lane_for_each_shards_player(desk, page):
    project, html = desk.project(many(4, 3, "t.eq(1, 1)")), desk.folder / "report.html"
    shards = [desk.run(project, "--shard", f"{i}/2", mode="-j1") for i in (1, 2)]
    for shard, at in zip(shards, (50, 20)):
        shard.report.write_text(re.sub(r'"at":[\d.]+', f'"at":{at}', shard.report.read_text()))
    merged = desk.command(TESTD, "merge", *(s.report for s in shards), "-o", desk.fresh("all"), "--html", html)
    assert merged.code == 0, merged.text
    page.open(html)
    assert page.text(".verdict.pass") == "Passed" and page.text(".found") == "12 tests"
    assert page.texts(".players span") == ["part 1 · p1", "part 2 · p1"]


def test_results_of_one_batch_do_not_overlap(desk, page):
    batch = [result(name, ms=10, at=100, player="p1") for name in "abc"]
    page.open(page_of(desk, META, *batch, summary(3)))
    page.tab_to(".timeline canvas")
    for start in (70, 80, 90):
        page.press("ARROW_RIGHT")
        assert page.text(".caption").endswith(f"10 ms from {start} ms on p1")


def test_it_follows_the_systems_theme_and_fits_a_phone(desk, page):
    frames = [{"frame": 0, "whole": True, "values": {"x" * 300: "y" * 300}}]
    html = page_of(desk, META, result("n" * 300, "fail", message="m" * 300), trace("n" * 300, frames), summary(0, 1))

    def brightness():
        return int(re.findall(r"\d+", page.find("body").value_of_css_property("background-color"))[0])

    page.open(html, size=(380, 700), scheme="dark")
    assert brightness() < 50 and page.script("return document.documentElement.scrollWidth") <= 380
    page.press("t")
    assert brightness() > 200


def test_a_hundred_thousand_tests_make_few_elements(desk, page):
    tests = [result(f"case {i:05}", player=f"p{i % 8}", at=i) for i in range(99_999)]
    page.open(page_of(desk, META, *tests, result("last", "fail", at=1e5), summary(99_999, 1)))
    assert page.title == "last" and page.text(".found") == "100,000 tests" and page.count("*") < 500
    page.press("END")
    assert page.title == "case 99998" == page.text("[aria-selected=true] .name")
    page.script("document.querySelector('.list').scrollTop /= 2")
    wait_for(lambda: "case 49995" in page.texts(".row .name"), "the middle of the list")
    page.press("o", "/", "5432")
    assert page.text(".found") == "20 of 100,000 tests" and page.count("*") < 500


def test_an_expected_failure_is_counted_apart_and_shows_its_reason(desk, page):
    known = result("known", message="failed as expected (bug 7): no", xfail="bug 7")
    page.open(page_of(desk, META, result("passes"), known, summary(passed=2)))
    assert page.text(".verdict") == "Passed"
    assert page.texts(".counts span") == ["1 failed as expected", "1 passed"]
    page.click(".row", "known")
    assert "failed as expected" in page.text(".facts") and "bug 7" in page.text(".message")
