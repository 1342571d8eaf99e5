"""A project goes from client to server to player by its digests."""
import hashlib
import os
import random

import pytest
from harness import wait_for, write
from service import Server, busy, many

READS = 'test("reads", function(t) t.eq(data.read("data/x.txt"), "%s") end)'
FILES = {"tests/a.test.lua": READS % "first", "data/x.txt": "first"}


@pytest.fixture
def server(desk):
    return Server(desk, "--metrics", "127.0.0.1:0")


def moved(server):
    metrics = server.metrics()
    return [metrics.get(f'orkige_content_files_total{{direction="{way}"}}', 0) for way in ["in", "out"]]


def entry(store, content):
    digest = hashlib.sha256(content).hexdigest()
    return store / "objects" / digest[:2] / digest[2:]


def damage(path, silently):
    before = path.stat()
    path.chmod(0o600)
    path.write_bytes(b"x" * before.st_size)
    if silently:
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_what_is_missing_moves(desk, server):
    big = random.Random(1).randbytes(5_000_000)
    project = desk.project({**FILES, "assets/big.bin": big, "assets/twin.bin": big, "empty": "", ".git/HEAD": "x"})
    player = server.player()
    server.run(project).assert_passed(1)
    assert entry(player.cache, big).read_bytes() == big
    # The list of files moves too.
    assert moved(server) == [7, 7]
    server.run(project).assert_passed(1)
    assert moved(server) == [7, 7]
    write(project, {"data/x.txt": "other"})
    assert server.run(project).statuses == {"reads": "fail"}
    assert moved(server) == [9, 9]


def test_edits_made_during_a_run_do_not_reach_it(desk, server):
    project = desk.project(FILES)
    running = server.start(project)
    wait_for(server.runs, "the run")
    write(project, {"data/x.txt": "later", "tests/a.test.lua": "broken", "tests/b.test.lua": "broken"})
    server.player()
    running.finish().assert_passed(1)


def test_links_and_odd_names_mean_the_same_as_locally(desk, server):
    source = (
        'test("linked", function(t) t.eq(data.read("data/in.txt"), "first") t.isnil(data.read("data/out.txt")) end)'
    )
    project = desk.project({**FILES, "more/é %41 b.test.lua": source})
    (desk.folder / "secret").write_text("secret")
    (project / "data/in.txt").symlink_to("x.txt")
    (project / "data/out.txt").symlink_to(desk.folder / "secret")
    (project / "tests/more").symlink_to("../more")
    (project / "tests/loop").symlink_to(".")
    server.player()
    remote = server.run(project)
    remote.assert_passed(2)
    assert remote.verdicts == desk.run(project, mode="-j1").verdicts
    assert not entry(server.state / "server/content", b"secret").exists()


@pytest.mark.parametrize("silently", [False, True])
@pytest.mark.parametrize("where", ["player", "server", "both"])
@pytest.mark.parametrize("name", ["data/x.txt", "project.orkproj"])
def test_a_damaged_entry_is_fetched_again(desk, server, where, silently, name):
    project, player = desk.project(FILES), server.player()
    server.run(project).assert_passed(1)
    content = (project / name).read_bytes()
    if where != "player":
        damage(entry(server.state / "server/content", content), silently)
    if where == "server":
        player.stop()
        player = server.player()
    else:
        damage(entry(player.cache, content), silently)
    server.run(project).assert_passed(1)
    assert entry(player.cache, content).read_bytes() == content


def test_content_that_the_server_lost_is_sent_again_once(desk, server):
    project = desk.project({**FILES, "tests/b.test.lua": f'test("slow", function() {busy(0.5)} end)'})
    running = server.start(project)
    wait_for(server.runs, "the run")
    entry(server.state / "server/content", b"first").unlink()
    server.player()
    running.finish().assert_passed(2)
    assert server.log.count(": received ") <= 1 + server.log.count("missing or damaged")


def test_a_player_that_cannot_use_its_cache_is_left_out_while_another_can(desk, server):
    project = desk.project(many(4, 1))
    server.player("--name", "bad", "--cache-dir", project / "project.orkproj/cache")
    alone = server.run(project)
    assert alone.code == 3 and "player bad cannot get the project" in alone.err
    server.player()
    server.wait_for_players(2)
    run = server.run(project)
    run.assert_passed(4)
    assert "player bad is left out of this run" in run.warnings[0]


def test_caches_and_old_runs_are_bounded_by_size(desk):
    server = Server(desk, "--cache-size", "2M", "--keep-runs-size", "1M")
    player, contents = server.player("--cache-size", "2M"), [bytes([n]) * 900_000 for n in range(4)]
    for content in contents:
        run = server.run(desk.project({**many(1, 1, 'print(("x"):rep(600000))'), "assets/big.bin": content}))
        run.assert_passed(1)
    for store in [server.state / "server/content", player.cache]:
        wait_for(lambda: not entry(store, contents[0]).exists(), "the oldest content to go")
        assert entry(store, contents[-1]).exists()
    runs = server.state / "server/runs"
    wait_for(lambda: os.listdir(runs) == [run.records[0]["run"]], "the old runs to go")


def test_caches_and_old_runs_are_bounded_by_age_but_an_open_run_keeps_its_own(desk):
    server = Server(desk, "-j1", "--cache-days", "0.000001", "--keep-runs-days", "0.000001")
    waiting = server.start(desk.project(FILES), "--require", "late=yes")
    wait_for(server.runs, "the run")
    server.run(desk.project({**many(1, 1), "old": "old"})).assert_passed(1)
    store = server.state / "server/content"
    wait_for(lambda: not entry(store, b"old").exists() or not server.run(desk.project(many(1, 1))), "old content to go")
    assert entry(store, b"first").exists()
    server.player("--label", "late=yes")
    waiting.finish().assert_passed(1)


def test_a_project_past_a_limit_is_refused_with_the_flag(desk):
    project = desk.project({**FILES, "assets/big.bin": bytes(2_000_000)})
    for flag, value in [("--max-project-size", "1M"), ("--max-project-files", "2")]:
        for run in [Server(desk).run(project, flag, value), Server(desk, flag, value).run(project)]:
            assert run.code == 2 and flag in run.err
