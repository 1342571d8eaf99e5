#pragma once

#include <memory>
#include <variant>

#include "orkige/test/v1/agent.plain.h"
#include "proto/results/declaration.h"
#include "proto/results/record.h"

/// The wire's messages as plain values, so that only the transport has to include Protobuf and gRPC. Most are
/// generated from agent.proto, which describes them. These few have another shape in C++ than on the wire.
namespace testd {

/// The `engine` of a bridge to Orkige's own player.
inline constexpr const char* stockEngine = "stock";

using Command = std::variant<OpenRun, Lease, Recall, CloseRun>;

/// A whole trace, which is sent in parts.
struct Traced {
  /// This is null if the trace could not be read.
  std::shared_ptr<const Trace> trace;
  bool operator==(const Traced&) const = default;
};

struct LeaseEvent {
  LeaseId lease = 0;
  std::variant<Declared, Started, Finished, Warned, Done, Returned, Refused, Traced, CoverageRecord, Noted>
      what;
  bool operator==(const LeaseEvent&) const = default;
};

}  // namespace testd
