"""The engine's indexes and caches give the same answers as a search of the whole world would."""
from harness import playing, scene, thing


def test_handlers_get_only_their_event_in_the_order_of_subscription(desk):
    desk.suite(
        """test("events", function(t)
            local w, heard, handles = t.privateWorld(), {}, {}
            for round = 1, 3 do
                for _, name in ipairs({ "a", "ab", "", "b" }) do
                    handles[name .. round] = events.subscribe(name, function() heard[#heard + 1] = name .. round end)
                end
            end
            handles.a2:cancel()
            for _, name in ipairs({ "b", "a", "nobody", "" }) do events.emit(name) end
            w:tick()
            t.eq(heard, { "b1", "b2", "b3", "a1", "a3", "1", "2", "3" })
        end)
        test("changes during a delivery", function(t)
            local w, heard, first, second = t.privateWorld(), {}, nil, nil
            first = events.subscribe("e", function()
                first:cancel()
                second:cancel()
                -- So many that the list is swept while this handler runs.
                for n = 1, 500 do events.subscribe("e", function() heard[#heard + 1] = "dropped" end):cancel() end
                events.subscribe("e", function(e) heard[#heard + 1] = "late " .. e.n end)
                collectgarbage()
                heard[#heard + 1] = "first"
            end)
            second = events.subscribe("e", function() heard[#heard + 1] = "second" end)
            events.subscribe("e", function(e) heard[#heard + 1] = "third " .. e.n end)
            events.emit("e", { n = "x" })
            events.emit("e", { n = "y" })
            w:tick()
            t.eq(heard, { "first", "third x", "third y", "late y" })
        end)"""
    ).assert_passed(2)


def test_random_changes_to_a_hierarchy_agree_with_a_plain_model(desk):
    desk.suite(
        """test("hierarchy", function(t)
            local w, nodes, ids, made = t.privateWorld(), {}, {}, 0
            local function place(node) return node.x + (node.parent and place(node.parent) or 0) end
            local function active(node) return node.on and (not node.parent or active(node.parent)) end
            local function within(node, top) return node ~= nil and (node == top or within(node.parent, top)) end
            local function drop(list, value)
                for i = #list, 1, -1 do if list[i] == value then table.remove(list, i) end end
            end
            local function move(node, parent)
                if node.parent == parent then return end
                local before = place(node)
                if node.parent then drop(node.parent.children, node.id) end
                node.parent, node.x = parent, before - (parent and place(parent) or 0)
                if parent then table.insert(parent.children, node.id) end
            end
            local function any() return nodes[ids[math.random(#ids)]] end
            for _ = 1, 3000 do
                local choice, x = #ids < 25 and 0 or math.random(8), math.random(-9, 9)
                local node, other = #ids > 0 and any() or nil, #ids > 0 and any() or nil
                if choice == 0 then
                    made = made + 1
                    local id = "o" .. made
                    nodes[id], ids[#ids + 1] = { id = id, x = x, on = true, parent = other, children = {} }, id
                    if other then table.insert(other.children, id) end
                    w:spawn(id, { parent = other and other.id, position = Vector3(x, 0, 0) })
                elseif choice <= 2 then
                    t.eq(w:get(node.id):setParent(other.id), not within(other, node))
                    if not within(other, node) then move(node, other) end
                elseif choice == 3 then
                    node.x = x
                    world.getTransform(node.id):setPosition(Vector3(x, 0, 0))
                elseif choice == 4 then
                    node.x = node.x + x - place(node)
                    world.getTransform(node.id):setWorldPosition(Vector3(x, 0, 0))
                elseif choice == 5 then
                    node.on = x > -5
                    w:get(node.id):setActive(node.on)
                elseif choice == 6 then
                    node.tagged = x > 0
                    if x > 0 then w:get(node.id):addTag("it") else w:get(node.id):removeTag("it") end
                elseif choice == 7 then
                    for _, id in ipairs({ table.unpack(node.children) }) do move(nodes[id], node.parent) end
                    move(node, nil)
                    drop(ids, node.id)
                    world.despawn(node.id)
                    w:tick()
                else
                    local expected, found = {}, {}
                    for _, id in ipairs(ids) do expected[#expected + 1] = nodes[id].tagged and id or nil end
                    table.sort(expected)
                    for i, object in ipairs(world.findByTag("it")) do found[i] = object.id end
                    t.eq(found, expected)
                end
                for _ = 1, 3 do
                    node = any()
                    t.eq(world.getTransform(node.id):getWorldPosition().x, place(node))
                    t.eq(w:get(node.id):isActiveInHierarchy(), active(node))
                end
                t.eq(w:get(node.id):getChildIds(), node.children)
            end
        end)"""
    ).assert_passed(1)


def test_a_world_position_follows_each_kind_of_change_above_it(desk):
    objects = [
        thing("Top", {"SpriteComponent": {}}),
        {"id": "Bare", "components": {}},
        thing("Middle", {"TransformComponent": {"position": [1, 0, 0]}}, parent="Bare"),
        thing("Leaf", {"TransformComponent": {"position": [1, 0, 0]}}, parent="Middle"),
    ]
    source = """play("moves", function(t)
        local function x() return world.getTransform("Leaf"):getWorldPosition().x end
        t.eq(x(), 2)
        world.getTransform("Middle"):setScale(Vector3(3, 3, 3))
        t.eq(x(), 4)
        world.getTransform("Middle"):setOrientation(Quaternion(0, 0, 0, 1))
        t.eq(x(), -2)
        world.get("Bare"):attach("transform", { position = Vector3(10, 0, 0) })
        t.eq(x(), 8)
        tween.move("Bare", 20, 0, 0, 0)
        t.waitFrames(2)
        t.eq(x(), 18)
    end)"""
    desk.suite(playing(source), objects=objects).assert_passed(1)


def test_children_outlive_several_despawned_levels_in_place_and_in_order(desk):
    desk.suite(
        """for _, order in ipairs({ { "a", "b", "c", "d" }, { "d", "b", "c", "a" } }) do
            test(order[1] .. " first", function(t)
                local w = t.privateWorld()
                local function spawn(id, parent) w:spawn(id, { parent = parent, position = Vector3(1, 0, 0) }) end
                spawn("top") spawn("a", "top") spawn("b", "a") spawn("c", "a") spawn("d", "b")
                for _, id in ipairs({ "d", "c", "b", "a" }) do spawn(id .. "1", id) end
                for _, id in ipairs(order) do world.despawn(id) end
                w:tick()
                t.eq(w:get("top"):getChildIds(), { "a1", "c1", "b1", "d1" })
                for id, x in pairs({ a1 = 3, b1 = 4, c1 = 4, d1 = 5 }) do
                    t.eq(world.getTransform(id):getWorldPosition().x, x)
                end
            end)
        end"""
    ).assert_passed(2)


def test_a_scene_switch_keeps_a_persistent_chain_whatever_its_order_in_the_file(desk):
    chain = [thing(f"o{n}", parent=f"o{n - 1}" if n else "", persistent=n == 5) for n in reversed(range(10))]
    extra = [thing("below", parent="new"), thing("new", parent="o9"), thing("apart")]
    source = """play("switches", function(t)
        world.getTransform("o9"):setPosition(Vector3(7, 0, 0))
        world.loadScene("scenes/next.oscene")
        t.waitFrames(2)
        t.eq({ world.exists("o0"), world.exists("apart"), world.exists("new"), world.exists("below") },
             { true, true, false, false })
        t.eq(world.getTransform("o9"):getWorldPosition().x, 7)
    end)"""
    desk.suite(playing(source), objects=chain, files={"scenes/next.oscene": scene(*extra, *chain)}).assert_passed(1)


def test_a_private_worlds_name_is_free_once_that_world_is_gone(desk):
    desk.suite(
        """test("names", function(t)
            t.privateWorld("private 2")
            t.eq({ t.privateWorld().name, t.privateWorld().name }, { "private 1", "private 3" })
            for n = 1, 50 do t.privateWorld("w" .. n % 3):destroy() end
            t.errors(function() t.privateWorld("private 2") end, "already a private world")
        end)
        test("next", function(t) t.eq(t.privateWorld("private 2").name, "private 2") end)"""
    ).assert_passed(2)


def test_a_crowded_shared_world_loses_only_what_the_test_left(desk):
    run = desk.suite(
        """local heard = 0
        beforeAll(function(t)
            local w = t.sharedWorld()
            for n = 1, 200 do
                w:spawn("o" .. n)
                events.subscribe("e", function() heard = heard + 1 end)
            end
        end)
        test("untidy", function(t)
            local w = t.sharedWorld()
            w:spawn("gone"):destroy()
            w:spawn("left"):attach("sprite")
            w:get("o9"):destroy()
            w:get("o3"):attach("sprite")
            events.subscribe("e", function() heard = heard + 1000 end)
        end)
        test("next", function(t)
            local w = t.sharedWorld()
            events.emit("e")
            w:tick()
            t.eq({ heard, world.exists("left"), world.getSprite("o3") == nil }, { 200, false, true })
        end)"""
    )
    run.assert_passed(2)
    assert [each.partition(" the shared world")[0] for each in run.warnings if "the shared world" in each] == [
        "left the object 'left' in",
        "left the component 'SpriteComponent' on 'o3' in",
        "removed 'o9' from",
        "left a subscription to 'e' from tests/a.test.lua:15 in",
    ]


def test_a_list_keeps_its_order_as_items_go_from_anywhere(desk):
    desk.suite(
        """test("list", function(t)
            t.privateWorld()
            local factory = GuiFactory()
            local gui = GuiManager(factory, "gui_default", "")
            local list, ids = gui:getFactory():createListView("l", Vector2(0, 0), Vector2(99, 99), "", 1, 9), {}
            for step = 1, 600 do
                if step <= 120 or math.random(2) == 1 or #ids == 0 then
                    ids[#ids + 1] = list:addItem("row")
                else
                    local id = table.remove(ids, step % 2 == 0 and 1 or math.random(#ids))
                    t.eq({ list:removeItem(id), list:removeItem(id), gui:widgetExists(id) }, { true, false, false })
                end
                t.eq(list:getItemCount(), #ids)
            end
            for i, id in ipairs(ids) do t.eq({ list:getItemId(i - 1), gui:widgetExists(id) }, { id, true }) end
        end)"""
    ).assert_passed(1)


def test_each_failure_quotes_its_own_line(desk, either):
    files = {
        f"tests/{f}.test.lua": "".join(f'test("{n}", function(t) t.eq("{f}", {n}) end)\n' for n in range(1, 4))
        for f in "ab"
    }
    run = desk.run(desk.project(files), mode=either)
    quoted = sorted(line.split(None, 1)[1] for line in run.out.splitlines() if line.startswith("  > "))
    assert quoted == [f'{n} | test("{n}", function(t) t.eq("{f}", {n}) end)' for n in range(1, 4) for f in "ab"]
