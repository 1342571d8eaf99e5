#pragma once

#include <string>
#include <string_view>

#include "orchestrator/reports/console/rerun_command.h"
#include "orchestrator/reports/console/source_cache.h"
#include "orchestrator/reports/console/style.h"
#include "proto/results/record.h"

namespace testd {

class Content;

/// Returns the lines under a failed test's name: its message, the source there, the calls that led to it, its
/// details, and what it printed.
std::string explainFailure(const TestRecord& test, SourceCache& sources, const Terminal& terminal);

/// Returns the last line of a failure's explanation. `command` must be complete and safe to print.
std::string rerunLine(const std::string& command, const Terminal& terminal);

/// Formats a test's output with "|" before each line, shortened to one screen.
std::string showOutput(std::string_view output, const Terminal& terminal);

/// Makes user text safe to print, with `indent` before each line and a newline after the last.
std::string indented(std::string_view text, std::string_view indent);

/// Shows a finding's test under a line that says where it is.
std::string testOf(const FindingRecord& finding);

}  // namespace testd
