#pragma once

#include <functional>

#include "player_agent/engine/world/job.h"

namespace testd::engine {

/// Maps time from 0 to 1 onto progress from 0 to 1.
using Ease = std::function<double(double)>;

/// One of Orkige's eases, such as "quadInOut". An unknown name is linear.
Ease easeNamed(std::string_view name);
bool isEase(std::string_view name);

struct TweenSpec {
  double seconds = 0;
  double delay = 0;
  Ease ease = easeNamed("linear");
  /// Receives the eased progress: exactly 1 at the end, or 0 if it ends backwards. Returns false to cancel.
  std::function<bool(const Job& tween, double progress)> apply;
  /// A Lua function to call at the end, but not after a cancel.
  Ref onDone;
  /// Like `onDone`, for the engine's own use. It is called first.
  std::function<void()> finished;
};

/// Interpolates between two numbers or vectors. The result is exactly `to` when `progress` is 1.
template <class T>
T blend(const T& from, const T& to, double progress) {
  if constexpr (std::is_arithmetic_v<T>) {
    return progress == 1 ? to : static_cast<T>(from + (to - from) * progress);
  } else {
    return progress == 1 ? to : from + (to - from) * static_cast<float>(progress);
  }
}

class Tween final : public Job {
 public:
  /// As in Orkige, a tween outlives the script that started it.
  Tween(const Caller& caller, TweenSpec spec) : Job(caller, Unowned()), spec_(std::move(spec)) {}
  Tween(World& world, TweenSpec spec) : Job(world), spec_(std::move(spec)) {}

  /// Makes the tween play `count` times in all, or forever if `count` is negative. With `pingPong`, every
  /// other play runs backwards.
  void setLoops(int count, bool pingPong);

  /// Advances the tween, in step 6 of World::tick.
  void step(World& world, double dt);

  void release() override { spec_ = {}; }
  [[nodiscard]] std::string_view luaType() const override { return "TweenHandle"; }

 private:
  TweenSpec spec_;
  /// Orkige counts in 32 bits, and its rounding decides in which frame a tween ends.
  float elapsed_ = 0;
  /// How many plays follow this one. It is negative if they never end.
  int repeats_ = 0;
  bool backwards_ = false;
  bool pingPong_ = false;
};

}  // namespace testd::engine
