#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "proto/results/declaration.h"
#include "proto/results/settings.h"
#include "proto/results/verdict.h"

/// The wire's messages as plain values, so that only the transport has to include Protobuf and gRPC.
/// orkige/test/v1/agent.proto says what each one means.
namespace testd {

inline constexpr uint32_t protocolVersion = 1;

using RunId = uint64_t;
using LeaseId = uint64_t;

struct Hello {
  uint32_t protocol = protocolVersion;
  std::string name;
  std::string engine;
  std::string engineVersion;
  std::string architecture;
  StringMap labels;

  /// As the summary shows it: "headless 1.0.0 x86_64".
  [[nodiscard]] std::string kind() const { return engine + " " + engineVersion + " " + architecture; }
  bool operator==(const Hello&) const = default;
};

struct OpenRun {
  RunId run = 0;
  std::string project;
  RunSettings settings;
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
  bool operator==(const Finished&) const = default;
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
  std::variant<Declared, Started, Finished, Warned, Done, Returned, Refused> what;
  bool operator==(const LeaseEvent&) const = default;
};

}  // namespace testd
