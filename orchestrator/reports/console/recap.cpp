#include "orchestrator/reports/console/recap.h"

#include <fmt/core.h>

#include "orchestrator/reports/console/failure.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t mostGroups = 1000;
constexpr size_t mostNamedInAGroup = 100;
/// How many failures are listed that share their cause with no other.
constexpr size_t mostSingles = 20;
constexpr size_t causeBytes = 300;

}  // namespace

bool Recap::add(std::string heading, const Verdict& verdict) {
  ++failures_;
  const std::string_view firstLine = std::string_view(verdict.message).substr(0, verdict.message.find('\n'));
  uint64_t hash =
      stableHash(verdict.message, firstLine.find(".lua:") == std::string_view::npos ? failures_ : 0);
  if (verdict.cause != Cause::script) hash = stableHash(verdict.stack, stableHash(verdict.details, hash));
  const auto known = places_.find(hash);
  if (known != places_.end()) {
    Group& group = groups_[known->second];
    if (++group.tests <= mostNamedInAGroup) group.headings += heading;
    return false;
  }
  if (groups_.size() < mostGroups) {
    places_.emplace(hash, groups_.size());
    groups_.push_back({std::string(wholeCharacters(firstLine, causeBytes)), 1, std::move(heading)});
  }
  return true;
}

std::string Recap::show(const Terminal& terminal) const {
  if (failures_ < 2) return "";
  std::string shared;
  std::string text = terminal.paint(Terminal::bold, "Did not pass:") + "\n";
  size_t singles = 0;
  size_t unlisted = failures_;
  for (const Group& group : groups_) {
    if (group.tests == 1 && ++singles > mostSingles) continue;
    unlisted -= group.tests;
    if (group.tests == 1) {
      text += group.headings;
      continue;
    }
    shared += fmt::format("{} tests have one cause (-v explains each):\n{}{}", group.tests,
                          indented(group.cause, "    "), group.headings);
    if (group.tests > mostNamedInAGroup)
      shared += fmt::format("and {} more\n", group.tests - mostNamedInAGroup);
  }
  if (unlisted > 0) text += fmt::format("and {} more\n", unlisted);
  return text + shared + "\n";
}

}  // namespace testd
