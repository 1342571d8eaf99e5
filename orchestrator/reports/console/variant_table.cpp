#include "orchestrator/reports/console/variant_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/reports/console/table.h"
#include "proto/base/text.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

constexpr size_t maxRows = 40;

std::string cell(std::optional<Status> status, const Terminal& terminal) {
  if (!status) return "-";
  if (status == Status::pass) return terminal.paint(Terminal::green, "pass");
  if (status == Status::skip) return terminal.paint(Terminal::yellow, "skip");
  return terminal.paint(Terminal::red, status == Status::fail ? "FAIL" : "ERROR");
}

StringMap columnOf(const Variant& variant) {
  StringMap column = variant.values;
  column.insert(variant.screen.begin(), variant.screen.end());
  return column;
}

}  // namespace

VariantTable::VariantTable(const RunSettings& settings) {
  for (const Variant& variant : variantsOf({.each = settings.each, .matrix = settings.matrix}))
    columns_.push_back(columnOf(variant));
}

void VariantTable::add(const TestRecord& test) {
  const auto column = std::find(columns_.begin(), columns_.end(), columnOf(test.variant));
  if (column == columns_.end()) return;
  Row& row = rows_.try_emplace(testKey(test.file, test.declaredName()), columns_.size()).first->second;
  std::optional<Status>& status = row[static_cast<size_t>(column - columns_.begin())];
  // Of several repeats, a failure is the one to show.
  if (!status || test.verdict.isFailure()) status = test.verdict.status;
}

std::string VariantTable::show(const Terminal& terminal, bool whole) const {
  if (rows_.empty()) return "";
  std::vector<std::vector<std::string>> lines{{terminal.paint(Terminal::bold, "test")}};
  for (const StringMap& column : columns_)
    lines[0].push_back(terminal.paint(Terminal::bold, labelText(column)));
  size_t plain = 0;
  for (const auto& [key, row] : rows_) {
    if (!whole && rows_.size() > maxRows && row == Row(row.size(), Status::pass)) {
      ++plain;
      continue;
    }
    lines.push_back({printable(key)});
    for (const std::optional<Status> status : row) lines.back().push_back(cell(status, terminal));
  }
  if (plain > 0) {
    lines.emplace_back(columns_.size() + 1, cell(Status::pass, terminal));
    lines.back().front() = fmt::format("({}; -v names them)", counted(plain, "test"));
  }
  return "\n" + table(lines) + "\n";
}

}  // namespace testd
