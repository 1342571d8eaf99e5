#include "orchestrator/run/replay/parting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t maxRealObjects = 64;
/// The largest relative error of a number that was written with six significant digits.
constexpr double roundingError = 5e-6;

bool areClose(double a, double b, double tolerance) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  return std::abs(a - b) <= tolerance + roundingError * std::max(std::abs(a), std::abs(b));
}

/// Whether the text stands for a value without showing it, as "<function>" does.
bool isOpaque(std::string_view text) { return text.starts_with('<') || text == "{...}"; }

/// Compares two values in Lua syntax, such as `3`, `"won"` or `Vector3(1, 2.5, 0)`, number by number.
bool areCloseValues(std::string_view a, std::string_view b, double tolerance) {
  if (a == b || isOpaque(a) || isOpaque(b)) return true;
  if (a.starts_with('"') || b.starts_with('"')) return false;
  const auto takeWord = [](std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of("(),"));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return trim(word);
  };
  while (!a.empty() || !b.empty()) {
    const std::string_view left = takeWord(a);
    const std::string_view right = takeWord(b);
    if (left == right) continue;
    const auto x = parseNumber(left);
    const auto y = parseNumber(right);
    if (!x || !y) return false;
    // Whole numbers that are written out in full were not rounded.
    const bool exact = parseInteger(left) && parseInteger(right);
    if (exact ? std::abs(*x - *y) > tolerance : !areClose(*x, *y, tolerance)) return false;
  }
  return true;
}

/// An object or a value that differs, with its description on each engine.
struct Mismatch {
  std::string subject;
  std::string headless;
  std::string real;
};

/// Compares whole frames of two traces.
class FrameComparer {
 public:
  FrameComparer(const Trace& headless, const Trace& real, double tolerance)
      : tolerance_(tolerance), headlessPartial_(headless.partial), realPartial_(real.partial) {
    for (const TraceFrame& frame : real.frames) {
      for (const auto& entry : frame.objects) recordedByReal_.insert(entry.first);
    }
  }

  [[nodiscard]] std::vector<Mismatch> compare(const TraceFrame& headless, const TraceFrame& real) const {
    std::vector<Mismatch> found;
    compareObjects(headless, real, found);
    compareValues(headless, real, found);
    return found;
  }

 private:
  template <class Value>
  static const Value* entryOf(const NameMap<std::optional<Value>>& map, const std::string& key) {
    const auto* found = findIn(map, key);
    return found != nullptr && *found ? &**found : nullptr;
  }

  void compareObjects(const TraceFrame& headless, const TraceFrame& real,
                      std::vector<Mismatch>& found) const {
    const bool realIsFull = realPartial_ || real.objects.size() >= maxRealObjects;
    const auto within = [&](float a, float b) { return areClose(a, b, tolerance_); };
    const auto place = [](const ObjectState& each) {
      return fmt::format("({:g})", fmt::join(each.position, ", "));
    };
    // An object that the real engine never records may only lack a transform.
    for (const std::string& id : recordedByReal_) {
      const ObjectState* a = entryOf(headless.objects, id);
      const ObjectState* b = entryOf(real.objects, id);
      const auto subject = [&] { return fmt::format("the object '{}'", id); };
      if (a == nullptr || b == nullptr) {
        if (a != nullptr && !realIsFull) found.push_back({subject(), "there", "absent"});
        if (b != nullptr && !headlessPartial_) found.push_back({subject(), "absent", "there"});
      } else if (!std::ranges::equal(a->position, b->position, within)) {
        found.push_back({"the position of " + subject(), place(*a), place(*b)});
      } else if (a->active != b->active) {
        found.push_back({subject(), a->active ? "active" : "inactive", b->active ? "active" : "inactive"});
      }
    }
  }

  void compareValues(const TraceFrame& headless, const TraceFrame& real, std::vector<Mismatch>& found) const {
    auto both = headless.values;
    both.insert(real.values.begin(), real.values.end());
    for (const auto& entry : both) {
      const std::string& path = entry.first;
      if (!path.starts_with("shared.") && !path.starts_with("shared[") && path != "game.state") continue;
      const std::string* a = entryOf(headless.values, path);
      const std::string* b = entryOf(real.values, path);
      if ((a == nullptr && headlessPartial_) || (b == nullptr && realPartial_)) continue;
      Mismatch value{path, a != nullptr ? *a : "nil", b != nullptr ? *b : "nil"};
      if (!areCloseValues(value.headless, value.real, tolerance_)) found.push_back(std::move(value));
    }
  }

  double tolerance_;
  bool headlessPartial_;
  bool realPartial_;
  std::set<std::string> recordedByReal_;
};

std::string describeMismatches(const std::vector<Mismatch>& found, std::string_view realName) {
  constexpr size_t maxNamed = 4;
  const Mismatch& one = found.front();
  std::string text =
      fmt::format("{} is {} on headless and {} on {}", one.subject, one.headless, one.real, realName);
  for (size_t i = 1; i < std::min(found.size(), maxNamed); ++i)
    text += (i == 1 ? "; also different: " : ", ") + found[i].subject;
  if (found.size() > maxNamed) text += fmt::format(", {} more", found.size() - maxNamed);
  return text;
}

}  // namespace

Divergence findParting(const Trace& headless, const Trace& real, std::string_view realName,
                       double tolerance) {
  const FrameComparer comparer(headless, real, tolerance);
  TraceFrame first;
  TraceFrame second;
  uint32_t agreedUntil = 0;
  size_t compared = 0;
  for (auto i = headless.frames.begin(), j = real.frames.begin();
       i != headless.frames.end() && j != real.frames.end();) {
    const uint32_t left = i->number;
    const uint32_t right = j->number;
    if (left <= right) applyFrame(first, *i++);
    if (right <= left) applyFrame(second, *j++);
    if (left != right) continue;
    if (const std::vector<Mismatch> found = comparer.compare(first, second); !found.empty()) {
      // A long trace lacks its middle, so they may have parted there.
      const std::string when = left > agreedUntil + 1
                                   ? fmt::format("after frame {} and by frame {}", agreedUntil, left)
                                   : fmt::format("at frame {}", left);
      return {left, when + ", " + describeMismatches(found, realName)};
    }
    agreedUntil = left;
    ++compared;
  }
  std::string text = compared == 0 ? "the traces have no frame in common"
                                   : fmt::format("the traces agree to within {} in the {} that both have",
                                                 tolerance, counted(compared, "frame"));
  if (headless.length != real.length) {
    text += fmt::format("; the test ends after {} on headless and after {} on {}",
                        counted(headless.length, "frame"), real.length, realName);
  }
  return {std::nullopt, text};
}

}  // namespace testd
