"""Calls made by hand: the server refuses each bad one with its cause, keeps nothing of it, and goes on serving."""
import contextlib
import json

import pytest

from handmade import Caller, Player, compile_messages, grpc, sha256, snapshot
from service import Server, credentials, many

Code = grpc.StatusCode
SOURCE = b'test("one", function() end) test("two", function() end) test("three", function() end)'
GAME = {"tests": None, "tests/a.test.lua": SOURCE}
CLIENT_CALLS = ["Runs/Submit", "Runs/Follow", "Runs/Cancel", "Runs/Status", "Runs/ListPlayers", "Runs/History"]
PLAYER_CALLS = ["Players/Attach", "Players/Fetch", "Players/Report"]


@pytest.fixture(scope="session")
def pb(tmp_path_factory):
    return compile_messages(tmp_path_factory.mktemp("messages"))


class Site:
    """A server with TLS and no players, and a channel to it for each role."""

    def __init__(self, desk, pb, cleanup, flags):
        self.desk = desk
        self.server = Server(desk, "--heartbeat-timeout", 3600, *flags, keys=credentials(desk))
        self.client, self.player, self.nobody = (Caller(pb, self.server, role) for role in ("client", "player", None))
        for caller in self.client, self.player, self.nobody:
            cleanup.callback(caller.channel.close)
        self.cache = self.server.state / "server/content"
        self.at_first = self.outside_cache()

    def outside_cache(self):
        history = {*self.server.state.glob("history*")}
        return {path for path in self.desk.folder.rglob("*") if self.cache not in path.parents} - history

    def cached(self):
        return [path.read_bytes() for path in self.cache.rglob("*") if path.is_file()]

    def assert_unharmed(self):
        assert self.outside_cache() == self.at_first
        assert self.server.runs() == []
        self.assert_serving()

    def assert_serving(self):
        self.server.player()
        self.server.run(self.desk.project(many(1, 2))).assert_passed(2)
        for role in "client", "player":
            assert (self.server.keys / role / "token").read_text().strip() not in self.server.log

    def records(self):
        return [json.loads(line) for line in self.client.follow().splitlines()]


@pytest.fixture
def serve(desk, pb):
    with contextlib.ExitStack() as cleanup:
        yield lambda *flags: Site(desk, pb, cleanup, flags)


@pytest.fixture
def site(serve):
    return serve()


@contextlib.contextmanager
def refused(code, *causes):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code() == code, caught.value.details()
    for cause in causes:
        assert cause in caught.value.details()


def opening(site, pb, name):
    """A first message that the call would accept from the right caller, while the run `hand-made` is open."""
    return {
        "Runs/Submit": pb.FromSubmitter(submission=site.client.submission(GAME, run="another-run")),
        "Runs/Follow": pb.FollowRequest(run="hand-made"),
        "Runs/Cancel": pb.CancelRequest(run="hand-made"),
        "Players/Attach": pb.FromPlayer(hello=pb.Hello(protocol=1, name=b"intruder")),
        "Players/Fetch": pb.Blobs(blobs=[site.client.blob(SOURCE)]),
    }.get(name, pb.Nothing())


def test_the_token_tests_cover_every_call(pb):
    calls = [f"{name}/{method.name}" for name, service in pb.services.items() for method in service.methods]
    assert sorted(calls) == sorted(CLIENT_CALLS + PLAYER_CALLS)


@pytest.mark.parametrize(
    "who, calls, code, cause",
    [
        ("nobody", CLIENT_CALLS + PLAYER_CALLS, Code.UNAUTHENTICATED, "carries no token"),
        ("player", CLIENT_CALLS, Code.PERMISSION_DENIED, "this is a player's token"),
        ("client", PLAYER_CALLS, Code.PERMISSION_DENIED, "this is a client's token"),
    ],
    ids=["no token", "a player's token", "a client's token"],
)
def test_a_call_needs_the_token_of_its_role(site, pb, who, calls, code, cause):
    site.client.submit(GAME)
    for name in calls:
        replies = getattr(site, who).begin(name, iter([opening(site, pb, name)]))
        with refused(code, cause):
            next(replies)
    assert site.server.ask("players") == []
    assert [run["run"] for run in site.server.runs()] == ["hand-made"]
    site.assert_serving()
    assert site.records()[-1]["passed"] == 3


def test_a_snapshot_path_that_leaves_the_project(site, desk):
    planted = b"planted"
    for files, cause in [
        ({"../planted": planted}, "has a '..' segment"),
        ({"tests/../../../planted": planted}, "has a '..' segment"),
        ({"..": None}, "has a '..' segment"),
        ({str(desk.folder / "planted"): planted}, "is absolute"),
        ({"link": "../planted"}, "has a '..' segment"),
        ({"link": str(desk.folder)}, "is absolute"),
        ({"link": "tests", "link/planted": planted}, "not a folder"),
    ]:
        with refused(Code.INVALID_ARGUMENT, cause, list(files)[-1]):
            site.client.submit({**GAME, **files})
    assert planted not in site.cached()
    site.assert_unharmed()


def test_a_manifest_outside_the_snapshot(site, desk):
    manifest = desk.project({}) / "project.orkproj"
    site.at_first = site.outside_cache()
    for path in str(manifest), "../" * 30 + str(manifest):
        submission = site.client.submission(GAME)
        submission.snapshot.manifest = path.encode()
        with refused(Code.INVALID_ARGUMENT, "project.orkproj"):
            site.client.submit(GAME, submission)
    site.assert_unharmed()


def replacing(original, data, blob=None):
    def tamper(chunk):
        if chunk.data == original:
            chunk.data = data
            chunk.blob.CopyFrom(blob or chunk.blob)

    return tamper


@pytest.mark.parametrize("original", [snapshot(GAME), SOURCE], ids=["the index", "a file"])
def test_content_that_is_not_what_was_asked_for(site, pb, original):
    forged, digest = b"forged".ljust(len(original)), sha256(original)
    for tamper, causes in [
        (replacing(original, forged), ["has the digest", digest.hex(), sha256(forged).hex()]),
        (replacing(original, original + b"forged"), ["longer than its stated", digest.hex()]),
        (replacing(original, b"forged", pb.Blob(sha256=digest, size=6)), ["was not asked for", digest.hex()]),
        (replacing(original, forged, site.client.blob(forged)), ["was not asked for", sha256(forged).hex()]),
        (lambda chunk: chunk.data == original and chunk.ClearField("blob"), ["belongs to no content"]),
    ]:
        with refused(Code.DATA_LOSS, *causes):
            site.client.submit(GAME, tamper=tamper)
        assert not any(b"forged" in data or data == original for data in site.cached())
    site.assert_unharmed()
    assert original in site.client.submit(GAME)
    assert site.records()[-1]["passed"] == 3


def test_content_that_ends_short_of_its_size(site, pb):
    index = snapshot(GAME)
    short = pb.Chunks(chunks=[pb.Chunk(blob=site.client.blob(index), data=index[:-1])])
    messages = pb.FromSubmitter(submission=site.client.submission(GAME)), pb.FromSubmitter(content=short)
    with refused(Code.UNAVAILABLE, "before its content was whole"):
        site.client.call("Runs/Submit", *messages)
    assert index[:-1] not in site.cached()
    site.assert_unharmed()


def test_a_run_name_that_is_a_path(site, pb, desk):
    for name in "../../planted", "runs/../../planted", "........", str(desk.folder / "planted"), "short", "x" * 65, "":
        with refused(Code.INVALID_ARGUMENT, "is not a run's name"):
            site.client.submit(GAME, site.client.submission(GAME, run=name))
        with refused(Code.INVALID_ARGUMENT, "is not a run's name"):
            site.client.follow(name)
        with refused(Code.NOT_FOUND, "no run called"):
            site.client.call("Runs/Cancel", pb.CancelRequest(run=name))
    site.assert_unharmed()


def test_a_submission_cannot_set_a_players_environment(site):
    for name in "LD_PRELOAD", "PATH", "LUA_INIT", "ORKIGE_CVARS=x":
        submission = site.client.submission(GAME)
        submission.settings.environment.add(key=name.encode(), value=b"planted")
        with refused(Code.INVALID_ARGUMENT, f"cannot set the variable {name}"):
            site.client.submit(GAME, submission)
    site.assert_unharmed()


@pytest.mark.parametrize(
    "flag, limit, extra",
    [
        ("--max-project-size", "1M", {"heavy": bytes(1 << 20)}),
        ("--max-project-files", 10, {f"file{number}": b"%d" % number for number in range(10)}),
    ],
    ids=["size", "files"],
)
def test_a_project_past_the_servers_limit_is_refused_before_its_files_are_sent(serve, flag, limit, extra):
    site = serve(flag, limit)
    with refused(Code.INVALID_ARGUMENT, "limit", flag):
        site.client.submit({**GAME, **extra})
    assert SOURCE not in site.cached()
    site.assert_unharmed()


def test_another_protocol_version_is_refused_by_name(site, pb):
    with refused(Code.FAILED_PRECONDITION, "the player speaks protocol version 99", "serves version 1"):
        site.player.call("Players/Attach", pb.FromPlayer(hello=pb.Hello(protocol=99, name=b"future")))
    with refused(Code.FAILED_PRECONDITION, "the client speaks protocol version 99", "serves version 1"):
        site.client.submit(GAME, site.client.submission(GAME, protocol=99))
    site.assert_unharmed()


def test_a_stream_must_open_with_its_first_message(site, pb):
    with refused(Code.INVALID_ARGUMENT, "must carry a hello"):
        site.player.call("Players/Attach", pb.FromPlayer())
    with refused(Code.INVALID_ARGUMENT, "must carry a submission"):
        site.client.call("Runs/Submit", pb.FromSubmitter(content=pb.Chunks()))
    site.assert_unharmed()


def player_at_work(site):
    """A player in the middle of the run's only test, `one`, and its lease."""
    holder = Player(site.player, b"holder")
    site.client.submit(GAME)
    lease = holder.next_lease()
    holder.begin(lease, b"one")
    return holder, lease


def results(records):
    told = [record for record in records if record["record"] not in ("meta", "start", "summary")]
    return [(record["record"], record["name"], record.get("status"), record.get("player")) for record in told]


def test_what_a_player_says_of_anothers_lease_is_dropped(site, pb):
    holder, lease = player_at_work(site)
    meddler = Player(site.player, b"meddler")
    meddler.report(lease, {"warned": pb.Warned(message=b"forged")}, {"output": b"forged"})
    meddler.end(lease, b"one", pb.Finished.STATUS_PASS)
    meddler.report(lease, {"returned": pb.Returned()}, {"refused": pb.Refused(message=b"forged")})

    holder.end(lease, b"one", pb.Finished.STATUS_FAIL)
    records = site.records()
    assert results(records) == [("test", "one", "fail", "holder")]
    assert records[-1]["exitCode"] == 1 and "forged" not in json.dumps(records)


@pytest.mark.parametrize("secret", [b"", b"a guess", b"the secret of holder"], ids=["none", "wrong", "right"])
def test_a_death_counts_only_with_the_players_secret(site, pb, secret):
    holder, lease = player_at_work(site)
    [listed] = site.client.call("Runs/ListPlayers", pb.Nothing())
    assert listed.hello.name == b"holder" and holder.secret not in listed.SerializeToString()

    death = pb.Death(instance=secret, name=b"holder", crashed=True, how=b"was forged", lease=lease.id, test=b"one")
    site.player.call("Players/Report", death)
    # A death that was believed takes effect when the stream ends; with none, that is a lost link.
    holder.stream.close()
    successor = Player(site.player, b"successor")
    lease = successor.next_lease()
    if secret == holder.secret:
        assert lease.without == [b"one"]
        successor.report(lease, {"done": pb.Done()})
        [test] = [record for record in site.records() if record["record"] == "test"]
        assert test["cause"] == "crash" and "was forged" in test["message"]
    else:
        assert lease.without == []
        successor.end(lease, b"one", pb.Finished.STATUS_PASS)
        records = site.records()
        assert records[-1]["exitCode"] == 0 and records[-1]["passed"] == 1
        assert "forged" not in json.dumps(records)


def test_follow_gives_exactly_the_lines_that_the_client_lacks(site):
    site.server.player()
    site.client.submit(GAME)
    whole = site.client.follow()
    assert whole == (site.server.state / "server/runs/hand-made/tests.jsonl").read_bytes()
    lines = whole.splitlines(keepends=True)
    assert len(lines) >= 5
    for count in range(len(lines) + 1):
        assert site.client.follow(lines=count) == b"".join(lines[count:])
    for count in len(lines) + 1, 2**64 - 1:
        with refused(Code.OUT_OF_RANGE, f"has {len(lines)} lines", str(count)):
            site.client.follow(lines=count)
    with refused(Code.NOT_FOUND, "no run never-submitted"):
        site.client.follow("never-submitted")
    site.assert_serving()


def test_submitting_one_run_twice_makes_one_run(site):
    assert site.client.submit(GAME) == [snapshot(GAME), SOURCE]
    assert site.client.submit(GAME) == []
    site.server.player()
    artifact = site.client.follow()
    assert site.client.submit(GAME) == []

    assert site.client.follow() == artifact
    assert [(run["run"], run["passed"]) for run in site.server.runs()] == [("hand-made", 3)]
    assert [name for _, name, _, _ in results(site.records())] == ["one", "two", "three"]
