#include "proto/plan/ledger.h"

#include "proto/base/text.h"

namespace testd {
namespace {

/// As an artifact spells it.
std::string keyOf(const std::string& file, const std::string& name) { return validUtf8(file + '\0' + name); }

std::string keyOf(const WarningRecord& warning) {
  return keyOf(warning.file, warning.name + '\0' + warning.message);
}

}  // namespace

void Earlier::add(const Record& record) {
  if (const auto* warning = std::get_if<WarningRecord>(&record)) warnings.insert(keyOf(*warning));
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr) return;
  if (test->replaced) {
    Tries& before = tries[keyOf(test->file, test->name)];
    ++(test->verdict.cause == Cause::lost ? before.lost : before.failed);
  } else {
    results.insert(keyOf(test->file, test->name));
    failures += test->verdict.isFailure() ? 1 : 0;
  }
}

bool Ledger::hasResult(const std::string& file, const std::string& name) const {
  return !earlier_.results.empty() && earlier_.results.contains(keyOf(file, name));
}

void Ledger::add(TestRecord test) {
  if (hasResult(test.file, test.name)) {
    for (std::string& warning : test.verdict.warnings)
      add(WarningRecord{test.file, test.name, std::move(warning)});
    return;
  }
  failures_ += !test.replaced && test.verdict.isFailure() ? 1 : 0;
  news_.emplace_back(std::move(test));
}

void Ledger::add(StartRecord start) {
  if (!hasResult(start.file, start.name)) news_.emplace_back(std::move(start));
}

void Ledger::add(WarningRecord warning) {
  if (!earlier_.warnings.contains(keyOf(warning))) news_.emplace_back(std::move(warning));
}

const Tries* Ledger::triesEarlier(const std::string& file, const Variant& variant,
                                  const std::string& name) const {
  if (earlier_.tries.empty()) return nullptr;
  const auto found = earlier_.tries.find(keyOf(file, variant.nameOf(name)));
  return found != earlier_.tries.end() ? &found->second : nullptr;
}

const bool* Ledger::settledEarlier(const std::string& unit) const {
  const auto found = earlier_.units.find(unit);
  return found != earlier_.units.end() ? &found->second : nullptr;
}

}  // namespace testd
