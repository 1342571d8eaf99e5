#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "orchestrator/reports/conclusion.h"
#include "orchestrator/reports/console/rerun_command.h"
#include "orchestrator/reports/page_sources.h"
#include "orchestrator/reports/spool.h"
#include "proto/base/string_map.h"

namespace testd {

/// Writes a run as one HTML page: its data as blocks of JSON (see html/types.d.ts), and the script that shows
/// them. The verdict has to come first in the file, so the blocks wait in a spool until it is known.
class HtmlPage {
 public:
  /// `project` is the project's folder or manifest. Empty means the current folder.
  explicit HtmlPage(const std::string& project) : project_(project), sources_(project) {}

  /// Sets the command that started the run, without settings and selection. Call it before the first record.
  void setCommand(std::string command) { command_ = std::move(command); }

  /// Both throw Error if the spool fails. `write` is the last call.
  void add(const Record& record);
  void write(const Conclusion& run, const Spool::Sink& sink);

 private:
  /// The bytes left for the page. Passing tests have their own budget, so they cannot crowd out failures.
  struct Room {
    size_t text = 0;
    size_t traces = 0;
    size_t screenshots = 0;
  };

  void begin(const MetaRecord& meta);
  void addTest(const TestRecord& test);
  /// Adds a block for each picture that there is room for, and lists them all in the row that is open.
  void addScreenshots(const std::vector<Screenshot>& screenshots);
  void addWarning(const std::string& file, const std::string& name, const std::string& message);
  void addTrace(const TraceRecord& traced);
  /// Adds a record as the artifact has it.
  void addBlock(std::string_view name, const Record& record);
  void beginRow(std::string_view kind, const std::string& file, const std::string& name);
  void endBlock();
  size_t numberOf(const std::string& word);
  std::string fitted(const std::string& text, bool failure);
  [[nodiscard]] std::string describe(const Conclusion& run) const;

  std::string project_;
  std::string command_;
  RerunCommand rerun_;
  PageSources sources_;
  Spool spool_;
  uint64_t spooled_ = 0;
  /// The block of rows that is being filled.
  std::string rows_;
  /// Files and players, which rows name by number.
  NameMap<size_t> words_;
  size_t traces_ = 0;
  size_t screenshots_ = 0;
  bool lastFailed_ = false;
  bool explores_ = false;
  Room failures_{64 * limits::mib, 128 * limits::mib, limits::screenshotBytesPerRun};
  Room others_{16 * limits::mib, 64 * limits::mib, 32 * limits::mib};
};

}  // namespace testd
