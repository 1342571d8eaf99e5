#pragma once

#include <functional>

#include "player_agent/engine/world/job.h"

namespace testd::engine {

/// Maps time from 0 to 1 onto progress from 0 to 1.
using Ease = std::function<double(double)>;

/// One of Orkige's eases, such as "quadInOut". An unknown name is linear.
Ease easeNamed(std::string_view name);

struct TweenSpec {
  double seconds = 0;
  double delay = 0;
  Ease ease = easeNamed("linear");
  /// Gets the eased progress: exactly 1 at the end, or 0 after a way back. Returns false to cancel.
  std::function<bool(const Job& tween, double progress)> apply;
  /// A Lua function to call at the end, but not after a cancel.
  Ref onDone;
  /// The same for the engine's own use, called first.
  std::function<void()> finished;
};

/// Between two numbers or vectors, and exactly `to` at 1.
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
  /// `owner` is a Caller, or the World for one of the engine's own.
  template <class Owner>
  Tween(Owner& owner, TweenSpec spec) : Job(owner), spec_(std::move(spec)) {}

  /// It plays `count` times in all, without end if that is negative; with `pingPong`, every other time
  /// backwards.
  void setLoops(int count, bool pingPong);

  /// Its turn in step 6.
  void step(World& world, double dt);

  void release() override { spec_ = {}; }
  [[nodiscard]] std::string_view luaType() const override { return "TweenHandle"; }

 private:
  TweenSpec spec_;
  double elapsed_ = 0;
  int loops_ = 1;
  bool pingPong_ = false;
};

}  // namespace testd::engine
