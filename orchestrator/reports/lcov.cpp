#include "orchestrator/reports/lcov.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "orchestrator/reports/checkout.h"
#include "proto/base/text.h"
#include "proto/results/record.h"

namespace testd {

namespace fs = std::filesystem;

Lcov::Lcov(const std::string& project) {
  std::error_code unknown;
  fs::path folder = resolvedPath(project);
  if (fs::is_regular_file(folder, unknown)) folder = folder.parent_path();
  const fs::path relative = folder.lexically_relative(fs::current_path(unknown));
  if (relative != ".") prefix_ = (relative.empty() || *relative.begin() == ".." ? folder : relative) / "";
}

void Lcov::write(const Conclusion& /*run*/, const std::function<void(std::string_view)>& sink) const {
  for (const auto& [file, script] : lines_.records()) {
    // genhtml refuses a file with no lines.
    if (script.empty()) continue;
    const auto run = std::ranges::count_if(script, [](const auto& line) { return line.hits > 0; });
    std::string text = fmt::format("TN:\nSF:{}\n", printable(prefix_ + file));
    // lcov 2 refuses a file that has no function. Calls are not counted, so the script stands as one
    // function, which is hit if any of its lines is.
    text += fmt::format("FN:{0},(script)\nFNDA:{1},(script)\nFNF:1\nFNH:{1}\n", script.front().number,
                        run > 0 ? 1 : 0);
    for (const auto& [line, hits] : script) text += fmt::format("DA:{},{}\n", line, hits);
    sink(text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", script.size(), run));
  }
}

std::string Lcov::totals() const {
  const size_t lines = lines_.total();
  if (lines == 0) return "coverage: no lines, since the game has no script outside tests/";
  // Rounded down, so that 100% means every line.
  const double percent =
      std::floor(1000.0 * static_cast<double>(lines_.reached()) / static_cast<double>(lines)) / 10;
  return fmt::format("coverage: {:.1f}% of {} in {}", percent, counted(lines, "line"),
                     counted(lines_.records().size(), "script"));
}

}  // namespace testd
