#pragma once

#include <string>
#include <string_view>

#include "proto/results/record.h"

namespace testd {

/// Appends one JSON object, with keys in the order given, and a newline once it goes out of scope. The
/// result is valid UTF-8 whatever the values hold.
class JsonLine {
 public:
  explicit JsonLine(std::string& out) : out_(out) { out_ += '{'; }
  JsonLine(const JsonLine&) = delete;
  JsonLine& operator=(const JsonLine&) = delete;
  ~JsonLine() { out_ += "}\n"; }

  JsonLine& text(std::string_view key, std::string_view value);
  /// Leaves the key out when the value is empty.
  JsonLine& textIfAny(std::string_view key, std::string_view value);
  JsonLine& textsIfAny(std::string_view key, const std::vector<std::string>& values);
  JsonLine& pairsIfAny(std::string_view key, const StringMap& values);
  /// `value` is JSON already.
  JsonLine& raw(std::string_view key, std::string_view value);
  JsonLine& integer(std::string_view key, int64_t value);
  /// Rounded to thousandths.
  JsonLine& decimal(std::string_view key, double value);

 private:
  std::string& out_;
  bool empty_ = true;
};

/// Appends the record's line, or lines, of the artifact.
void appendRecord(std::string& out, const Record& record);

}  // namespace testd
