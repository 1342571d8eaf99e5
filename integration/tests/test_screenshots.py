"""Screenshots, from a hand-made player to the artifact, the console and the page."""
import base64
import json
import runpy
import signal

import pytest
from handmade import Caller, Player
from harness import ROOT, TESTD, read_records, wait_for
from records import FILE, artifact, result, summary
from service import Server, credentials
from test_html import META, chromium, page, page_of, trace  # noqa: F401
from test_protocol import pb  # noqa: F401

MIB = 1 << 20
PASS, FAIL, SKIP = "STATUS_PASS", "STATUS_FAIL", "STATUS_SKIP"
ART = runpy.run_path(ROOT / "projects/tools/art.py")
PNG = ART["png"](400, ART["disc"](400))


def padded(size):
    return PNG.ljust(size, b"\xfe")


def pictures(record):
    return [(s.get("name", ""), s["frame"], base64.b64decode(s["png"])) for s in record.get("screenshots", [])]


def stored(name, frame, png=PNG):
    return {**({"name": name} if name else {}), "frame": frame, "png": base64.b64encode(png).decode()}


class Studio:
    """A server whose one player gives each test file one result."""

    def __init__(self, desk, messages):
        self.desk, self.pb = desk, messages
        self.server = Server(desk, "--heartbeat-timeout", 3600, keys=credentials(desk))
        self.attach()

    def attach(self):
        self.caller = Caller(self.pb, self.server, "player")
        self.player = Player(self.caller, b"painter")

    def restart(self):
        self.server.stop(signal.SIGKILL)
        self.caller.channel.close()
        self.server = self.server.again()
        self.attach()

    def start(self, files, *flags):
        project = self.desk.project({f"tests/f{n:02}.test.lua": "" for n in range(files)})
        return self.server.start(project, *flags)

    def answer(self, name, status, *shots):
        lease, messages = self.player.next_lease(), self.pb
        self.player.begin(lease, name)
        shots = [messages.Screenshot(name=title, frame=frame, png=png) for title, frame, png in shots]
        finished = messages.Finished(name=name, status=status, message=b"why", screenshots=shots)
        self.player.report(lease, {"finished": finished}, {"done": messages.Done()})


@pytest.fixture
def studio(desk, pb):  # noqa: F811
    made = Studio(desk, pb)
    yield made
    made.caller.channel.close()


def test_they_reach_the_artifact_through_a_restart_and_no_other_file(desk, studio):
    junit, full = desk.fresh("junit"), padded(2 * MIB)
    running = studio.start(2, "--junit", junit)
    studio.answer(b"full", FAIL, (b"bad \xff", 1, full), (b"n" * 999, 2, full), (b"c", 3, full), (b"", 4, full))
    wait_for(lambda: any("screenshots" in record for record in read_records(running.report)), "the first result")
    wait_for(lambda: "f00" in next(studio.server.state.rglob("settled.jsonl")).read_text(), "the journal")
    studio.restart()
    studio.answer(b"later", PASS, (b"menu", 9, PNG))
    run = running.finish()

    assert run.code == 1 and run.warnings == [] and pictures(run["later"]) == [("menu", 9, PNG)]
    names, frames, pngs = zip(*pictures(run["full"]))
    assert names == ("bad \\xff", "n" * 256, "c", "")
    assert frames == (1, 2, 3, 4) and set(pngs) == {full}
    assert f"\n    screenshots: orkige-testd report {run.report} --project " in run.out
    large = [path for path in desk.folder.rglob("*") if path.is_file() and path.stat().st_size > MIB]
    assert junit.is_file() and {path.name for path in large} == {run.report.name, "tests.jsonl"}


def test_an_attempt_keeps_its_own_and_the_console_names_the_page(desk, studio):
    html = desk.fresh("page")
    running = studio.start(1, "--retries", 1, "--html", html)
    for frame in 1, 2:
        studio.answer(b"a", FAIL, (b"", frame, PNG))
    run = running.finish()
    assert [pictures(record) for record in run.of("attempt") + run.tests] == [[("", 1, PNG)], [("", 2, PNG)]]
    assert f"\n    screenshot: in {html}\n" in run.out


def test_what_breaks_a_tests_limits_is_dropped_with_one_warning(studio):
    running, full = studio.start(4), padded(2 * MIB)
    studio.answer(b"odd", PASS, (b"svg", 1, b"<svg/>"), (b"good", 2, PNG), (b"empty", 3, b""))
    studio.answer(b"large", FAIL, (b"", 1, full + b"x"))
    studio.answer(b"many", PASS, *[(b"n%d" % n, n, full) for n in range(5)])
    studio.answer(b"skipped", SKIP, (b"menu", 1, PNG))
    run = running.finish()
    kept = {name: [shot[0] for shot in pictures(run[name])] for name in run.statuses}
    assert kept == {"odd": ["good"], "large": [], "many": ["n0", "n1", "n2", "n3"], "skipped": []}
    assert run.warnings == [
        "the screenshot 'svg' is not a PNG file, so it was dropped, along with 1 other",
        "the screenshot of the failing frame is larger than 2 MiB, so it was dropped",
        "the screenshot 'n4' would give the test more than 8 MiB, so it was dropped",
    ]


def test_passes_cannot_crowd_out_a_failure(studio):
    running, almost = studio.start(11), padded(2 * MIB - 1024)
    for n in range(10):
        studio.answer(b"pass %d" % n, PASS, *[(b"a", 1, almost)] * 4)
    studio.answer(b"fail", FAIL, (b"", 1, almost))
    run = running.finish()
    assert [len(record.get("screenshots", [])) for record in run.tests] == [4] * 8 + [0, 0, 1]
    [warning] = run.warnings
    assert "a run keeps 128 MiB" in warning and run.out.count(warning) == 1


def test_merge_keeps_them(desk, page):  # noqa: F811
    project = desk.project({FILE: 'test("a", function() end) test("b", function() end)'})
    shards, shots = [], [stored("menu", 3, padded(2 * MIB))] * 4
    for index in 1, 2:
        records = desk.run(project, "--shard", f"{index}/2").records
        shards.append(artifact(desk, *({**r, "screenshots": shots} if r["record"] == "test" else r for r in records)))
    merged, html = desk.fresh("merged"), desk.fresh("page").with_suffix(".html")
    run = desk.command(TESTD, "merge", *shards, "-o", merged, "--html", html, report=merged)
    assert run.code == 0 and run["a"]["screenshots"] == run["b"]["screenshots"] == shots
    assert page.open(html, test=FILE + "::b").count(".screenshots img") == 4


def widths(shown, selector):
    """How wide each image is drawn, once all have been decoded."""
    images = f"[...document.querySelectorAll({json.dumps(selector)})]"
    wait_for(lambda: shown.script(f"return {images}.every(image => image.complete)"), "the images")
    return shown.script(f"return {images}.map(image => image.naturalWidth && image.clientWidth)")


def test_the_page_shows_them_and_enlarges_one(desk, page):  # noqa: F811
    name = "</script><img src=x>"
    failed = result("a", "fail", "why", screenshots=[stored(name, 3), stored("", 40)])
    html = page_of(desk, META, failed, result("b", screenshots=[stored("menu", 1)]), summary(1, 1))
    assert "; img-src data:; " in html.read_text()
    page.open(html)
    assert page.texts("figcaption") == [name + ", frame 3", "Where it failed, frame 40"]
    assert page.texts(".row .tag") == ["screenshot"] * 2
    assert widths(page, "img") == [318, 318]

    for close in lambda: page.press("j", "ESCAPE"), lambda: page.click(".enlarged img"):
        page.click("figure.fail button")
        assert widths(page, ".enlarged img") == [400] and page.text(".enlarged p") == "Where it failed, frame 40"
        close()
        wait_for(lambda: page.count(".enlarged") == 0, "the picture to close")
        assert page.title == "a"
    page.press("j")
    assert page.texts("figcaption") == ["menu, frame 1"]


def test_the_page_says_which_it_had_no_room_for(desk, page):  # noqa: F811
    shots = [stored("a", 1, padded(2 * MIB - 1024))] * 4
    passes = [result(f"p{n}", screenshots=shots) for n in range(5)]
    html = page_of(desk, META, *passes, result("z", "fail", screenshots=shots[:1]), summary(5, 1))
    assert page.open(html).count("img") == 1 and html.stat().st_size < 48 * MIB
    page.click(".row", "p4")
    assert page.count("img") == 0 and "no room" in page.texts("figure .absent")[3]


def test_a_trace_with_only_positions_is_drawn_as_markers(desk, page):  # noqa: F811
    still = {"Floor": {"position": [0, -0.5, 0]}, "Flag": {"position": [30, 1, 0]}}
    frames = [{"frame": n, "objects": {"Hero": {"position": [n / 10, 1, 0], "velocity": [6, 0, 0]}}} for n in (1, 2, 3)]
    frames[0] = {"frame": 1, "whole": True, "objects": still | frames[0]["objects"]}
    page.open(page_of(desk, META, result("a", "fail", scene="s", frames=3), trace("a", frames), summary(0, 1)))
    assert page.frame == 3 and page.count(".note, .following") == 0
    assert page.find(".scene").get_attribute("aria-label") == "Side view of Hero, Floor, Flag"
    assert page.painted(".scene", "dynamic")[2] < 30 and page.painted(".scene", "marker")[2] > 300
    page.press("[")
    assert page.frame == 1 and page.texts(".object dd")[:3] == ["active", "0.1, 1, 0", "6, 0, 0"]
