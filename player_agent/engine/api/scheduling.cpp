#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

template <class T>
using Maybe = std::optional<T>;
using TweenHandle = std::shared_ptr<Tween>;

/// Returns `job`, which is inactive unless it has something to do.
template <class T>
std::shared_ptr<T> activeIf(bool hasWork, std::shared_ptr<T> job) {
  if (!hasWork) job->cancel();
  return job;
}

TweenSpec timing(Call& call, double seconds, Maybe<Text> ease, Maybe<double> delay, Maybe<Ref> onDone = {}) {
  return {.seconds = seconds,
          .delay = delay.value_or(0),
          .ease = easeArgument(call, ease.value_or("")),
          .onDone = std::move(onDone).value_or(Ref())};
}

TweenHandle tweenValue(Call& call, float from, float to, double seconds, OrZero<Text> ease,
                       Maybe<Ref> onUpdate, Maybe<Ref> onDone, Maybe<double> delay) {
  const Caller caller = call.caller();
  TweenSpec spec = timing(call, seconds, ease.value, delay, std::move(onDone));
  const auto update = std::make_shared<Ref>(std::move(onUpdate).value_or(Ref()));
  spec.apply = [&world = caller.world, update, from, to](const Job& tween, double progress) {
    if (!*update) return true;
    lua_State* lua = world.runtime().lua();
    update->push(lua);
    lua_pushnumber(lua, blend(from, to, progress));
    if (!world.callBack(tween, 1, 1, "in a tween")) return false;
    const bool cancels = isFalse(lua, -1);
    lua_pop(lua, 1);
    return !cancels;
  };
  return caller.world.tweens.add(caller, std::move(spec));
}

/// Tweens a component's property with `valueAt(start, progress)`. The tween ends when the component is
/// removed. If `component` is null, the handle is inactive.
template <class ValueAt>
TweenHandle tweenProperty(Call& call, Component* component, const std::string& property, TweenSpec spec,
                          ValueAt valueAt) {
  const Caller caller = call.caller();
  if (component != nullptr) {
    const bool isDeclared = component->type().property(property) == nullptr;
    spec.apply = [target = share(*component), property, start = component->get(property), valueAt,
                  isDeclared](const Job& tween, double progress) {
      if (!target->alive()) return false;
      // What a script declares goes with its file, and Orkige's tween then runs on with no effect.
      if (isDeclared && !target->tweenedKind(property)) {
        target->world().warn(fmt::format("{}: the script no longer has the property '{}' that is tweened",
                                         tween.origin(), property));
      } else {
        target->set(property, valueAt(start, progress));
      }
      return target->alive();
    };
  }
  return activeIf(component != nullptr, caller.world.tweens.add(caller, std::move(spec)));
}

Component* tweenedComponent(Call& call, Text id, Text name) {
  const GameObject* object = call.world().objects().find(id);
  Component* component = object != nullptr ? object->find(name) : nullptr;
  if (component != nullptr) return component;
  const ComponentType* meant = object != nullptr ? findComponentTypeForScripts(name) : nullptr;
  call.warn(meant != nullptr && meant->name != name
                ? fmt::format("Orkige takes only the full name here, \"{}\"", meant->name)
                : fmt::format("'{}' has no {}, so nothing is tweened", id, name));
  return nullptr;
}

TweenHandle tweenVector(Call& call, Text id, float x, float y, float z, double seconds, Maybe<Text> ease,
                        Maybe<double> delay) {
  return tweenProperty(call, tweenedComponent(call, id, "TransformComponent"),
                       call.binding().name() == "move" ? "position" : "scale",
                       timing(call, seconds, ease, delay),
                       [to = Vec3(x, y, z)](const Value& start, double progress) {
                         return blend(std::get<Vec3>(start), to, progress);
                       });
}

TweenHandle tweenRotate(Call& call, Text id, float degrees, double seconds, Maybe<Text> ease,
                        Maybe<double> delay) {
  return tweenProperty(call, tweenedComponent(call, id, "TransformComponent"), "orientation",
                       timing(call, seconds, ease, delay), [degrees](const Value& start, double progress) {
                         return glm::angleAxis(
                             blend(glm::roll(std::get<Quat>(start)), glm::radians(degrees), progress),
                             Vec3(0, 0, 1));
                       });
}

TweenHandle tweenFade(Call& call, Text id, float alpha, double seconds, Maybe<Text> ease,
                      Maybe<double> delay) {
  Component* sprite = tweenedComponent(call, id, "SpriteComponent");
  return tweenProperty(call, sprite, "tint", timing(call, seconds, ease, delay),
                       [sprite, alpha](const Value& start, double progress) {
                         return Colour(Vec3(sprite->getAs<Colour>("tint")),
                                       blend(std::get<Colour>(start).a, alpha, progress));
                       });
}

TweenHandle tweenNamed(Call& call, Text id, Text type, Text name, Text valueText, double seconds,
                       Maybe<Text> ease, Maybe<Ref> onDone, Maybe<double> delay) {
  Component* component = tweenedComponent(call, id, type);
  const auto kind = component != nullptr ? component->tweenedKind(name) : std::nullopt;
  const auto target = kind ? parseLeniently(*kind, valueText) : std::nullopt;
  if (component != nullptr && !target) {
    call.warn(
        kind ? fmt::format("\"{}\" is not a value for '{}', so nothing is tweened", valueText, name)
             : fmt::format("{} has no number, vector or colour '{}', so nothing is tweened", type, name));
    component = nullptr;
  }
  const Value to = target.value_or(Value());
  return tweenProperty(
      call, component, std::string(name), timing(call, seconds, ease, delay, std::move(onDone)),
      [to](const Value& start, double progress) -> Value {
        if (const auto* from = std::get_if<Vec3>(&start)) return blend(*from, std::get<Vec3>(to), progress);
        if (const auto* from = std::get_if<Colour>(&start))
          return blend(*from, std::get<Colour>(to), progress);
        if (const auto* from = std::get_if<double>(&start))
          return double{blend(static_cast<float>(*from), static_cast<float>(std::get<double>(to)), progress)};
        return toInt(std::round(blend<double>(std::get<int>(start), std::get<int>(to), progress)));
      });
}

std::shared_ptr<Timer> startTimer(Call& call, float seconds, Callback callback) {
  const Caller caller = call.caller();
  const bool repeats = call.binding().name() == "every";
  const bool hasWork(callback);
  return activeIf(hasWork, caller.world.timers.add(caller, seconds, repeats, std::move(callback)));
}

std::shared_ptr<ScriptTask> startTask(Call& call, Callback body) {
  return activeIf(bool(body), call.world().tasks.add(call.caller(), body));
}

std::shared_ptr<Subscription> subscribe(Call& call, Text name, Callback handler) {
  Events& events = call.world().events;
  const bool hasWork(handler);
  if (hasWork) events.listenFor(name);
  return activeIf(hasWork, events.subscriptions.add(call.caller(), name, std::move(handler)));
}

void emit(Call& call, World& world, Text name, Any payload) {
  if (payload.type() > LUA_TNIL && payload.type() != LUA_TTABLE) call.refuse("table");
  world.events.emit(name,
                    payload.type() == LUA_TTABLE ? Payload::copyOf(payload.lua, payload.index) : Payload(),
                    /*byScript=*/true);
}

}  // namespace

Ease easeArgument(const Call& call, Text name) {
  if (!name.empty() && name != "linear" && !isEase(name))
    call.warn(fmt::format("there is no ease '{}', so it is linear", name));
  return easeNamed(name);
}

void bindScheduling(Api& api) {
  api.table("script", Fidelity::real)
      .function("async(fn)", startTask)
      .note("Starts a task, which may wait. It ends when its script is removed.");

  api.table("events", Fidelity::real)
      .function("subscribe(name, handler)", subscribe)
      .function("emit(name, payload?)", emit)
      .note(
          "Queues a copy, for after this frame's tasks. It is dropped if nothing has ever subscribed to that "
          "name.");

  api.table("timer", Fidelity::real)
      .function("after(seconds, fn)", startTimer)
      .function("every(seconds, fn)", startTimer)
      .function("cancel(handle)", [](Timer& timer) { return timer.cancel(); });

  api.table("tween", Fidelity::real)
      .note(
          "An ease is `linear`, or one of quad, cubic, quart, quint, sine, expo, circ, back, elastic and "
          "bounce with "
          "`In`, `Out` or `InOut`. With no such object or component, the handle is inactive. A tween "
          "outlives its script.")
      .function("to(from, to, seconds, ease?, onUpdate?, onDone?, delay?)", tweenValue)
      .function("move(id, x, y, z, seconds, ease?, delay?)", tweenVector)
      .function("scale(id, x, y, z, seconds, ease?, delay?)", tweenVector)
      .function("rotate(id, degrees, seconds, ease?, delay?)", tweenRotate)
      .function("fade(id, alpha, seconds, ease?, delay?)", tweenFade)
      .function("property(id, type, name, valueText, seconds, ease?, onDone?, delay?)", tweenNamed);

  for (const char* type : {"TaskHandle", "EventSubscription", "TimerHandle", "TweenHandle"}) {
    api.type(type, Fidelity::real)
        .method("cancel()", [](Job& job) { return job.cancel(); })
        .method("isActive()", [](Job& job) { return job.active(); });
  }
  api.type("TweenHandle", Fidelity::real)
      .method("setLoops(count, pingPong?)",
              [](Tween& tween, int count, OrZero<bool> pingPong) { tween.setLoops(count, pingPong.value); })
      .note("A negative count never ends.");
}

}  // namespace testd::engine
