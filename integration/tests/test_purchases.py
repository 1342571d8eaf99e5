"""The simulated store and ads. The recorded sequences compare their answers with Orkige's."""
import pytest
from harness import playing, thing

CATALOG = """version 1
product quiet  # the comment is no part of it
\tKind NON_consumable
\tnoads true
\tsimulated sim.quiet
"""
SETTINGS = {"store.provider": "simulated", "store.catalog": "data/shop.ocatalog", "ads.provider": "simulated"}
ASK = """local function ask(t, request, ...)
  local arguments, answer = { ... }, nil
  arguments[#arguments + 1] = function(result) answer = result end
  t.truthy(request(table.unpack(arguments)))
  t.waitUntil(function() return answer end, 20)
  return answer
end
local function startAds(t) ads.setConsent("granted") t.truthy(ads.init()) end
"""


def shop(desk, source, *flags, catalog=CATALOG, settings=SETTINGS, **more):
    files = {"data/shop.ocatalog": catalog, **more.pop("files", {})}
    return desk.suite(ASK + playing(source), *flags, files=files, settings=settings, **more)


def test_a_test_chooses_how_a_purchase_ends(desk):
    source = """
for state in ("purchased already_owned cancelled declined pending unavailable failed"):gmatch("%S+") do
  play(state, function(t)
    t.simulate({ purchaseState = state })
    local result, owned = ask(t, store.purchase, "quiet"), state == "purchased" or state == "already_owned"
    t.eq({ result.state, result.owned, store.owns("quiet"), ads.adFree() }, { state, owned, owned, owned })
  end)
end
play("a restart forgets what a restore brings back", function(t)
  ask(t, store.purchase, "quiet")
  t.restart()
  t.eq({ store.owns("quiet"), ask(t, store.restore).count }, { false, 0 })
  t.simulate({ restoreFails = true, reason = "offline" })
  t.eq(ask(t, store.restore), { ok = false, reason = "offline", count = 0 })
  t.simulate({ restoreFails = false, restoreStoreIds = "sim.quiet" })
  t.eq({ ask(t, store.restore)[1].productId, store.owns("quiet") }, { "quiet", true })
end)
play("latency", function(t)
  t.simulate({ latencyTicks = 3 })
  store.purchase("quiet", function() end)
  t.waitFrames(3) t.eq(store.pending(), 1)
  t.waitFrames(1) t.eq(store.pending(), 0)
end)"""
    shop(desk, source, "--strict").assert_passed(9)


def test_the_option_is_in_place_before_init(desk):
    files = {"scripts/shop.component.lua": "function init() store.products(function(list) shared.list = list end) end"}
    source = """
for key, ok in pairs({ productsUnavailable = false, storeInitializeFails = false, restoreFails = true }) do
  describe(key, { simulate = { [key] = true } }, function()
    play("lists", function(t) t.waitFrames(1) t.eq(shared.list.ok, ok) end)
  end)
end"""
    shop(desk, source, files=files, objects=[thing("Shop", {"shop": {}})]).assert_passed(3)


ADS = """
play("a reward", function(t)
  t.simulate({ showResult = "reward_earned", rewardAmount = 50, ["loadResult.banner"] = "no_fill" })
  startAds(t)
  t.truthy(ask(t, ads.load, "banner", "hud").noFill)
  t.truthy(ask(t, ads.load, "rewarded", "end").ready)
  t.eq(ask(t, ads.show, "rewarded", "end").rewardAmount, 50)
end)
play("the world stands still behind an ad", function(t)
  startAds(t)
  ask(t, ads.load, "interstitial", "gate")
  t.simulate({ latencyTicks = 30 })
  t.eq(ask(t, ads.show, "interstitial", "gate").state, "completed")
end)
describe("ads that do not start", { simulate = { adInitializeFails = true } }, function()
  play("say so", function(t) ads.setConsent("granted") t.falsy(ads.init()) end)
end)
"""


def test_a_test_chooses_what_the_ads_do(desk):
    shop(desk, ADS, "--strict").assert_passed(3)


def test_orkige_takes_the_outcomes_of_ads_and_skips_those_of_the_store(desk, engine):
    source = ADS + 'play("store", function(t) t.simulate({ purchaseState = "failed" }) end)'
    run = shop(desk, source, *engine.flags, settings={**SETTINGS, "store.provider": "none"})
    assert run.summary["passed"] == 3 and "store.provider = simulated" in run["store"]["message"], run.text
    assert shop(desk, source, *engine.flags, "--test-filter=::store").statuses == {"store": "skip"}


def test_a_wrong_outcome_is_an_error(desk):
    mistakes = {
        "purchasestate = 'failed'": 'did you mean "purchaseState"',
        "purchaseState = 'canceled'": "it takes: purchased cancelled",
        "latencyTicks = -1": "a whole number",
        "showResult = 'error'": "needs the setting ads.provider = simulated",
    }
    source = "".join(f'play("{each}", function(t) t.simulate({{ {each} }}) end)\n' for each in mistakes)
    run = shop(desk, source, settings={**SETTINGS, "ads.provider": "none"})
    for each, message in mistakes.items():
        assert run[each]["status"] == "error" and message in run[each]["message"], run.text


def test_without_the_simulator_nothing_is_sold(desk):
    source = 'play("a", function(t) t.eq(ask(t, store.purchase, "quiet").state, "unavailable") end)'
    shop(desk, source, settings={"store.catalog": "data/shop.ocatalog"}).assert_passed(1)


@pytest.mark.parametrize(
    "catalog, problem",
    [
        ("\ufeff" + CATALOG.replace("\n", "\r\n"), None),
        (CATALOG.replace("noads", "no_ads"), "shop.ocatalog:4: 'no_ads' is not kind, noads, or a storefront"),
        (CATALOG.replace("\n", "\r"), "shop.ocatalog:1: the line ends in CR alone"),
        (CATALOG.replace("1", "2"), "shop.ocatalog:1: only version 1"),
    ],
)
def test_a_catalog_is_read_whole_or_not_at_all(desk, catalog, problem):
    source = f'play("a", function(t) t.eq(ask(t, store.products).count, {0 if problem else 1}) end)'
    run = shop(desk, source, catalog=catalog)
    run.assert_passed(1)
    assert [problem in warning for warning in run.warnings] == ([True] if problem else [])


def test_a_purchase_does_not_outlast_its_test_in_the_shared_world(desk):
    source = """for index = 1, 3 do
  test("buyer " .. index, function(t)
    local w = t.sharedWorld()
    t.eq({ store.owns("quiet"), store.pending() }, { false, 0 })
    t.simulate({ latencyTicks = 6 / 2 })
    store.purchase("quiet", function() end)
    for _ = 1, index == 1 and 1 or 6 do w:tick() end
    t.eq(store.owns("quiet"), index > 1)
  end)
end"""
    run = shop(desk, source)
    run.assert_passed(3)
    assert run.warnings and all("changed what the player has bought" in each for each in run.warnings)
