#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/base/bounds.h"
#include "proto/base/flag.h"

namespace testd {

/// Where an orchestrator is, and what proves who we are.
struct Endpoint {
  std::string address;
  /// A folder that `orkige-testd credentials` made. Empty: no TLS.
  std::string credentials;
  /// A link on which nothing gets through for this long is broken.
  double linkTimeoutSeconds = 10;
};

/// --credentials and --link-timeout.
Flags endpointFlags(Endpoint& endpoint);

/// Where projects that came over the wire are kept.
struct CacheOptions {
  /// Empty: under $XDG_CACHE_HOME.
  std::string folder;
  Bounds bounds{uint64_t{20} << 30U, 30 * secondsPerDay};
};

/// --cache-size and --cache-days.
Flags cacheBoundFlags(Bounds& bounds);

/// How a player joins an orchestrator.
struct DialOptions {
  /// The environment variable in which a worker hands its player the secret that it will report a death by.
  static constexpr const char* instanceVariable = "ORKIGE_TEST_INSTANCE";

  Endpoint endpoint;
  std::string name;
  StringMap labels;
  CacheOptions cache;
  /// How long to go on dialling without a link. By default for ever; but a player that its orchestrator has
  /// started dials once.
  std::optional<double> reconnectSeconds;
};

/// Every flag of a player but --agent itself.
Flags dialFlags(DialOptions& options);

/// Those that give another player the same options, but for its name.
std::vector<std::string> dialArguments(const DialOptions& options);

/// This machine's name, and this process's id.
std::string defaultPlayerName();

/// 128 random bits, in hex.
std::string newSecret();

}  // namespace testd
