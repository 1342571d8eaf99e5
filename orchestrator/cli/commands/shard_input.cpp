#include "orchestrator/cli/commands/shard_input.h"

#include "orchestrator/project/project_digest.h"
#include "orchestrator/run/artifact_reader.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

constexpr int64_t maxShards = 100'000;

Durations timingsIn(const std::string& artifact) {
  Durations timings;
  readArtifact(artifact, [&](const Record& record) {
    const auto* test = std::get_if<TestRecord>(&record);
    if (test == nullptr || test->replaced) return;
    timings[testKey(test->file, test->scene.empty() ? "" : test->declaredName())] += test->verdict.ms;
  });
  return timings;
}

}  // namespace

Flags shardFlags(RunSettings& settings, std::string& timings) {
  const auto setShard = [&settings](const std::string& value) {
    const std::vector<std::string_view> parts = split(value, '/');
    const int64_t index = parts.size() == 2 ? parseInteger(parts[0]).value_or(0) : 0;
    const int64_t count = parts.size() == 2 ? parseInteger(parts[1]).value_or(0) : 0;
    if (index < 1 || index > count || count > maxShards)
      throw InputError("it takes K/N with K from 1 to N, such as 2/4");
    settings.shard = {static_cast<uint32_t>(index), static_cast<uint32_t>(count)};
  };
  return {{"--shard", "K/N", "Run the Kth of N shares of the suite, for `merge` to put together", setShard},
          flag::text("--timings", "FILE", timings, "Balance the shards by this artifact of an earlier run")};
}

ShardInput shardInputFor(const Content& content, const std::string& timings) {
  return {projectDigest(content, MediaFiles::read).hex(), timings.empty() ? Durations() : timingsIn(timings)};
}

}  // namespace testd
