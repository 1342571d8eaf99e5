#include "player_agent/engine/world/tween.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numbers>

#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {
namespace {

using std::numbers::pi;

double bounceOut(double t) {
  // Four parabolas, each lower than the last.
  const auto arc = [t](double middle, double top) {
    return 7.5625 * (t - middle / 2.75) * (t - middle / 2.75) + top;
  };
  if (t < 1 / 2.75) return arc(0, 0);
  if (t < 2 / 2.75) return arc(1.5, 0.75);
  return t < 2.5 / 2.75 ? arc(2.25, 0.9375) : arc(2.625, 0.984375);
}

double back(double t, double overshoot) { return t * t * ((overshoot + 1) * t - overshoot); }

double elastic(double t, double period) {
  return t <= 0 ? 0 : -std::exp2(10 * (t - 1)) * std::sin((t - 1 - period / 4) * 2 * pi / period);
}

struct Family {
  std::string_view name;
  double (*in)(double);
  /// The curve for the first half of InOut, if it differs from `in`.
  double (*half)(double) = in;
};

constexpr std::array<Family, 10> families{{
    {"quad", [](double t) { return t * t; }},
    {"cubic", [](double t) { return t * t * t; }},
    {"quart", [](double t) { return t * t * t * t; }},
    {"quint", [](double t) { return t * t * t * t * t; }},
    {"sine", [](double t) { return 1 - std::cos(t * pi / 2); }},
    {"expo", [](double t) { return t <= 0 ? 0 : std::exp2(10 * (t - 1)); }},
    {"circ", [](double t) { return 1 - std::sqrt(1 - t * t); }},
    {"back", [](double t) { return back(t, 1.70158); }, [](double t) { return back(t, 1.70158 * 1.525); }},
    {"elastic", [](double t) { return elastic(t, 0.3); }, [](double t) { return elastic(t, 0.45); }},
    {"bounce", [](double t) { return 1 - bounceOut(1 - t); }},
}};

}  // namespace

bool isEase(std::string_view name) {
  return std::ranges::any_of(families, [&](const Family& family) {
    const std::string_view end = name.starts_with(family.name) ? name.substr(family.name.size()) : "";
    return end == "In" || end == "Out" || end == "InOut";
  });
}

Ease easeNamed(std::string_view name) {
  for (const Family& family : families) {
    if (!name.starts_with(family.name)) continue;
    const std::string_view end = name.substr(family.name.size());
    if (end == "In") return family.in;
    if (end == "Out") return [in = family.in](double t) { return 1 - in(1 - t); };
    if (end == "InOut")
      return [half = family.half](double t) { return t < 0.5 ? half(2 * t) / 2 : 1 - half(2 - 2 * t) / 2; };
  }
  return [](double t) { return t; };
}

void Tween::setLoops(int count, bool pingPong) {
  repeats_ = count < 0 ? -1 : std::max(count - 1, 0);
  pingPong_ = pingPong;
}

void Tween::step(World& world, double dt) {
  const auto delay = static_cast<float>(spec_.delay > 0 ? spec_.delay : 0);
  const float waited = std::min(delay, static_cast<float>(dt));
  spec_.delay = delay - waited;
  if (spec_.delay > 0) return;
  elapsed_ += static_cast<float>(dt) - waited;
  const auto seconds = static_cast<float>(spec_.seconds);
  const float time = seconds > 0 ? elapsed_ / seconds : 1;
  const bool arrives = time >= 1;
  const double along = arrives ? 1 : spec_.ease(time);
  const double progress = backwards_ ? 1 - along : along;

  bool goesOn = false;
  try {
    goesOn = spec_.apply(*this, progress);
  } catch (const ScriptError& error) {
    world.reportError({fmt::format("{}{}{}", origin(), origin().empty() ? "" : ": ", error.what())},
                      "in a tween");
  }
  if (goesOn && !arrives) return;
  if (goesOn && repeats_ != 0) {
    // The rest of this frame's time is dropped.
    elapsed_ = 0;
    repeats_ -= repeats_ > 0 ? 1 : 0;
    backwards_ = backwards_ != pingPong_;
    return;
  }
  if (!cancel() || !goesOn) return;
  if (spec_.finished) spec_.finished();
  if (!spec_.onDone) return;
  spec_.onDone.push(world.runtime().lua());
  world.callBack(*this, 0, 0, "at the end of a tween");
}

}  // namespace testd::engine
