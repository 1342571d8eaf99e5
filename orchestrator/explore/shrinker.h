#pragma once

#include <functional>

#include "orchestrator/explore/route.h"

namespace testd::explore {

/// Plays a route, and later calls `then`: with nothing unless it still shows what is wanted, and otherwise
/// with the route as far as it was needed.
using Attempt = std::function<void(Route route, std::function<void(std::optional<Route>)> then)>;

/// Returns an attempt that plays no route twice.
Attempt remembering(Attempt attempt);

/// Plays all of `routes` at once, and calls `then` with their results.
void attemptAll(const Attempt& attempt, std::vector<Route> routes,
                const std::function<void(std::vector<std::optional<Route>>)>& then);

/// Makes a route shorter until none of its steps can be dropped or its budget is spent, and then calls
/// `done`.
void shrink(Route route, Attempt attempt, std::function<void(Route)> done);

/// Of the routes in which one step is a frame or two early or late, how many still work.
struct Leeway {
  size_t tried = 0;
  size_t survived = 0;
};

/// Like `shrink`, and it also moves each step that is close to failing to the middle of the frames that work.
void shrinkWithLeeway(Route route, Attempt attempt, std::function<void(Route, Leeway)> done);

}  // namespace testd::explore
