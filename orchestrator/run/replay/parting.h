#pragma once

#include "proto/results/trace.h"

namespace testd {

/// Finds the first frame at which a test's traces from the headless engine and from a real one differ by more
/// than `tolerance`. The text is a sentence that calls the real engine `realName`. If they never do, there is
/// no frame, and the text says how far they were compared.
///
/// It compares what both engines record: each object's position and whether it is active, `shared`, and the
/// game's state. It allows for a real engine's six significant digits, and for its limit of 64 objects.
Divergence findParting(const Trace& headless, const Trace& real, std::string_view realName, double tolerance);

}  // namespace testd
