#include "proto/results/jsonl.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "proto/base/text.h"
#include "proto/results/json_codec.h"
#include "proto/results/trace_json.h"

namespace testd {
namespace {

/// Returns `size` new bytes at the end of `out`, each a quote. Growing a string once and then filling it in
/// takes half the time of appending each part, and a large run writes millions of keys and values.
char* appendQuotes(std::string& out, size_t size) {
  const size_t end = out.size();
  return &out.append(size, '"')[end];
}

}  // namespace

void appendString(std::string& out, std::string_view value) {
  if (std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })) {
    value.copy(appendQuotes(out, value.size() + 2) + 1, value.size());
  } else {
    out += nlohmann::json(validUtf8(value)).dump();
  }
}

std::string& JsonLine::member(std::string_view key) {
  if (!std::exchange(empty_, false)) out_ += ',';
  appendString(out_, key);
  return out_ += ':';
}

std::string& JsonLine::plainMember(std::string_view key) {
  const size_t comma = std::exchange(empty_, false) ? 0 : 1;
  char* text = appendQuotes(out_, comma + key.size() + 3);
  if (comma > 0) *text = ',';
  key.copy(text + comma + 1, key.size());
  out_.back() = ':';
  return out_;
}

JsonLine& JsonLine::raw(std::string_view key, std::string_view value) {
  plainMember(key) += value;
  return *this;
}

JsonLine& JsonLine::text(std::string_view key, std::string_view value) {
  appendString(plainMember(key), value);
  return *this;
}

JsonLine& JsonLine::textIfAny(std::string_view key, std::string_view value) {
  return value.empty() ? *this : text(key, value);
}

JsonLine& JsonLine::textsIfAny(std::string_view key, const std::vector<std::string>& values) {
  json::Writer(*this).optionalKey(key, values);
  return *this;
}

JsonLine& JsonLine::pairsIfAny(std::string_view key, const StringMap& values) {
  json::Writer(*this).optionalKey(key, values);
  return *this;
}

JsonLine& JsonLine::integer(std::string_view key, int64_t value) { return raw(key, std::to_string(value)); }

JsonLine& JsonLine::decimal(std::string_view key, double value) {
  appendDecimal(plainMember(key), value);
  return *this;
}

void appendDecimal(std::string& out, double value) {
  const double thousandths = std::isfinite(value * 1000) ? std::round(value * 1000) : 0;
  // Nearly every value is a short time, for which whole numbers are several times quicker than to_chars.
  if (thousandths < 0 || thousandths >= 1e8) {
    out += fmt::format("{}", thousandths / 1000);
    return;
  }
  auto rest = static_cast<uint32_t>(thousandths);
  out += fmt::format_int(rest / 1000).c_str();
  if (rest % 1000 != 0) out += '.';
  for (uint32_t unit = 100; unit > 0 && (rest %= unit * 10) != 0; unit /= 10)
    out += static_cast<char>('0' + rest / unit);
}

void appendRecord(std::string& out, const Record& record) {
  constexpr std::array kinds{"meta",     "start",   "test",    "warning", "trace",
                             "coverage", "summary", "finding", "map",     "search"};
  static_assert(kinds.size() == std::variant_size_v<Record>);
  const char* kind = kinds.at(record.index());
  const auto* test = std::get_if<TestRecord>(&record);
  if (test != nullptr)
    kind = test->verdict.status == Status::skip ? "skip" : test->replaced ? "attempt" : kind;
  {
    JsonLine line(out);
    line.text("record", kind);
    std::visit([&](const auto& each) { json::Writer(line).add(each); }, record);
    if (const auto* traced = std::get_if<TraceRecord>(&record)) addTrace(line, *traced->trace);
  }
  if (test == nullptr) return;
  for (const std::string& warning : test->verdict.warnings)
    appendRecord(out, WarningRecord{test->file, test->name, warning});
}

}  // namespace testd
