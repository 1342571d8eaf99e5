#include "orchestrator/reports/console/left_out.h"

#include <algorithm>

#include "orchestrator/project/discovery.h"
#include "proto/base/text.h"

namespace testd {

void LeftOut::begin(const MetaRecord& meta, const Content* content) {
  const Selection& selection = meta.settings.selection;
  if (content == nullptr || selection.exact.empty() || !selection.filters.empty()) return;
  const size_t all = discoverAll(*content, meta.settings).files.size();
  filesPassedOver_ = all - std::min(all, meta.files);
}

void LeftOut::declared(const std::string& file) {
  hearsDeclarations_ = true;
  filesSeen_.insert(file);
}

void LeftOut::note(const TestRecord& test) {
  if (test.file.empty()) {
    cutShort_ = true;
  } else {
    filesSeen_.insert(test.file);
  }
}

std::string LeftOut::describe(const SummaryRecord& summary) const {
  std::vector<std::string> parts;
  const auto say = [&](size_t count, const char* noun, const char* how) {
    if (count > 0) parts.push_back(counted(count, noun) + " " + how);
  };
  const size_t unseen = cutShort_ ? summary.files - std::min(summary.files, filesSeen_.size()) : 0;
  say(summary.filtered, "test", "not selected");
  say(summary.notRun, "test", "not finished");
  say(filesPassedOver_ + (hearsDeclarations_ ? unseen : 0), "file", "never loaded");
  say(hearsDeclarations_ ? 0 : unseen, "file", "with no result");
  parts.insert(parts.end(), more_.begin(), more_.end());
  return join(parts, ", ");
}

}  // namespace testd
