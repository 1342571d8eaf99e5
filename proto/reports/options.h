#pragma once

#include <string>

#include "proto/base/flag.h"

namespace testd {

/// Which reports to make for a CI server.
struct ReportOptions {
  /// A path, or empty for no JUnit file.
  std::string junit;
  /// Each test case gets a `file` attribute.
  bool junitFiles = false;
  /// "auto", "always" or "never".
  std::string github = "auto";
};

void addReportFlags(Flags& flags, ReportOptions& options);

/// The same for a command that reads artifacts, which do not say where their project is.
void addReportFlags(Flags& flags, ReportOptions& options, std::string& project);

}  // namespace testd
