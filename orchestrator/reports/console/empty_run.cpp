#include "orchestrator/reports/console/empty_run.h"

#include <fmt/core.h>

#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t namesKept = 5000;

std::string someOf(const std::set<std::string>& all) {
  constexpr size_t most = 8;
  const std::vector<std::string> first(all.begin(),
                                       std::next(all.begin(), static_cast<int>(std::min(most, all.size()))));
  return join(first, ", ") + (all.size() > most ? fmt::format(" and {} more", all.size() - most) : "");
}

std::string describe(const Selection& selection) {
  std::vector<std::string> parts;
  for (const std::string& filter : selection.filters) parts.push_back("filter \"" + filter + "\"");
  for (const std::string& tag : selection.tags) parts.push_back("--tag " + tag);
  for (const std::string& tag : selection.skipTags) parts.push_back("--skip-tag " + tag);
  for (const std::string& key : selection.exact) parts.push_back("--test " + shellQuote(key));
  for (const std::string& text : selection.excludes) parts.push_back("--exclude " + shellQuote(text));
  return join(parts, " with ");
}

}  // namespace

void EmptyRunExplainer::declared(const std::string& file, const std::vector<Declaration>& tests) {
  files_.insert(file);
  tests_ += tests.size();
  for (const Declaration& test : tests) {
    selected_ += test.selected ? 1 : 0;
    if (selected_ > 0 || names_.size() >= namesKept) continue;
    names_.push_back(test.name);
    tags_.insert(test.tags.begin(), test.tags.end());
  }
}

std::string EmptyRunExplainer::hint(const Selection& selection) const {
  for (const std::string& tag : selection.tags) {
    if (tags_.contains(tag)) continue;
    return didYouMean(tag, {tags_.begin(), tags_.end()},
                      tags_.empty() ? "no test has a tag" : "the tags are " + someOf(tags_));
  }
  std::string general =
      "a filter is a case-sensitive part of \"<file>::<name>\"; `orkige-testd list` shows them all";
  if (smoke_) general = R"(a filter is a case-sensitive part of "<script>::compiles" or "<scene>::plays")";
  if (selection.filters.empty()) return general;

  std::vector<std::string> candidates;
  for (const std::string& file : files_) {
    const std::string name = file.substr(file.rfind('/') + 1);
    candidates.insert(candidates.end(), {name.substr(0, name.find('.')), name, file});
  }
  for (const std::string& name : names_) {
    candidates.push_back(name);
    for (const std::string_view word : split(name, ' ')) candidates.emplace_back(word);
  }
  const std::string& filter = selection.filters.front();
  const size_t colons = filter.rfind("::");
  const std::string wanted = colons == std::string::npos ? filter : filter.substr(colons + 2);
  return didYouMean(wanted, candidates, general);
}

std::string EmptyRunExplainer::explain(const Selection& selection, const std::string& project) const {
  const std::string smoke =
      "  hint: with no tests yet, `orkige-testd check` finds what the game refers to and does not have, "
      "`orkige-testd explore` plays it to find bugs and writes their tests, and `orkige-testd run --smoke` "
      "plays every scene\n";
  if (smoke_ && files_.empty()) {
    return fmt::format(
        "error: nothing to smoke-test: {} has no .lua script and no .oscene outside tests/\n"
        "  hint: name the game's folder with --project; to run its tests, leave out --smoke\n",
        printable(project));
  }
  if (files_.empty()) {
    return fmt::format("error: no test ran: {} has no tests/**/*.test.lua\n{}", printable(project), smoke);
  }
  const std::string files =
      (smoke_ ? "  scripts and scenes: " : "  test files: ") + printable(someOf(files_)) + "\n";
  if (tests_ == 0) {
    return "error: no test ran: no file calls test(name, function(t) ... end)\n" + files + smoke;
  }
  if (selected_ > 0) {
    return "error: no test ran: every selected test was skipped\n  hint: --allow-empty lets such a run "
           "pass\n";
  }
  return fmt::format("error: {} selects none of the {} in {}\n{}  hint: {}\n", printable(describe(selection)),
                     counted(tests_, "test"), printable(project), files, printable(hint(selection)));
}

}  // namespace testd
