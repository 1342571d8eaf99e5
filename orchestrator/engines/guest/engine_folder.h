#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "orchestrator/engines/guest/device.h"

namespace testd::guest {

/// The engine's working folder, which holds the staged project. It is on this machine, and is mirrored to the
/// device if there is one. All paths are relative to it.
class EngineFolder {
 public:
  /// Makes `root`, which the destructor removes.
  EngineFolder(std::filesystem::path root, std::optional<Device> device);
  EngineFolder(const EngineFolder&) = delete;
  EngineFolder& operator=(const EngineFolder&) = delete;
  ~EngineFolder();

  [[nodiscard]] std::filesystem::path local() const { return root_ / "work"; }
  [[nodiscard]] const std::optional<Device>& device() const { return device_; }

  /// Replaces a file in one step, unless it already has these bytes. Throws Error.
  void write(const std::string& path, std::string_view bytes);
  /// Makes `path` a link to a file of this machine. There must be no device.
  void link(const std::string& path, const std::filesystem::path& target);
  void erase(const std::string& path);
  /// Removes each file that was written or linked, and is not in `kept`.
  void keepOnly(const std::set<std::string>& kept);

  /// Copies what has changed to the device, in `seconds` plus the time that its size needs. Throws Error.
  void flush(double seconds);
  /// Has the next flush copy everything, because the device may have lost its files.
  void forgetDevice();

  /// Returns a file that the engine wrote, and removes it. Returns nothing if it is too large or, without a
  /// device, missing. Throws Error if it cannot be fetched.
  std::optional<std::string> take(const std::string& path, size_t limit, double seconds);

 private:
  void remove(const std::string& path);

  std::filesystem::path root_;
  std::optional<Device> device_;
  /// A digest of each file that was written, or zero for a link.
  std::map<std::string, uint64_t> files_;
  /// What the device has yet to get. "." stands for everything that is there.
  std::set<std::string> changed_;
  std::set<std::string> removed_;
  bool hasFlushed_ = false;
};

}  // namespace testd::guest
