#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "proto/results/explore_records.h"
#include "proto/results/settings.h"
#include "proto/results/test_id.h"
#include "proto/results/verdict.h"

/// The records of an artifact; docs/artifact.md describes them for users. Each record's `describe` lists its
/// JSON keys once, for both the writer and the reader of json_codec.h.
namespace testd {

inline constexpr int artifactFormat = 1;

struct MetaRecord {
  std::string project;
  std::string utc;
  size_t files = 0;
  std::string run;
  RunSettings settings;
  bool operator==(const MetaRecord&) const = default;

  void describe(auto& json) {
    // Orkige's own artifact has one filter, so `filters` is written only if there are more.
    std::vector<std::string>& filters = settings.selection.filters;
    std::string filter = filters.empty() ? "" : filters.front();
    json.key("project", project).key("utc", utc).key("filter", filter).key("files", files);
    json.constant("format", artifactFormat).key("run", run);
    json.ifMissing("physics", settings.physics, PhysicsEngine::bullet);
    for (const Setting& setting : settingsTable()) {
      const bool isWritten = setting.key == "filters" ? filters.size() > 1 : !isDefault(setting, settings);
      const auto add = [&](auto* value) {
        json.keyIf(isWritten || setting.alwaysRecorded, setting.key.c_str(), *value);
      };
      if (!setting.key.empty()) std::visit(add, setting.in(settings));
    }
    if (filters.empty() && !filter.empty()) filters = {filter};
    json.optionalKey("shard", settings.shard.index).optionalKey("shards", settings.shard.count);
  }
};

struct StartRecord {
  std::string file;
  std::string name;
  std::string player;
  bool operator==(const StartRecord&) const = default;

  void describe(auto& json) { json.key("file", file).key("name", name).key("player", player); }
};

/// A `test` record. It is a `skip` record if that is its status, and an `attempt` record if it is `replaced`.
/// Each of the verdict's warnings follows it as a record of its own.
struct TestRecord {
  std::string file;
  /// This includes the variant's suffix.
  std::string name;
  Verdict verdict;
  std::string player;
  std::string scene;
  uint32_t attempts = 1;
  /// Another try of the same test follows.
  bool replaced = false;
  /// The test passed after an earlier try had failed. A try whose player was lost does not count.
  bool flaky = false;
  /// How long after the start of the run it was recorded.
  double atMs = 0;
  /// The artifact has no keys for these two, so its reader works them out.
  TestKind kind = TestKind::test;
  Variant variant;
  /// The reason that the test's option `quarantine` gives.
  std::optional<std::string> quarantine;
  bool operator==(const TestRecord&) const = default;

  [[nodiscard]] bool failsInQuarantine() const { return verdict.isFailure() && quarantine; }
  [[nodiscard]] bool failsTheRun() const { return verdict.isFailure() && !quarantine && !replaced; }

  [[nodiscard]] std::string_view declaredName() const {
    return std::string_view(name).substr(0, name.size() - std::min(name.size(), variant.suffix.size()));
  }
  [[nodiscard]] TestId id() const { return {file, std::string(declaredName()), kind, variant}; }

  void describe(auto& json) {
    const bool ran = verdict.status != Status::skip;
    json.key("file", file).key("name", name);
    if (ran) json.key("status", verdict.status);
    json.key("message", verdict.message);
    if (!ran) return;
    json.key("ms", verdict.ms).key("player", player).optionalKey("scene", scene);
    json.keyIf(!scene.empty(), "frames", verdict.frames).keyIf(attempts > 1, "attempts", attempts);
    json.optionalKey("flaky", flaky).optionalKey("cause", verdict.cause);
    json.optionalKey("output", verdict.output).optionalKey("stack", verdict.stack);
    json.hexIf(verdict.state != 0, "state", verdict.state).key("at", atMs);
    json.keyIf(verdict.failedAsExpected(), "xfail", verdict.xfail);
    json.optionalKey("screenshots", verdict.screenshots).optionalKey("snapshots", verdict.snapshots);
    json.optionalKey("details", verdict.details).optionalKey("quarantine", quarantine);
  }
};

struct WarningRecord {
  std::string file;
  std::string name;
  std::string message;
  bool operator==(const WarningRecord&) const = default;

  void describe(auto& json) { json.key("file", file).key("name", name).key("message", message); }
};

/// The frames of one try of a play-mode test. It follows that try's record.
struct TraceRecord {
  std::string file;
  std::string name;
  uint32_t attempt = 1;
  /// This is never null. Its own keys follow those below.
  std::shared_ptr<const Trace> trace;
  bool operator==(const TraceRecord&) const = default;

  void describe(auto& json) { json.key("file", file).key("name", name).key("attempt", attempt); }
};

/// How often the lines of one game script ran. The records of a script add up, and one of them lists every
/// line that can run.
struct CoverageRecord {
  struct Line {
    uint32_t number = 0;
    uint64_t hits = 0;
    bool operator==(const Line&) const = default;
  };

  std::string file;
  std::vector<Line> lines;
  bool operator==(const CoverageRecord&) const = default;

  void describe(auto& json) { json.key("file", file).key("lines", lines); }
};

/// What a shard knows about the whole suite. It is the same in every shard of one run.
struct WholeSuite {
  /// These three are digests.
  std::string project;
  std::string selection;
  std::string timings;
  /// How many tests are selected, and how many of those are not skipped by an option.
  size_t tests = 0;
  size_t runnable = 0;
  /// The shards were given whole files, so the selection and its counts are of files.
  bool byFile = false;
  bool operator==(const WholeSuite&) const = default;

  void describe(auto& json) {
    json.key("projectDigest", project).key("selectionDigest", selection).key("timingsDigest", timings);
    json.key("selected", tests).key("runnable", runnable).optionalKey("byFile", byFile);
  }
};

struct SummaryRecord {
  size_t files = 0;
  size_t passed = 0;
  size_t failed = 0;
  size_t errors = 0;
  size_t filtered = 0;
  double ms = 0;
  int exitCode = 0;
  size_t skipped = 0;
  size_t flaky = 0;
  size_t notRun = 0;
  std::string engine;
  std::optional<WholeSuite> whole;
  /// How many of `passed` failed as expected.
  size_t xfailed = 0;
  /// How many tests failed in quarantine. They are not among `failed` or `errors`.
  size_t quarantined = 0;
  bool operator==(const SummaryRecord&) const = default;

  [[nodiscard]] size_t total() const { return passed + failed + errors; }

  void describe(auto& json) {
    json.key("files", files).constant("total", total()).key("passed", passed).key("failed", failed);
    // A missing exit code must not read as 0, which is a pass.
    json.key("errors", errors).key("filtered", filtered).key("ms", ms).requiredKey("exitCode", exitCode);
    json.key("skipped", skipped).key("flaky", flaky).key("notRun", notRun).key("engine", engine);
    json.optionalKey("xfailed", xfailed).optionalKey("quarantined", quarantined);
    json.optionalKeys("selectionDigest", whole);
  }
};

using Record = std::variant<MetaRecord, StartRecord, TestRecord, WarningRecord, TraceRecord, CoverageRecord,
                            SummaryRecord, FindingRecord, MapRecord, SearchRecord>;

}  // namespace testd
