#pragma once

#include <variant>
#include <vector>

#include "orchestrator/schedule/plan.h"
#include "proto/wire/messages.h"

/// The events that go into the scheduler, and the actions that come out.
namespace testd {

/// Identifies one connection. A player that reconnects gets a new id.
using PlayerId = uint64_t;

struct Cancel {
  RunId run = 0;
  CancelReason why;
};

struct Joined {
  PlayerId player = 0;
  Hello hello;
  /// A player in the same process has no network delay to cover, so it gets one lease at a time.
  bool inProcess = false;
};

struct Measured {
  PlayerId player = 0;
  double roundTripMs = 0;
};

struct EventsReceived {
  PlayerId player = 0;
  std::vector<LeaseEvent> events;
};

/// This event comes after all events that were received from the player.
struct Lost {
  PlayerId player = 0;
  Death death;
  /// The player announced that it was leaving, between two units, so no run is affected.
  bool orderly = false;
};

/// While `held` is true, the scheduler gives out no new leases.
struct Hold {
  bool held = true;
};

/// Only a run that explores is told the time.
struct Elapsed {
  RunId run = 0;
  double seconds = 0;
};

using Event = std::variant<Job, Cancel, Elapsed, Joined, Measured, EventsReceived, Lost, Hold>;

struct Send {
  PlayerId player = 0;
  Command command;
};

/// Delivers a run's events. If it has an ending, it is the last action of that run.
struct Notify {
  RunId run = 0;
  std::vector<RunEvent> events;
  std::optional<RunEnd> ending;
};

using Action = std::variant<Send, Notify>;
using Actions = std::vector<Action>;

}  // namespace testd
