#pragma once

#include <optional>

#include "orchestrator/run/history/rows.h"
#include "orchestrator/run/reporter.h"

namespace testd::history {

/// Turns the records of a run into the rows that are stored. It does no I/O, and uses no memory for a
/// frameless test that passes.
class Gatherer : public Reporter {
 public:
  void declared(const std::string& file, const std::vector<Declaration>& tests) override;
  void record(const Record& record) override;

  /// Returns nothing unless both the meta record and the summary have arrived. Call it only once.
  std::optional<RunRows> finish(std::string_view projectDigest = "");

 private:
  /// A file's frameless tests, in all their variants.
  struct Group {
    /// How many frameless tests the file declares, if that was reported.
    std::optional<size_t> declared;
    /// The base name of one of the tests. Its records are counted to find the number of variants.
    std::string referenceTest;
    size_t variants = 0;
    size_t records = 0;
    size_t verdicts = 0;
    uint64_t testSet = 0;
    double ms = 0;
    bool timed = true;
    bool failed = false;
    bool lost = false;
  };

  struct PlayTime {
    double ms = 0;
    double variants = 0;
  };

  struct File {
    Group group;
    /// By the declared name.
    NameMap<PlayTime> playTimes;
    std::vector<Row> rows;
  };

  void add(const TestRecord& test);
  static void addToGroup(Group& group, const TestRecord& test);
  /// Returns how many times the whole group ran, or 0 if it may have run only in part.
  [[nodiscard]] size_t completeRounds(const Group& group) const;
  void finishGroup(const std::string& path, File& file, RunRows& run) const;
  void finishPlay(const std::string& path, File& file, RunRows& run) const;

  std::optional<MetaRecord> meta_;
  NameMap<File> files_;
  std::string engine_;
  bool incomplete_ = false;
  bool ended_ = false;
};

}  // namespace testd::history
