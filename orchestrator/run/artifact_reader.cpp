#include "orchestrator/run/artifact_reader.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "orchestrator/schedule/undeclared.h"
#include "proto/base/encoding.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/results/json_codec.h"
#include "proto/results/trace_json.h"

namespace testd {
namespace {

using namespace json;

constexpr size_t longestLine = 256 * limits::mib;

/// Orkige writes a Lua string's bytes as they are, and JSON has to be UTF-8.
std::string withBadBytesSpelled(std::string_view line) {
  const auto isAscii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  std::string spelled;
  for (const auto* at = line.begin(); at != line.end();) {
    const auto* start = std::find_if_not(at, line.end(), isAscii);
    spelled.append(at, start);
    at = std::find_if(start, line.end(), isAscii);
    for (const char c : validUtf8({start, at})) spelled.append(c == '\\' ? 2 : 1, c);
  }
  return spelled;
}

TestRecord testFrom(const Json& line, std::string_view kind) {
  const Status initial = kind == "skip" ? Status::skip : Status::error;
  auto test = Reader(line).take(TestRecord{.verdict = {.status = initial}, .replaced = kind == "attempt"});
  Verdict& verdict = test.verdict;
  if (verdict.status == Status::skip) verdict.status = initial;
  if (!verdict.xfail) verdict.xfail = xfailReasonInMessage(verdict);
  return test;
}

/// Format 1 stores only a result's file and full name. This is the one place that derives the rest of its id.
void identify(TestRecord& test, const RunSettings& settings) {
  if (!test.name.empty() &&
      (settings.repeat > 1 || settings.seeds > 0 || !settings.each.empty() || !settings.matrix.empty())) {
    VariantName parts = splitVariant(test.name, settings);
    test.variant = {(parts.name.empty() ? " " : "") + test.name.substr(parts.name.size()),
                    {},
                    std::move(parts.values),
                    std::move(parts.screen),
                    parts.seed};
  }
  const std::string_view name = test.declaredName();
  if (name.empty()) {
    const bool isFile = test.file.empty() || test.file.ends_with(".lua") || test.file.ends_with(".oscene");
    test.kind = isFile ? TestKind::file : TestKind::folder;
  } else if (isUndeclared(test.verdict)) {
    test.kind = TestKind::missing;
  } else if (test.verdict.isFailure() && namesAHook(name)) {
    test.kind = TestKind::hook;
  }
}

}  // namespace

std::vector<Record> ArtifactReader::feed(std::string_view bytes) {
  std::vector<Record> records;
  for (size_t end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    partial_ += bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    try {
      readLine(std::exchange(partial_, {}), records);
    } catch (const WrongField& wrong) {
      throw InputError(fmt::format("{}:{}: {}", source_, lines_, wrong.what()),
                       "the artifact was damaged or edited, so copy or make the file again");
    }
  }
  partial_ += bytes;
  if (partial_.size() > longestLine) {
    throw InputError(fmt::format("{}:{}: the line is over {} MiB long, so this is no artifact", source_,
                                 lines_ + 1, longestLine / limits::mib));
  }
  return records;
}

void ArtifactReader::readLine(std::string_view line, std::vector<Record>& out) {
  if (++lines_ == 1) line = withoutByteOrderMark(line);
  if (trim(line).empty()) return;
  if (!damaged_) damaged_ = torn_;

  const Json object = Json::parse(withBadBytesSpelled(line), nullptr, false);
  if (!object.is_object()) {
    torn_ = lines_;
    return;
  }
  const std::string kind = text(object, "record");
  Reader reader(object);
  if (kind == "meta") {
    if (std::exchange(begun_, true)) {
      throw InputError(fmt::format("{}:{}: a second run starts here", source_, lines_),
                       "an artifact holds one run; keep each in a file of its own");
    }
    ours_ = object.contains("format");
    if (ours_ && decimal(object, "format", artifactFormat + 1) > artifactFormat) {
      const Json& format = object["format"];
      throw InputError(
          fmt::format("{}:{}: the artifact has format {}, and this release reads format {}", source_, lines_,
                      format.is_primitive() ? format.dump() : "?", artifactFormat),
          "read it with a newer orkige-testd");
    }
    settings_ = std::get<MetaRecord>(out.emplace_back(reader.take<MetaRecord>())).settings;
  } else if (kind == "test" || kind == "skip" || kind == "attempt") {
    TestRecord test = testFrom(object, kind);
    if (!test.replaced) makeUnique(test);
    identify(test, settings_);
    out.emplace_back(std::move(test));
  } else if (kind == "start") {
    out.emplace_back(reader.take<StartRecord>());
  } else if (kind == "warning") {
    out.emplace_back(reader.take<WarningRecord>());
  } else if (kind == "trace") {
    out.emplace_back(
        reader.take(TraceRecord{.trace = traceFrom(object, fmt::format("{}:{}", source_, lines_))}));
  } else if (kind == "coverage") {
    out.emplace_back(reader.take<CoverageRecord>());
  } else if (kind == "finding") {
    out.emplace_back(reader.take<FindingRecord>());
  } else if (kind == "map") {
    out.emplace_back(reader.take<MapRecord>());
  } else if (kind == "search") {
    out.emplace_back(reader.take<SearchRecord>());
  } else if (kind == "summary") {
    out.emplace_back(reader.take<SummaryRecord>());
  }
}

void ArtifactReader::makeUnique(TestRecord& test) {
  const auto key = [&](const std::string& name) { return test.file + '\0' + printable(name); };
  // An empty name stands for the file itself, which can only be an error, and only once.
  if (test.name.empty() && (test.verdict.status != Status::error || names_.contains(key("")))) {
    test.name = "(unnamed)";
  }
  uint32_t& asked = names_[key(test.name)];
  if (++asked == 1) return;
  const auto numbered = [&] { return fmt::format("{} [{}]", test.name, asked); };
  while (names_.contains(key(numbered()))) ++asked;
  test.name = numbered();
  names_[key(test.name)] = 1;
}

void readArtifact(const std::string& path, const std::function<void(Record&)>& take) {
  const char* hint = "name the .jsonl file that a run wrote; `orkige-testd run` prints its path last";
  const auto unreadable = [&](int number) {
    return InputError(fmt::format("cannot read {}: {}", path, errnoText(number)), hint);
  };
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw unreadable(errno);

  ArtifactReader reader(path);
  bool empty = true;
  std::array<char, 64 * limits::kib> buffer{};
  for (ssize_t got = -1; got != 0;) {
    got = ::read(file.get(), buffer.data(), buffer.size());
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw unreadable(errno);
    for (Record& record :
         got > 0 ? reader.feed({buffer.data(), static_cast<size_t>(got)}) : reader.finish()) {
      empty = false;
      take(record);
    }
  }
  if (empty) throw InputError(path + " is not an artifact: it holds no record in UTF-8 JSON", hint);
  if (const auto line = reader.damagedLine()) {
    throw InputError(
        fmt::format("{}:{}: the line is not a JSON object", path, *line),
        "only the last line may be torn; a result may be lost here, so copy or make the file again");
  }
}

}  // namespace testd
