#include "orchestrator/schedule/screenshot_limits.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/results/screenshots.h"

namespace testd {
namespace {

/// These two keep a record of tiny pictures within the longest line that an artifact may have.
constexpr size_t screenshotsPerTest = 1000;
constexpr size_t screenshotNameBytes = 256;

/// Returns why the screenshot cannot be kept, or "" if it can.
std::string screenshotProblem(const Screenshot& shot, size_t testCount, size_t testBytes) {
  if (!shot.png.starts_with("\x89PNG\r\n\x1a\n")) return "is not a PNG file";
  if (shot.png.size() > limits::screenshotBytes)
    return fmt::format("is larger than {} MiB", limits::screenshotBytes / limits::mib);
  if (testBytes + shot.png.size() > limits::screenshotBytesPerTest)
    return fmt::format("would give the test more than {} MiB", limits::screenshotBytesPerTest / limits::mib);
  if (testCount == screenshotsPerTest)
    return fmt::format("would give the test more than {}", screenshotsPerTest);
  return "";
}

/// Asks `keeps` about the failing frame first, and then about the others in order. The order stays as it was.
void keepScreenshots(std::vector<Screenshot>& shots, const auto& keeps) {
  for (const bool named : {false, true}) {
    for (Screenshot& shot : shots) {
      if (shot.name.empty() != named && !keeps(shot)) shot.png.clear();
    }
  }
  std::erase_if(shots, [](const Screenshot& shot) { return shot.png.empty(); });
}

}  // namespace

void applyTestLimits(Verdict& verdict) {
  if (verdict.status == Status::skip) verdict.screenshots.clear();
  const size_t sent = verdict.screenshots.size();
  size_t kept = 0;
  size_t bytes = 0;
  std::string warning;
  keepScreenshots(verdict.screenshots, [&](Screenshot& shot) {
    shot.name = std::string(wholeCharacters(validUtf8(shot.name), screenshotNameBytes));
    const std::string problem = screenshotProblem(shot, kept, bytes);
    if (problem.empty()) {
      ++kept;
      bytes += shot.png.size();
    } else if (warning.empty()) {
      const std::string which = shot.name.empty() ? "of the failing frame" : "'" + shot.name + "'";
      warning = fmt::format("the screenshot {} {}, so it was dropped", which, problem);
    }
    return problem.empty();
  });
  const size_t dropped = sent - kept;
  if (dropped > 1) warning += ", along with " + counted(dropped - 1, "other");
  if (dropped > 0) verdict.warnings.push_back(std::move(warning));
}

bool applyRunLimit(Verdict& verdict, size_t& runBytes) {
  const size_t before = verdict.screenshots.size();
  keepScreenshots(verdict.screenshots, [&](const Screenshot& shot) {
    const size_t quarters = !verdict.isFailure() ? 2 : shot.name.empty() ? 4 : 3;
    const bool fits = runBytes + weigh(shot) <= limits::screenshotBytesPerRun / 4 * quarters;
    if (fits) runBytes += weigh(shot);
    return fits;
  });
  return verdict.screenshots.size() == before;
}

std::string runLimitWarning() {
  return fmt::format(
      "some screenshots were dropped: a run keeps {} MiB of them, and the second half of that is for "
      "failures",
      limits::screenshotBytesPerRun / limits::mib);
}

}  // namespace testd
