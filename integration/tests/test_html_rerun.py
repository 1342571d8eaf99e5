"""The page's "Run it again"."""
import pytest
import test_html
from harness import TESTD

FILE = "tests/a.test.lua"
chromium, page = test_html.chromium, test_html.page


@pytest.mark.parametrize("flags", [[], ["--repeat", 2], ["--each", "device=deck", "--label", "device=deck"]])
def test_run_it_again_is_the_command_of_the_console(desk, page, either, flags):
    source = r"""for _, name in ipairs({ "jump", "jump twice", "it's", "line\nbreak", "caf\xE9" }) do
        test(name, function(t) t.fail() end)
    end
    describe("d", function() afterAll(function() error("no") end) test("x", function(t) t.fail() end) end)"""
    project = desk.project({FILE: source, "tests/broken.test.lua": "not lua", "orkige-test.toml": "seed = 3"})
    live, later = desk.fresh("live").with_suffix(".html"), desk.fresh("later").with_suffix(".html")
    run = desk.run(project, "--html", live, "--seed", 0, "--cvar", "a=1", "-v", *flags, mode=either)
    assert desk.command(TESTD, "report", run.report, "--html", later, "--project", project).code == 0
    printed = sorted(line.partition("rerun: ")[2] for line in run.out.splitlines() if "rerun: " in line)

    def commands(html):
        page.open(html)
        shown = []
        for _ in printed:
            shown.append(page.text(".rerun pre"))
            page.press("j")
        return sorted(shown)

    assert len(printed) >= 8 and commands(live) == printed
    tails = [[command.partition(" --seed")[2] for command in each] for each in (commands(later), printed)]
    assert tails[0] == tails[1] and all(" --test " in tail for tail in tails[0])
