#include "orchestrator/reports/line_counts.h"

#include <algorithm>

namespace testd {

void LineCounts::add(const CoverageRecord& coverage) {
  auto& script = scripts_[coverage.file];
  for (const CoverageRecord::Line& line : coverage.lines) {
    const auto [entry, isNew] = script.try_emplace(line.number);
    uint64_t& hits = entry->second;
    total_ += isNew ? 1 : 0;
    reached_ += hits == 0 && line.hits > 0 ? 1 : 0;
    hits += std::min(line.hits, INT64_MAX - hits);
  }
}

std::vector<CoverageRecord> LineCounts::records() const {
  std::vector<CoverageRecord> records;
  for (const auto& [file, lines] : scripts_) {
    CoverageRecord& script = records.emplace_back(CoverageRecord{file});
    for (const auto& [number, hits] : lines) script.lines.push_back({number, hits});
  }
  return records;
}

}  // namespace testd
