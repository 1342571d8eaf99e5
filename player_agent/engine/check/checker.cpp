#include "player_agent/engine/check/checker.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/check/files.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/appearance.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/layout.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/lua/stack.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/results/check_rules.h"

namespace testd::engine::check {
namespace {

bool isAboutTheScreen(const Finding& finding) { return finding.problem.rule == "off-screen"; }

/// A control that is wholly outside the window is an error. One that is partly outside, or a text, is
/// suspect.
Findings widgetsOffScreen(const gui::Manager& manager, std::string_view file) {
  Findings found;
  const gui::Appearance appearance(manager);
  for (const auto& [id, widget] : manager.widgets()) {
    const gui::Rect rect = appearance.rectOf(*widget);
    const Vec2 shown = glm::min(rect.position + rect.size, manager.window) - glm::max(rect.position, 0.0F);
    const bool isWhole = glm::all(glm::greaterThanEqual(shown + 1.0F, rect.size));
    if (isWhole || !widget->styled || rect.size.x <= 0 || manager.pointer.whyHidden(*widget) ||
        appearance.clipperOf(*widget) != nullptr)
      continue;
    const bool isGone = shown.x <= 0 || shown.y <= 0;
    found.push_back(Finding::from(
        file, {"off-screen",
               fmt::format("{}'{}' is {} a window of {}x{}: it is {}x{} at {}, {}", widget->origin, id,
                           isGone ? "outside" : "partly outside", manager.window.x, manager.window.y,
                           rect.size.x, rect.size.y, rect.position.x, rect.position.y),
               isGone && widget->interactive()}));
  }
  return found;
}

/// Gives one of the layout's own messages its rule.
Problem layoutProblem(std::string message) {
  const auto has = [&](const char* text) { return message.find(text) != std::string::npos; };
  const char* rule = has("the sprite") || has("font") ? "sprite" : has("no parent") ? "parent" : "layout";
  const bool isError = !has("in this section") && !has("is taken");
  return {rule, std::move(message), isError};
}

bool isFinitePose(const Transform::Placement& pose) {
  const float sum =
      pose.position.x + pose.position.y + pose.position.z + pose.scale.x + pose.scale.y + pose.scale.z;
  return std::isfinite(sum + glm::dot(pose.orientation, pose.orientation));
}

}  // namespace

Checker& Checker::of(Runtime& runtime) {
  auto* checker = dynamic_cast<Checker*>(runtime.watcher);
  if (checker == nullptr) throw ScriptError("this run is not a check");
  return *checker;
}

Findings Checker::tidy(Findings found) const {
  std::erase_if(found, [&](const Finding& each) {
    return isIgnored(names_.game.settings().ignore, each.problem.rule, each.file);
  });
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Findings Checker::checkLayout(Runtime& runtime, const std::string& path, const std::string& atlas,
                              const StringMap& screen) {
  Findings found;
  const auto world = runtime.makeWorld("layout");
  world->setScreen(screen);
  try {
    world->system<gui::Gui>().createManager(atlas);
    const auto manager = gui::Gui::managerOf(*world);
    gui::buildLayout(*manager, path);
    manager->tick(0);
    // A script may still move a widget, so only what is lost altogether counts here.
    found = widgetsOffScreen(*manager, path);
    std::erase_if(found, [](const Finding& each) { return !each.problem.isError; });
  } catch (const ScriptError& error) {
    warnings_.emplace_back(error.what());
  }
  runtime.destroyWorld(*world);
  for (std::string& warning : std::exchange(warnings_, {})) {
    Finding finding = Finding::from("", layoutProblem(std::move(warning)));
    if (finding.file == path) found.push_back(std::move(finding));
  }
  return found;
}

Findings Checker::checkFile(Runtime& runtime, const std::string& path, const StringMap& screen,
                            bool isFirstScreen) {
  Findings found;
  scene_ = path;
  try {
    const bool hasObjects = path.ends_with(".oscene") || path.ends_with(".oprefab");
    found = hasObjects               ? checkObjects(names_, path)
            : path.ends_with(".lua") ? checkScript(names_, runtime.lua(), path)
                                     : checkData(names_, path);
    std::vector<Findings> byAtlas;
    for (const std::string& atlas : path.ends_with(".oui") ? names_.atlases() : std::vector<std::string>())
      byAtlas.push_back(checkLayout(runtime, path, atlas, screen));
    if (!byAtlas.empty())
      std::ranges::copy(std::ranges::min(byAtlas, {}, &Findings::size), std::back_inserter(found));
  } catch (const std::runtime_error& error) {
    Finding finding = Finding::from(path, {"file", error.what()});
    // A scene cannot be read if one of its prefabs cannot, and the prefab's own check says so.
    if (finding.file == path) found.push_back(std::move(finding));
  }
  if (!isFirstScreen) std::erase_if(found, std::not_fn(isAboutTheScreen));
  return tidy(std::move(found));
}

void Checker::called(lua_State* lua, const Binding& binding) {
  const bool isGlobal = binding.section->place == Section::Place::globals;
  const std::string callee = binding.form == Binding::Form::constructor
                                 ? binding.section->name
                                 : (binding.takesSelf() ? ":"
                                    : isGlobal          ? ""
                                                        : binding.section->name + ".") +
                                       std::string(binding.name());
  const int first = binding.form == Binding::Form::function ? 1 : 2;
  for (const NamedArgument& argument : namedArgumentsOf(callee)) {
    const int index = first + static_cast<int>(argument.index);
    const std::string_view name = stringAt(lua, index).value_or("");
    const std::string_view next = stringAt(lua, index + 1).value_or("");
    if (argument.kind == Named::thing || !seen_.insert(fmt::format("{} {} {}", callee, name, next)).second)
      continue;
    if (auto problem = names_.resolve(argument.kind, name, next)) {
      problem->message.insert(0, currentLine(lua).prefix());
      found_.insert(Finding::from(scene_, std::move(*problem)));
    }
  }
}

void Checker::raised(const Binding& binding, std::string_view message) {
  lastRaised_ = message;
  wasRefused_ = binding.fidelity == Fidelity::refused;
}

bool Checker::needsAnEarlierScene(const std::string& message) const {
  const Finding at = Finding::from("", {"call", message});
  if (scene_ == normalPath(names_.game.manifest().mainScene) ||
      message.find("nil value") == std::string::npos)
    return false;
  const std::string source = names_.game.content().read(at.file, limits::scriptBytes).bytes;
  const std::vector<std::string_view> lines = split(source, '\n');
  const auto index = static_cast<size_t>(at.line - 1);
  return index < lines.size() && lines[index].find("shared") != std::string_view::npos;
}

void Checker::scriptError(const Raised& error, std::string_view context) {
  // A call that only the headless engine refuses is no fault of the game's.
  if (wasRefused_ && error.message.ends_with(lastRaised_)) return warn(error.message);
  if (isIgnored(names_.game.settings().ignore, "script-error", scene_)) return;
  if (needsAnEarlierScene(error.message))
    return warn(error.message +
                "; this scene was started alone, and may need what an earlier one puts in `shared`");
  agent_.scriptError(error, context);
}

void Checker::noteCaught(std::string_view message) {
  const bool isEngines = !lastRaised_.empty() && message.ends_with(lastRaised_);
  const bool isLuas = message.find(": attempt to ") != std::string_view::npos;
  if (isEngines ? wasRefused_ : !isLuas) return;
  Finding finding = Finding::from(scene_, {"hidden-error", std::string(message), isEngines});
  finding.problem.message.insert(0, "a pcall hides this error: ");
  found_.insert(std::move(finding));
}

void Checker::checkPoses(World& world) {
  world.objects().forEach([&](const GameObject& object) {
    if (object.transform() == nullptr || isFinitePose(object.transform()->local) ||
        !seen_.insert(object.id()).second)
      return;
    const std::string source = names_.game.content().read(scene_, limits::sceneBytes).bytes;
    found_.insert(
        {scene_,
         lineOf(source, '"' + object.id() + '"'),
         {"pose", fmt::format("the pose of '{}' is not finite after frame {}", object.id(), world.frame())}});
  });
}

Findings Checker::endPlay(World& world) {
  checkPoses(world);
  Findings found(found_.begin(), found_.end());
  if (const auto manager = gui::Gui::managerOf(world)) {
    for (Finding& each : widgetsOffScreen(*manager, scene_)) {
      if (!each.problem.isError || !each.file.ends_with(".oui")) found.push_back(std::move(each));
    }
  }
  for (std::string& warning : warnings_) {
    Finding finding = Finding::from("", {"call", std::move(warning), false});
    if (finding.file.ends_with(".lua")) found.push_back(std::move(finding));
  }

  // A line gets one finding: that of its script's own check, or else the one that names what is missing.
  const auto rank = [](const Finding& each) {
    return each.problem.rule == "call" ? 2 : each.problem.rule == "hidden-error" ? 1 : 0;
  };
  std::map<std::pair<std::string, int>, int> best;
  std::set<std::string> scripts;
  for (const Finding& each : found) {
    if (each.file.ends_with(".lua")) scripts.insert(each.file);
    int& least = best.try_emplace({each.file, each.line}, rank(each)).first->second;
    least = std::min(least, rank(each));
  }
  for (const std::string& script : scripts) {
    for (const Finding& known :
         checkLiterals(names_, script, names_.game.content().read(script, limits::scriptBytes).bytes)) {
      if (known.problem.rule != "name") best[{script, known.line}] = -1;
    }
  }
  std::erase_if(found, [&](const Finding& each) { return rank(each) > best.at({each.file, each.line}); });
  return tidy(std::move(found));
}

}  // namespace testd::engine::check
