#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "proto/content/digest.h"
#include "proto/results/declaration.h"
#include "proto/results/record.h"

/// The wire's messages as plain values, so that only the transport has to include Protobuf and gRPC.
/// orkige/test/v1/agent.proto says what each one means.
namespace testd {

inline constexpr uint32_t protocolVersion = 1;

using RunId = uint64_t;
using LeaseId = uint64_t;

/// The `engine` of a bridge to Orkige's own player.
inline constexpr const char* stockEngine = "stock";

struct Hello {
  uint32_t protocol = protocolVersion;
  std::string name;
  std::string engine;
  std::string engineVersion;
  std::string architecture;
  StringMap labels;
  std::string instance;
  bool supervised = false;

  /// Its own, and the two that every player has.
  [[nodiscard]] StringMap allLabels() const {
    StringMap all{{"engine", engine}, {"arch", architecture}};
    all.insert(labels.begin(), labels.end());
    return all;
  }
  /// As the summary shows it: "headless 1.0.0 x86_64".
  [[nodiscard]] std::string kind() const { return engine + " " + engineVersion + " " + architecture; }
  bool operator==(const Hello&) const = default;
};

struct SnapshotName {
  Blob index;
  std::string manifest;
  std::string folder;
  bool operator==(const SnapshotName&) const = default;
};

struct OpenRun {
  RunId run = 0;
  std::string project;
  RunSettings settings;
  std::optional<SnapshotName> snapshot;
  bool operator==(const OpenRun&) const = default;
};

struct CloseRun {
  RunId run = 0;
  bool operator==(const CloseRun&) const = default;
};

struct Lease {
  /// Numbered as on the wire.
  enum class Kind : uint8_t { file = 1, declare, play, probe };

  LeaseId id = 0;
  RunId run = 0;
  Kind kind = Kind::file;
  std::string file;
  std::string test;
  std::optional<uint64_t> namesDigest;
  std::vector<std::string> without;
  StringMap needs;
  bool confirmStarts = false;
  bool portability = false;
  bool secondOpinion = false;
  bool operator==(const Lease&) const = default;
};

struct Recall {
  std::vector<LeaseId> leases;
  bool operator==(const Recall&) const = default;
};

using Command = std::variant<OpenRun, Lease, Recall, CloseRun>;

struct Declared {
  std::vector<Declaration> tests;
  bool complete = true;
  bool operator==(const Declared&) const = default;
};

struct Started {
  std::string name;
  bool operator==(const Started&) const = default;
};

struct Finished {
  std::string name;
  Verdict verdict;
  bool traceFollows = false;
  bool operator==(const Finished&) const = default;
};

struct Traced {
  /// Null if it could not be read.
  std::shared_ptr<const Trace> trace;
  bool operator==(const Traced&) const = default;
};

struct Warned {
  std::string name;
  std::string message;
  bool operator==(const Warned&) const = default;
};

struct Done {
  double ms = 0;
  bool operator==(const Done&) const = default;
};

struct Returned {
  bool operator==(const Returned&) const = default;
};

struct Refused {
  std::string message;
  bool projectAtFault = false;
  bool operator==(const Refused&) const = default;
};

struct LeaseEvent {
  LeaseId lease = 0;
  std::variant<Declared, Started, Finished, Warned, Done, Returned, Refused, Traced, CoverageRecord> what;
  bool operator==(const LeaseEvent&) const = default;
};

/// What a player was doing.
struct LiveTest {
  /// Zero: nothing.
  LeaseId lease = 0;
  /// Empty while the lease's file was being declared or put away.
  std::string name;
  bool operator==(const LiveTest&) const = default;
};

/// How a player was lost.
struct Death {
  /// It crashed or exited by itself, which is its live test's fault. Otherwise it was killed from
  /// outside, or fell silent, which is not.
  bool crashed = false;
  /// Completes "the player ...": "was killed by SIGKILL".
  std::string how;
  /// The end of what it wrote to stderr.
  std::string lastWords;
  /// What its supervisor knows.
  std::optional<LiveTest> live;
  bool operator==(const Death&) const = default;
};

/// What a supervisor on another machine says of its player.
struct DeathReport {
  std::string instance;
  std::string name;
  Death death;
  bool operator==(const DeathReport&) const = default;
};

}  // namespace testd
