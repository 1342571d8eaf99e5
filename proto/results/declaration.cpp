#include "proto/results/declaration.h"

#include <algorithm>
#include <tuple>

#include "proto/base/text.h"

namespace testd {

uint64_t namesDigest(const std::vector<Declaration>& tests) {
  uint64_t sum = 0;
  for (const Declaration& test : tests) sum += stableHash(test.name, stableHash(test.scene));
  return sum;
}

std::string testKey(std::string_view file, std::string_view name) {
  std::string key(file);
  if (!name.empty()) key.append("::").append(name);
  return key;
}

bool Selection::selects(std::string_view file, const Declaration& test) const {
  const auto hasAny = [&](const std::vector<std::string>& wanted) {
    return std::find_first_of(test.tags.begin(), test.tags.end(), wanted.begin(), wanted.end()) !=
           test.tags.end();
  };
  if (hasAny(skipTags) || (!tags.empty() && !hasAny(tags))) return false;
  if (filters.empty()) return true;
  const std::string key = testKey(file, test.name);
  return std::any_of(filters.begin(), filters.end(),
                     [&](const std::string& filter) { return key.find(filter) != std::string::npos; });
}

bool PlayOrder::operator<(const PlayOrder& other) const {
  return std::tie(other.priority, scene, file, test) <
         std::tie(priority, other.scene, other.file, other.test);
}

}  // namespace testd
