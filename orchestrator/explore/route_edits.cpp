#include "orchestrator/explore/route_edits.h"

#include <algorithm>
#include <map>
#include <utility>

#include "proto/base/one_of.h"

namespace testd::explore {
namespace {

/// A key that is down for no more frames than this is tapped.
constexpr uint32_t longestTap = 3;

template <class IsRemoved>
Route without(const Route& route, Time time, IsRemoved isRemoved) {
  Route shorter{.wait = route.wait, .loopFrom = route.loopFrom};
  uint32_t carried = 0;
  for (size_t i = 0; i < route.steps.size(); ++i) {
    if (i == route.loopFrom) shorter.loopFrom = shorter.steps.size();
    if (!isRemoved(i)) {
      shorter.steps.push_back({route.steps[i].wait + std::exchange(carried, 0), route.steps[i].input});
    } else if (time == Time::kept) {
      carried += route.steps[i].wait;
    }
  }
  if (route.loopFrom == route.steps.size()) shorter.loopFrom = shorter.steps.size();
  shorter.wait += carried;
  return shorter;
}

/// Returns the index of the next step of the same control, or the number of steps.
size_t nextOfControl(const Route& route, size_t index) {
  const std::string control = route.steps[index].input->control();
  size_t next = index + 1;
  while (next < route.steps.size() && route.steps[next].input->control() != control) ++next;
  return next;
}

/// If this step presses a key that a later one releases, returns the frames between the two. Otherwise it is
/// 0.
uint32_t holdOf(const Route& route, size_t index) {
  const size_t next =
      route.steps[index].input->verb == "press" ? nextOfControl(route, index) : route.steps.size();
  uint32_t frames = 0;
  for (size_t i = index + 1; i <= next && next < route.steps.size(); ++i) frames += route.steps[i].wait;
  return frames;
}

}  // namespace

void rewind(Route& route, uint32_t frames) {
  while (frames > route.wait && !route.steps.empty()) {
    frames -= std::exchange(route.wait, route.steps.back().wait);
    route.steps.pop_back();
  }
  route.wait -= std::min(frames, route.wait);
}

std::vector<Input> lettingGo(const Route& route, size_t first) {
  std::map<std::string, Input> held;
  for (size_t i = first; i < route.steps.size(); ++i) {
    const Input& input = *route.steps[i].input;
    const auto& [verb, arguments] = input;
    const size_t comma = arguments.rfind(", ");
    const bool isAtRest =
        (verb == "tilt" && arguments == "0") || (verb == "axis" && arguments.ends_with(", 0"));
    if (isAtRest || verb == "release" || verb.ends_with("Up")) {
      held.erase(input.control());
    } else if (verb == "press" || verb == "padDown") {
      held[input.control()] = {verb == "press" ? "release" : "padUp", arguments};
    } else if (verb == "axis" || verb == "tilt") {
      held[input.control()] = {verb, verb == "axis" ? arguments.substr(0, comma) + ", 0" : "0"};
    } else if (verb == "fingerDown" || verb == "mouseDown") {
      // The finger or the button comes after the place, if it is named.
      const bool isNamed = comma != std::string::npos && !arguments.ends_with('}');
      held[input.control()] = {input.control() + "Up", isNamed ? arguments.substr(comma + 2) : ""};
    }
  }
  std::vector<Input> inputs;
  inputs.reserve(held.size());
  for (auto& [control, input] : held) inputs.push_back(std::move(input));
  return inputs;
}

Route withoutSpan(const Route& route, const Moment& from, const Moment& to) {
  Route shorter = routeTo(route.steps, from);
  for (size_t i = from.steps; i < to.steps; ++i) {
    const Input* input = route.steps[i].input;
    if (nextOfControl(route, i) >= to.steps && isOneOf(input->verb, {"press", "release", "axis", "tilt"}))
      shorter.steps.push_back({std::exchange(shorter.wait, 0), input});
  }
  const size_t joint = shorter.steps.size();
  const uint32_t before = std::exchange(shorter.wait, route.wait);
  shorter.steps.insert(shorter.steps.end(), route.steps.begin() + static_cast<ptrdiff_t>(to.steps),
                       route.steps.end());
  shorter.waitAt(joint) += before - std::min(to.wait, shorter.waitAt(joint));
  return shorter;
}

std::optional<Route> withoutSteps(const Route& route, size_t first, size_t count, Time time) {
  if (first >= route.steps.size()) return std::nullopt;
  return without(route, time, [&](size_t i) { return i >= first && i - first < count; });
}

std::optional<Route> withoutPair(const Route& route, size_t first, Time time) {
  const size_t second = first < route.steps.size() ? nextOfControl(route, first) : first;
  if (second >= route.steps.size()) return std::nullopt;
  Route changed = route;
  if (time == Time::cut) changed.steps[second].wait = 0;
  return without(changed, Time::kept, [&](size_t i) { return i == first || i == second; });
}

std::optional<Route> withoutControl(const Route& route, size_t first) {
  if (first >= route.steps.size()) return std::nullopt;
  const std::string control = route.steps[first].input->control();
  const auto isOfControl = [&](size_t i) { return route.steps[i].input->control() == control; };
  for (size_t i = 0; i < first; ++i) {
    if (isOfControl(i)) return std::nullopt;
  }
  return without(route, Time::kept, isOfControl);
}

std::optional<Route> withShorterWait(const Route& route, size_t index, uint32_t divisor) {
  Route shorter = route;
  uint32_t& wait = shorter.waitAt(index);
  // Two inputs of one control in the same frame would hide each other, and a round has to take some time.
  const bool needsAFrame =
      index >= route.steps.size() ||
      (index > 0 && route.steps[index - 1].input->control() == route.steps[index].input->control());
  const bool isAxis = index < route.steps.size() && route.steps[index].input->verb == "axis";
  const uint32_t fewer = std::max(wait / divisor, !needsAFrame ? 0U : isAxis ? 2U : 1U);
  if (index > route.steps.size() || fewer >= wait) return std::nullopt;
  wait = fewer;
  return shorter;
}

std::optional<Route> withTap(const Route& route, size_t index) {
  const uint32_t held = index < route.steps.size() && !route.loopFrom ? holdOf(route, index) : 0;
  return held > 1 ? withMovedStep(route, nextOfControl(route, index), 1 - static_cast<int>(held))
                  : std::nullopt;
}

uint64_t heldFrames(const Route& route) {
  uint64_t frames = 0;
  for (size_t i = 0; i < route.steps.size(); ++i) frames += holdOf(route, i);
  return frames;
}

std::optional<Route> withMovedStep(const Route& route, size_t index, int frames) {
  std::vector<std::pair<int64_t, const Input*>> timed;
  for (const Step& step : route.steps)
    timed.emplace_back((timed.empty() ? 0 : timed.back().first) + step.wait, step.input);
  const int64_t end = timed.back().first + route.wait;
  const size_t next = nextOfControl(route, index);
  const bool isTap = holdOf(route, index) > 0 && holdOf(route, index) <= longestTap;
  const size_t last = isTap ? next : index;
  timed[index].first += frames;
  if (isTap) timed[next].first += frames;

  const size_t after = nextOfControl(route, last);
  if (timed[index].first < 0 || (after < timed.size() && timed[last].first >= timed[after].first))
    return std::nullopt;
  for (size_t i = 0; i < index; ++i) {
    if (timed[i].first >= timed[index].first && nextOfControl(route, i) == index) return std::nullopt;
  }
  std::ranges::stable_sort(timed, {}, [](const auto& step) { return step.first; });
  Route moved;
  int64_t now = 0;
  for (const auto& [frame, input] : timed)
    moved.steps.push_back({static_cast<uint32_t>(frame - std::exchange(now, frame)), input});
  moved.wait = static_cast<uint32_t>(std::max<int64_t>(end - now, 1));
  return moved;
}

}  // namespace testd::explore
