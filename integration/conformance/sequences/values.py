"""The values that fill the placeholders of areas.py. A name that ends in ! never gets a value of the wrong type."""
import random
import re


def strings(text: str, separator: str = " ") -> list[str]:
    return [f"'{word}'" for word in text.split(separator)]


REALS = "0 1 -1 2 0.5 0.1 -2.5 3.75 0.333 7".split()
EASES = [
    f"{family}{end}" for family in "quad cubic sine expo circ back elastic bounce".split() for end in ["In", "Out"]
]

#: Orkige converts a wrong value for any of these.
SCALARS = {
    "num": [*REALS, "90", "1e-4", "-45", "1234.5678"],
    "int": "0 1 2 3 -1 5 12 100".split(),
    "time": "0 0.01 0.05 0.1 0.25 -1 1/60 1/30".split(),
    "speed": "0 0.1 0.5 1 1 2 5 -1".split(),
    "bool": ["true", "false"],
    "tag": strings("k x X"),
    "node": strings("Root Kid Leaf Other Off Aunt N None"),
    "plain": strings("A A A B Bare None"),
    "living": strings("Z M A Sleeper"),
    "body": strings("Ball Ball Box Box Lift Tile"),
    "ease": strings(" ".join([*EASES, "linear", "quartInOut", "backInOut", "elasticInOut", "none", ""])),
    "text": strings("1|0|2.5|-3|true|on|abc||1 2 3|1, 2, 3|0.2 0.4 0.6 1| 4 |1e3|0x10|7up", "|"),
    "component": strings("TransformComponent TransformComponent transform script SpriteComponent life"),
    "field": strings(
        "position scale orientation speed at hue on tint zOrder width opacity waveSpeed deepColour sizeX lifetime "
        "emissiveBoost intensity type range stretch wind maxParticles rate orthoSize fitMode followOffset none"
    ),
    "texture": [*strings("wide.png ui.png none.png assets/wide.png WIDE.png decal_mark.png")],
    "mesh": strings("EditorCube.mesh water_plane.glb none.glb "),
    "shape": strings("tri.oshape cup.oshape none.oshape rig.oanim"),
    "animation": strings("rig.oanim rig.oanim none.oanim tri.oshape"),
    "clip": strings("idle hop hop none "),
    "sky": strings("day Night sunset custom noon"),
    "language": strings("en de fr DE"),
    "phrase": strings("hi n only amp none"),
    "path": strings("data/d.json data/none.json ../x assets/tri.oshape "),
    "prefab": strings("assets/cart.oprefab assets/ball.oprefab assets/none.oprefab"),
}
WRONG = ["nil", "true", "'2'", "2.6", "{}", "3"]

OTHERS = {
    "real": REALS,
    "delay": "0 0.02 0.1".split(),
    "frames": "1 1 1 2 3 5 8".split(),
    "mode": ["0", "1"],
    "space": ["0", "1", "2"],
    "vec": ["V(<real>, <real>, <real>)"],
    "high": ["V(<real>, 3 + <real> / 2, 0)"],
    "scale": ["V(1, 1, 1)", "V(2, 2, 2)", "V(0.5, 1, 3)", "V(-1, 1, 1)"],
    "quat": ["Q(1, 0, 0, 0)", "Q(1, <real>, <real>, <real>)", "Q(0, 0, 0, 1)"],
    "any": ["<real>", "true", "false", "nil", "<text!>", "{}", "1e15", "123456789012"],
    "callback": ["S.note", "S.note", "S.note", "function() S.note('x') end", "nil"],
    "payload": ["nil", "{}", "{ a = 1 }", "{ 1, 'x', true }", "{ a = { 1 } }", "{ a = { {} } }", "{ f = print }", "3"],
    "json": strings('[1, 2.5, null]|{"a": {"b": true}}|[1,]|"x"|3||{"a": 1} x|[1e2, -0]', "|"),
    "script": strings("scripts/life.component.lua scripts/keep.component.lua "),
    "cvar": strings(
        "probe.manifest r.staticScene r.shadowQuality r.maxDecals r.grade log.default none "
        "r.iblQuality r.bloomQuality r.gradeContrast r.gradeSaturation r.planarReflection ads.sim"
    ),
    "sound": strings("beep.wav beep.wav none.wav"),
    "music": strings("music_loop.ogg music_loop.ogg none.ogg"),
    "widget": strings("a a b b c d"),
    "child": strings("b c d"),
    "box": strings("one two"),
    "control": strings("ok one two menu slide drop entry drop.menu.opt1"),
    "font": ["9", "9", "24"],
    "layer": ["0", "1"],
    "count": "0 1 2 3 5".split(),
    "zoom": "1 2 0.5 1.5 0".split(),
    "part": "0 0.5 1 0.25".split(),
    "pixels": "0 10 35 64 101 250".split(),
    "design": "0 640 1280 1920 500".split(),
    "point": ["Vector2(<pixels>, <pixels>)"],
    "size": ["Vector2(0, 0)", "Vector2(120, 40)", "Vector2(<pixels>, <pixels>)"],
    "spot": [f"{{ {x}, {y} }}" for x in [20, 112, 130, 192, 400] for y in [20, 70, 120, 170, 220, 300]],
    "sprite": strings("panel none button "),
    "words": strings(
        r"OK|Two words|a longer text, with several words in it|line\nand  line\n|unbreakable_and_much_too_long| x |"
        r"[c=ff0000]red[/c] [f=24]big[/f] [sprite=panel]|[[a] [b] [c=x]c [/f]d [e",
        "|",
    ),
    "caption": ["<words>", "<words>", "''"],
    "anchor": strings("topleft center right BottomRight stretchall stretchtop stretchcentre stretchmiddle odd"),
    "flow": strings("horizontal vertical vertical grid none"),
    "align": strings("start center end"),
    "grid": strings("flexible columns rows"),
    "fit": strings("preferred none"),
    "items": strings("a|b|c,a | b,x,a||b| |c,", ","),
    "modal": strings("m m n modal#1"),
    "screen": strings("mixed.oui mixed.oui fade.oui grid.oui styled.oui none.oui other"),
    "transition": strings("fade 0.1,pop 0.05 linear,slide_left 0.1,slide 5 9 0.05 | fade 0,none,fade a b", ","),
    "finger": ["1", "1", "2"],
    "mouse": ["nil", "nil", "'right'"],
    "pad": strings("south jump dpleft"),
    "edit": strings("BACK LEFT RETURN HOME DELETE WEBBACK"),
    "product": strings("coins quiet club abroad none"),
    "consent": strings("granted granted denied restricted not_gathered maybe"),
    "format": strings("banner banner rewarded rewarded interstitial poster"),
    "outcome": strings(
        "loadResult=no_fill loadResult.banner=timeout loadResult=busy showResult=reward_earned showResult=error "
        "showResult=dismissed rewardAmount=2.5 latencyTicks=2 reason=x bannerHeight=90 bannerPosition=top odd=1"
    ),
}


def fill(call: str, dice: random.Random) -> str:
    def value(match: re.Match[str]) -> str:
        name, is_exact = match.groups()
        if name in SCALARS and not is_exact and dice.random() < 0.04:
            return dice.choice(WRONG)
        return fill(dice.choice(SCALARS.get(name) or OTHERS[name]), dice)

    return re.sub(r"<([a-z]+)(!?)>", value, call)
