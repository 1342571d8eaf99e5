#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace testd {

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts);

std::string withoutColours(std::string_view text);

/// Whether a line of the player's log, without its "Error: ", reports an error that a game's script raised.
bool isScriptError(std::string_view message);

/// Reads what Orkige's own player writes to stdout and stderr, and picks out the lines that matter. It keeps
/// a bounded amount, and does no I/O.
///
/// The player logs a notice after each failure, but nothing after a pass, and its report is a separate file.
/// So the log alone cannot tell a failed test's lines from those of the passing tests just before it.
class StockLog {
 public:
  /// A count of the lines that have been kept so far.
  using Position = size_t;

  void feed(std::string_view bytes);
  /// Processes the last line if it has no line break.
  void finish();

  [[nodiscard]] Position position() const { return first_ + lines_.size(); }

  /// Whether the log has a failure notice that `takeFailureOutput` has not yet consumed.
  [[nodiscard]] bool hasFailureNotice() const { return !notices_.empty(); }

  /// Returns what was printed between `notBefore` and the next failure notice, or "" if there is no notice.
  /// `notice` is the test's name and message, which the notice repeats.
  std::string takeFailureOutput(Position notBefore, std::string_view notice);

  /// The last lines since the start-up and the last failure, after any earlier lines that report an error.
  [[nodiscard]] std::string tail() const;

  /// The first line of each error that a game's script raised, up to a limit.
  [[nodiscard]] const std::vector<std::string>& scriptErrors() const { return scriptErrors_; }
  [[nodiscard]] size_t scriptErrorsOverLimit() const { return scriptErrorsOverLimit_; }

  [[nodiscard]] bool saysNoDisplay() const { return noDisplay_; }
  [[nodiscard]] bool saysMainSceneFailed() const { return mainSceneFailed_; }

 private:
  struct Line {
    std::string text;
    bool isError = false;
  };

  void takeLine(std::string_view raw);
  void keep(Line line);

  std::string unfinished_;
  std::deque<Line> lines_;
  size_t bytes_ = 0;
  /// The position of the oldest line that is still kept.
  Position first_ = 0;
  /// Lines before this belong to the start-up or to a failure that has been reported.
  Position unclaimed_ = 0;
  std::deque<Position> notices_;
  std::vector<std::string> scriptErrors_;
  size_t scriptErrorsOverLimit_ = 0;
  bool booted_ = false;
  bool noDisplay_ = false;
  bool mainSceneFailed_ = false;
};

}  // namespace testd
