#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/base/string_map.h"

namespace testd {

/// Counts how often each line of each file runs.
class LineCounter {
 public:
  /// Hit counts, indexed by line number.
  using Hits = std::vector<uint64_t>;

  void hit(std::string_view path, int line) {
    if (last_ == nullptr || last_->first != path) last_ = &entryFor(path);
    const auto index = static_cast<size_t>(line);
    if (index >= last_->second.size()) last_->second.resize(index + 1);
    const uint64_t count = ++last_->second[index];
    ++inFrame_;
    if (keepsMilestones && (count == 3 || std::has_single_bit(count)))
      milestones_.push_back({last_->first, line, count});
  }

  /// A line has run for the 1st, 2nd, 3rd, 4th, 8th or 16th time, and so on.
  struct Milestone {
    /// This is valid until `take`.
    std::string_view path;
    int line = 0;
    uint64_t count = 0;
  };
  bool keepsMilestones = false;
  std::vector<Milestone> takeMilestones() { return std::exchange(milestones_, {}); }

  /// The most lines that may run between two calls of `beginFrame`. Zero: any number may.
  uint64_t frameLimit = 0;
  void beginFrame() { inFrame_ = 0; }
  [[nodiscard]] bool isOverLimit() const { return frameLimit != 0 && inFrame_ > frameLimit; }

  /// Returns the counts since the last call, by file, and resets them.
  NameMap<Hits> take();

 private:
  NameMap<Hits>::value_type& entryFor(std::string_view path);

  NameMap<Hits> files_;
  NameMap<Hits>::value_type* last_ = nullptr;
  std::vector<Milestone> milestones_;
  uint64_t inFrame_ = 0;
};

/// Returns the sorted executable lines of a function and of all functions nested in it. `bytecode` must come
/// from dumpFunction in this process, unstripped.
std::vector<uint32_t> linesWithCode(std::string_view bytecode);

}  // namespace testd
