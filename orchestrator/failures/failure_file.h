#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "proto/base/error.h"
#include "proto/base/string_map.h"

namespace testd {

/// A test that failed and has not passed since. Its file and name are spelled as in an artifact.
struct Failure {
  std::string file;
  /// As declared. Empty stands for the whole file.
  std::string name;
  /// What --require and --each asked of the player that it failed on.
  StringMap labels;

  bool operator==(const Failure&) const = default;
  bool operator<(const Failure& other) const {
    return std::tie(file, name, labels) < std::tie(other.file, other.name, other.labels);
  }
};

using Failures = std::set<Failure>;

/// Where the failures of one checkout wait for --failed. Processes may share it.
class FailureFile {
 public:
  static constexpr const char* folderName = "failures";

  /// Smoke runs have their own. With no `state` folder it keeps nothing.
  FailureFile(const std::filesystem::path& state, const std::filesystem::path& project, bool smoke);

  /// Nothing if no run has ended here. Throws InputError if it is damaged, or of a newer format.
  [[nodiscard]] std::optional<Failures> read() const;

  /// Changes only these, so what another run has noted meanwhile stands. A damaged file is replaced, and one
  /// of a newer format is not. Throws Error.
  void update(const Failures& removed, const Failures& added) const;

 private:
  std::filesystem::path path_;
  std::string project_;
};

}  // namespace testd
