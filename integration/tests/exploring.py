"""A small game for the tests of `explore`, into which each test puts its own bug."""
from harness import TESTD, Running, thing

SCRIPT = "scripts/hero.component.lua"
HERO = """local function step(self, x)
  %s
end
function init(self) shared.x = 0 %s end
function update(self)
  local right = input.keyDown("D")
  input.keyDown("Q")
  if right and shared.x < 120 then shared.x = shared.x + 1 end
  self.transform:setPosition(Vector3(shared.x / 10, 0, 0))
  step(self, shared.x)
end
"""


def corridor(desk, step="", init="", files=None, objects=()):
    """While D is down, the hero walks from x = 0 to 120, by one in each frame. `step` is line 2 of its script."""
    hero = thing("Hero", {"TransformComponent": {}, "hero": {}})
    return desk.project({SCRIPT: HERO % (step, init), **(files or {})}, [hero, *objects])


def start_exploring(desk, project, *flags, **popen):
    report = desk.fresh("report").with_suffix(".jsonl")
    words = [TESTD, "explore", project, "--report", report, *flags]
    desk.started.append(Running([str(word) for word in words], report, **popen))
    return desk.started[-1]


def explore(desk, project, *flags, frames=20_000):
    return start_exploring(desk, project, *flags, *(["--frames", frames] if frames else [])).finish()


def body_of(finding):
    """The statements of a finding's test."""
    lines = [line for line in finding["source"].splitlines() if line.startswith("    ")]
    return [line.strip() for line in lines]
