#include "proto/results/check_rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {

void checkIgnoreEntry(std::string_view entry) {
  const std::vector<std::string> rules{"action", "asset", "call", "case", "file", "hidden-error", "key",
                                       "layer", "layout", "lua", "name", "off-screen", "parent", "pose",
                                       "property", "sprite", "translation", "untranslated",
                                       // These are the kinds of finding of `explore`.
                                       "crash", "growth", "hang", "invariant", "lost-body", "not-finite",
                                       "refused", "script-error", "warning"};
  const std::string_view rule = entry.substr(0, entry.find(':'));
  if (std::ranges::count(rules, rule) > 0) return;
  throw InputError(fmt::format("there is no rule '{}'; {}", rule,
                               didYouMean(rule, rules, "the rules are " + join(rules, ", "))));
}

Flag ignoreFlag(std::vector<std::string>& entries, std::string help) {
  return {"--ignore", "RULE[:PATH]", std::move(help), [&entries](const std::string& entry) {
            checkIgnoreEntry(entry);
            entries.push_back(entry);
          }};
}

bool isIgnored(const std::vector<std::string>& entries, std::string_view rule, std::string_view file) {
  return std::ranges::any_of(entries, [&](std::string_view entry) {
    const size_t colon = entry.find(':');
    if (entry.substr(0, colon) != rule) return false;
    std::string_view path = entry.substr(std::min(colon, entry.size() - 1) + 1);
    if (path.starts_with("./")) path.remove_prefix(2);
    if (path.ends_with('/')) path.remove_suffix(1);
    return path.empty() || file == path || (file.starts_with(path) && file[path.size()] == '/');
  });
}

}  // namespace testd
