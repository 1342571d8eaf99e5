#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/engines/engine_options.h"

namespace testd::guest {

/// Runs the user's commands that copy files to and from a device. docs/engines.md has their arguments.
class Device {
 public:
  /// A command is ended if `shouldAbandon` returns true, and Abandoned is then thrown.
  Device(const EngineOptions& options, std::function<bool()> shouldAbandon);

  /// The name of this bridge's folder on the device.
  [[nodiscard]] const std::string& folder() const { return folder_; }

  /// Removes the paths in `removed`, and then copies the content of `changed`. These two throw Error if the
  /// command fails, or takes longer than `seconds`.
  void push(const std::filesystem::path& changed, const std::set<std::string>& removed, double seconds) const;
  void pull(const std::string& name, const std::filesystem::path& target, double seconds) const;

  /// Removes the folder if the device can be reached quickly, even if the bridge is stopping.
  void clear(const std::filesystem::path& emptyFolder);

 private:
  void run(const char* flag, std::vector<std::string> command, const std::vector<std::string>& arguments,
           double seconds) const;

  std::vector<std::string> push_;
  std::vector<std::string> pull_;
  std::string folder_;
  std::function<bool()> shouldAbandon_;
};

}  // namespace testd::guest
