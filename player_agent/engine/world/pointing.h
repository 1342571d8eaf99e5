#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <utility>
#include <vector>

#include "player_agent/engine/math.h"

/// The mouse and the touch screen, as scripts poll them: once for each frame.
namespace testd::engine {

enum class Phase { down, move, up };

struct Mouse {
  /// Left, right and middle.
  using Buttons = std::bitset<3>;
  struct State {
    Buttons down;
    Buttons pressed;
    Buttons released;
  };

  void apply(Phase phase, int button, Vec2 point);
  void beginFrame() { frame = std::exchange(next, {next.down}); }

  Vec2 position{0};
  State frame;
  State next;
};

class TouchScreen {
 public:
  static constexpr int fingers = 10;
  struct Touch {
    /// The lowest number that was free when the finger came down.
    int id;
    Phase phase;
    Vec2 position;
    Vec2 delta;
  };

  void apply(Phase phase, int finger, Vec2 point);
  /// A touch shows `down` for one frame, and `up` for one frame after that, however short it was.
  void beginFrame();
  [[nodiscard]] const std::vector<Touch>& touches() const { return touches_; }

 private:
  struct Contact {
    int finger;
    Vec2 position;
    Vec2 lastPosition = position;
    bool isNew = true;
    bool isLifted = false;
    bool isOver = false;
  };

  std::array<std::optional<Contact>, fingers> contacts_;
  std::vector<Touch> touches_;
};

}  // namespace testd::engine
