#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <vector>

#include "player_agent/engine/physics/body.h"

namespace testd::engine {

struct Contact {
  BodyId a = noBody;
  BodyId b = noBody;
  bool begins = true;

  auto operator<=>(const Contact&) const = default;
};

/// One world of a physics library. It must outlive its bodies.
class Backend {
 public:
  static constexpr float stepSeconds = 1.0F / 60.0F;

  struct Hit {
    Vec3 position;
    BodyId body;
  };

  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// `spec` has been checked, and the world has room for another body.
  virtual std::unique_ptr<Body> add(const BodySpec& spec) = 0;

  /// Takes one step, and appends the contacts that began or ended in it. `stepsLeft` counts this step and the
  /// later ones over which forces and kinematic moves are spread. Returns false if the world had no room for
  /// some contacts, and so ignored them.
  virtual bool advance(Vec3 gravity, float seconds, int stepsLeft, std::vector<Contact>& contacts) = 0;

  /// `direction` is finite and not zero.
  [[nodiscard]] virtual std::optional<Hit> castRay(Vec3 origin, Vec3 direction, float maxDistance) const = 0;
};

}  // namespace testd::engine
