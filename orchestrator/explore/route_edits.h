#pragma once

#include "orchestrator/explore/route.h"

/// The changes that searching and shrinking make to a route. Most return nothing where they do not apply.
namespace testd::explore {

/// What becomes of the frames that the removed steps were spread over.
enum class Time : uint8_t { kept, cut };

/// Takes about so many frames off the end.
void rewind(Route& route, uint32_t frames);

/// Returns the inputs that let go of all that the steps from `first` on leave held.
std::vector<Input> lettingGo(const Route& route, size_t first = 0);

/// Cuts out what lies between two moments. The controls that changed in between are set as they were at the
/// second.
Route withoutSpan(const Route& route, const Moment& from, const Moment& to);

/// Removes `count` steps from `first` on.
std::optional<Route> withoutSteps(const Route& route, size_t first, size_t count, Time time);

/// Removes a step and the next one of the same control: a press and its release, or a pause between two
/// presses.
std::optional<Route> withoutPair(const Route& route, size_t first, Time time);

/// If this step is the first of its control, removes every step of that control.
std::optional<Route> withoutControl(const Route& route, size_t first);

/// Divides the wait before a step, or the last wait, by `divisor`.
std::optional<Route> withShorterWait(const Route& route, size_t index, uint32_t divisor);

/// If this step presses a key, releases it in the next frame, and leaves the other steps where they are.
std::optional<Route> withTap(const Route& route, size_t index);

/// The frames for which keys are down, up to their releases.
uint64_t heldFrames(const Route& route);

/// Gives a step so many frames later or earlier, and leaves the others where they are. A short press moves
/// with its release. A step cannot pass another of its control.
std::optional<Route> withMovedStep(const Route& route, size_t index, int frames);

}  // namespace testd::explore
