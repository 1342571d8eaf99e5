#pragma once

#include <optional>
#include <thread>

#include "orchestrator/launch/fleet.h"
#include "orchestrator/launch/nomad/api.h"
#include "orchestrator/launch/nomad/job_state.h"
#include "orchestrator/launch/nomad/options.h"

namespace testd {

/// Workers as one Nomad job, with their credentials in the job's variable. A thread of its own submits the
/// two, watches the job, and removes them again; the destructor waits for that.
class NomadFleet final : public Fleet {
 public:
  explicit NomadFleet(NomadOptions options);

  void start(Orchestrator orchestrator) override;

 private:
  /// Of something that Nomad was asked to store. One that was `asked` for may exist all the same.
  enum class Stored : uint8_t { no, asked, yes };

  [[nodiscard]] std::string ownHost() const;
  void submit(const std::string& server, const StringMap& credentials, const std::stop_token& stop);
  /// Returns once stopped. Throws Error when no worker is left or will come.
  void watch(const std::stop_token& stop);
  /// Nothing if Nomad cannot be asked just now.
  std::optional<NomadJobState> look(const std::stop_token& stop);
  void announce(const NomadJobState& state);
  [[nodiscard]] std::string whyEnded(const NomadJobState& state, const std::stop_token& stop) const;
  void withdraw() const;

  const NomadOptions options_;
  const std::string job_;
  std::optional<NomadApi> api_;
  Stored variableStored_ = Stored::no;
  Stored jobStored_ = Stored::no;
  // What has been logged already.
  bool saidBlind_ = false;
  std::string saidUnplaced_;
  int64_t saidMishap_ = 0;
  std::jthread thread_;
};

}  // namespace testd
