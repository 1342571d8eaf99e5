#include "orchestrator/engines/guest/guest_rules.h"

#include <algorithm>

#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

constexpr size_t mostKnown = 100;
constexpr size_t comparedBytes = 200;

}  // namespace

Raised GuestRules::note(const Message& report) {
  const Message ruling{.fields = report.part("ruling")};
  known_.push_front({clip(report.text("message"), limits::messageBytes),
                     {ruling.flag("isFailure"), ruling.flag("xfail"), ruling.flag("allowed"),
                      ruling.flag("expected"), ruling.text("doubt"), ruling.text("doubtIfAllowed")},
                     report.text("hint")});
  if (known_.size() > mostKnown) known_.pop_back();
  return {known_.front().message, report.text("stack"), report.text("details")};
}

void GuestRules::addUnmentioned(const Message& report) {
  unmentioned_.emplace(clip(report.text("message"), limits::messageBytes), report.text("wanted"));
}

bool GuestRules::repeatsAReport(std::string_view line) const {
  return std::ranges::any_of(known_, [&](const Known& each) {
    const std::string_view message = each.message;
    return line.find(message.substr(0, std::min(message.find_first_of({"\n\r\0", 3}), comparedBytes))) !=
           line.npos;
  });
}

std::optional<Ruling> GuestRules::ruling(const Raised& error) {
  if (!hidden_.empty() && hidden_.front() == error.message) hidden_.pop_front();
  const auto found = std::ranges::find(known_, error.message, &Known::message);
  return found != known_.end() ? found->ruling : Ruling();
}

std::optional<std::string> GuestRules::nextHidden() {
  return hidden_.empty() ? std::nullopt : std::optional(hidden_.front());
}

bool GuestRules::mentions(std::string_view text, std::string_view wanted) {
  if (unmentioned_.contains({std::string(text), std::string(wanted)})) return false;
  const bool isRuledOn =
      std::ranges::any_of(known_, [&](const Known& each) { return text.starts_with(each.message); });
  if (isRuledOn || wanted.find(".lua") != wanted.npos) return true;
  // The guest never saw an error that only the engine's log shows. It starts with the script's place.
  const size_t words = text.find(": ", text.find(".lua:"));
  return text.find(wanted, words == text.npos ? 0 : words) != text.npos;
}

std::optional<std::string> GuestRules::hint(std::string_view message) {
  const auto found =
      std::ranges::find_if(known_, [&](const Known& each) { return message.starts_with(each.message); });
  return found != known_.end() && !found->hint.empty() ? std::optional(found->hint) : std::nullopt;
}

}  // namespace testd::guest
