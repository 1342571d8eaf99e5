#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "proto/results/run_log.h"
#include "proto/wire/live_slot.h"
#include "proto/wire/messages.h"

/// What goes into the scheduler, and what comes out.
namespace testd {

/// One connection. A player that dials again gets a new id.
using PlayerId = uint64_t;

struct Submit {
  OpenRun open;
  /// In the order in which they should run.
  std::vector<std::string> files;
  /// Only learn what the files declare.
  bool declareOnly = false;
  /// Labels that every player of this run must have.
  StringMap needs;
};

struct Cancel {
  RunId run = 0;
  CutShort why;
};

struct Joined {
  PlayerId player = 0;
  Hello hello;
  double roundTripMs = 0;
};

struct Heard {
  PlayerId player = 0;
  std::vector<LeaseEvent> events;
};

/// Comes after everything that was heard from the player.
struct Lost {
  PlayerId player = 0;
  /// It crashed or exited by itself, which is its live test's fault. Otherwise it was killed from
  /// outside, or fell silent, which is not.
  bool crashed = false;
  /// Completes "the player ...": "was killed by SIGKILL".
  std::string how;
  /// The end of what it wrote to stderr.
  std::string lastWords;
  /// What its supervisor knows. Lease 0 means that it was idle.
  std::optional<LiveTest> live;
};

/// While held, nothing new is handed out.
struct Hold {
  bool held = true;
};

using Event = std::variant<Submit, Cancel, Joined, Heard, Lost, Hold>;

struct Send {
  PlayerId player = 0;
  Command command;
  bool operator==(const Send&) const = default;
};

/// Once for each file that loads, before any of its play-mode results.
struct Announce {
  RunId run = 0;
  std::string file;
  std::vector<Declaration> tests;
  bool operator==(const Announce&) const = default;
};

struct Report {
  RunId run = 0;
  Record record;
  bool operator==(const Report&) const = default;
};

/// The last action of a run.
struct RunOver {
  RunId run = 0;
  std::optional<CutShort> cut;
  /// Selected tests that are known and have no result.
  size_t notRun = 0;
  std::string engine;
  bool operator==(const RunOver&) const = default;
};

using Action = std::variant<Send, Announce, Report, RunOver>;
using Actions = std::vector<Action>;

}  // namespace testd
