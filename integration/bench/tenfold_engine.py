"""The workloads of `tenfold` that grow a game: its objects, events, jobs, widgets and files."""
from typing import Callable

from tenfold_workload import PLAY, Case, Workload, archive, chain, node, project, suite

GUI = 'local factory, at = GuiFactory(), Vector2(0, 0) local gui = GuiManager(factory, "gui_default", "")'
COUNT = "local count = 0 local function add() count = count + 1 end"
Files = Callable[[int], dict[str, str]]


def by_hand(name: str, size: int, body: str, files: Files = lambda _: {}) -> Workload:
    """One frameless test, which has a private world `w`."""
    source = f'test("it", function(t) local w = t.privateWorld() {COUNT} {body} end)'
    return Workload(name, size, lambda n: suite(source, n, files=files(n)))


def played(name: str, size: int, body: str, files: Files) -> Workload:
    return Workload(name, size, lambda n: suite(f'test("it", {PLAY}, function(t) {body} end)', n, files=files(n)))


def traced(n: int) -> Case:
    source = f'test("it", {PLAY}, function(t) t.waitFrames(5) t.eq(1, 2) end)'
    return suite(source, n, files=project(chain(n)), failed=1)


def scripted(n: int) -> dict[str, str]:
    script = """function init(self)
        timer.every(1, function() end)
        events.subscribe(self.id, function() end)
        shared.found = (shared.found or 0) + #world.findByTag("hero")
    end"""
    objects = [node(0, tags=["hero"]), *(node(i, components={"unit": {}}) for i in range(1, n + 1))]
    return {**project(objects), "scripts/unit.component.lua": script}


def prefabs(n: int) -> dict[str, str]:
    instances = ({"id": f"i{i}", "prefab": "pair.oprefab"} for i in range(n))
    return {**project(instances), "pair.oprefab": archive({"root": "o1", "objects": chain(2)})}


def translations(n: int) -> dict[str, str]:
    units = "".join(f'<trans-unit id="k{i}"><source>text</source></trans-unit>\n' for i in range(1, n + 1))
    xliff = f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>'
    return {**project(settings='<Setting key="localisation" value="loc"/>'), "loc/en.xlf": xliff}


WORKLOADS = [
    by_hand(
        "event names",
        2000,
        'for i = 1, N do events.subscribe("e" .. i, add) events.emit("e" .. i) end w:tick() t.eq(count, N)',
    ),
    by_hand(
        "event names, one in each frame",
        2000,
        """for i = 1, N do events.subscribe("e" .. i, add) end
        for i = 1, N do events.emit("e" .. i) w:tick() end t.eq(count, N)""",
    ),
    by_hand(
        "events after subscriptions are cancelled",
        5000,
        """local all = {} for i = 1, N do all[i] = events.subscribe("e", add) end
        for i = 2, N do all[i]:cancel() events.emit("e") end w:tick() t.eq(count, N - 1)""",
    ),
    by_hand(
        "timers, tweens and tasks",
        2000,
        """for _ = 1, N do timer.after(0.1, add) tween.to(0, 1, 0.1, "linear", nil, add) script.async(add) end
        w:tick(1) w:tick(1) t.eq(count, 3 * N)""",
    ),
    by_hand(
        "children destroyed one by one",
        5000,
        """local top = w:spawn("top") for i = 1, N do w:spawn("o" .. i, { parent = "top" }) end
        for i = 1, N do w:get("o" .. i):destroy() end t.eq(top:getChildIds(), {})""",
    ),
    by_hand(
        "children of a parent that is despawned",
        5000,
        """w:spawn("top") for i = 1, N do w:spawn("o" .. i, { parent = "top" }) end
        world.despawn("top") w:tick() t.eq(w:get("o1"):getParentId(), "")""",
    ),
    by_hand(
        "objects destroyed beside timers and a camera",
        2000,
        """w:spawn("eye"):attach("camera") for i = 1, N do w:spawn("o" .. i) timer.after(1, add) end
        for i = 1, N do w:get("o" .. i):destroy() end w:tick(2) t.eq(count, N)""",
    ),
    by_hand(
        "objects found by a tag each",
        2000,
        """for i = 1, N do w:spawn("o" .. i, { tags = { "t" .. i } }) end
        for i = 1, N do t.eq(#world.findByTag("t" .. i), 1) end""",
    ),
    by_hand(
        "tags on one object",
        5000,
        'local o = w:spawn("o") for i = 1, N do o:addTag("t" .. i) end t.truthy(o:hasTag("t" .. N))',
    ),
    played("objects with scripts", 1000, "t.eq(shared.found, N)", scripted),
    Workload("depth of a hierarchy, with its trace", 500, traced),
    played(
        "depth of a hierarchy, with each world position",
        1000,
        'for i = 1, N do t.eq(world.getTransform("o" .. i):getWorldPosition().x, i) end',
        lambda n: project(chain(n)),
    ),
    by_hand(
        "depth of a hierarchy, built with setParent",
        2000,
        """for i = 1, N do
            local link = w:spawn("o" .. i) w:spawn("leaf" .. i, { parent = "o" .. i })
            t.truthy(link:setParent(i > 1 and "o" .. i - 1 or ""))
        end""",
    ),
    by_hand(
        "depth of a hierarchy, despawned from under its leaves",
        1000,
        """for i = 1, N do
            w:spawn("o" .. i, { parent = i > 1 and "o" .. i - 1 or nil }) w:spawn("leaf" .. i, { parent = "o" .. i })
            world.despawn("o" .. i)
        end
        w:tick() t.eq(w:get("leaf" .. N):getParentId(), "")""",
    ),
    played(
        "depth of a persistent hierarchy, child first",
        1000,
        'world.loadScene("main.oscene") t.waitFrames(2) t.truthy(world.exists("o" .. N))',
        lambda n: project(reversed(chain(n, persistent=True, active=False))),
    ),
    played(
        "prefab instances, placed and spawned",
        1000,
        'for i = 1, N do t.truthy(world.spawn("pair.oprefab", "s" .. i)) end',
        prefabs,
    ),
    by_hand(
        "bodies in contact, in pairs",
        50,
        """events.subscribe("physics.contactBegin", add)
        for i = 1, 2 * N do w:spawn("o" .. i, { position = Vector3((i + 1) // 2 * 9, 0, 0) }):attach("rigidbody") end
        w:tick(0.5) w:tick() t.eq(count, N)""",
    ),
    by_hand("private worlds", 1000, 'for i = 1, N do t.eq(t.privateWorld("w" .. i).name, "w" .. i) end'),
    by_hand(
        "save keys and cvars",
        5000,
        """for i = 1, N do save.set("k" .. i, i) cvar.registerNumber("c" .. i, i) end
        for i = 1, N do t.eq(save.getNumber("k" .. i), cvar.getNumber("c" .. i)) end""",
    ),
    by_hand("locale keys", 5000, 'for i = 1, N do t.eq(loc("k" .. i), "text") end', translations),
    by_hand(
        "libraries",
        300,
        'for i = 1, N do t.eq(script.require("scripts/l" .. i .. ".lua").n, i) end',
        lambda n: {f"scripts/l{i}.lua": f"return {{ n = {i} }}" for i in range(1, n + 1)},
    ),
    by_hand(
        "widgets in a layout",
        2000,
        f"""{GUI} factory:loadLayout("big.oui") w:tick()
        for i = 1, N do t.eq(t.text("l" .. i), "a") gui:destroyWidget("l" .. i) end""",
        lambda n: {"assets/big.oui": "".join(f"[Label l{i}]\ntext = a\n" for i in range(1, n + 1))},
    ),
    by_hand(
        "widgets in a toggle group",
        2000,
        f"""{GUI} local group, size = gui:createToggleGroup("g"), Vector2(40, 40)
        for i = 1, N do
            group:addMember(factory:createCheckBox("c" .. i, "checkbox", 9, "", at, 4, size, "", 1, false))
        end
        t.eq(group:getMemberCount(), N)""",
    ),
    by_hand(
        "items of a list, added and removed",
        2000,
        f"""{GUI} local list, ids = gui:getFactory():createListView("l", at, at, "", 1, 9), {{}}
        for i = 1, N do ids[i] = list:addItem("row") end
        for i = 1, N do t.truthy(list:removeItem(ids[i % 2 == 0 and i // 2 or N - i // 2])) end""",
    ),
]
