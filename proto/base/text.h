#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace testd {

/// Returns `bytes` with each byte that is not part of valid UTF-8 escaped as \xNN.
std::string validUtf8(std::string_view bytes);
bool isValidUtf8(std::string_view bytes);

/// Undoes validUtf8, in order to open a file whose name is not UTF-8.
std::string rawBytes(std::string_view text);

/// Returns the longest prefix of valid text that has at most this many bytes and does not split a character.
std::string_view wholeCharacters(std::string_view text, size_t bytes);

/// Returns valid UTF-8 that cannot control a terminal or a CI server's log. It escapes control characters,
/// newlines, characters that reorder text, and the bracket of "##[". A second call changes nothing.
std::string printable(std::string_view bytes);

/// Like `printable`, but keeps newlines and tabs.
std::string printableLines(std::string_view bytes);

/// Returns equivalent JSON in which the characters that `printable` escapes are \u escapes.
std::string printableJson(std::string_view json);

/// Collects text in bounded memory, keeping its head and its tail.
class BoundedText {
 public:
  explicit BoundedText(size_t limit) : limit_(limit) {}
  void append(std::string_view text);
  /// Returns at most `limit` bytes, with a marker where text was cut out, and clears the buffer.
  std::string take();

 private:
  size_t limit_;
  size_t dropped_ = 0;
  std::string text_;
};

/// Returns the head and tail of `text` in at most `limit` bytes, with a marker where text was cut out.
std::string clip(std::string text, size_t limit);

/// The candidate that is the closest to `word` by edit distance, ignoring case, if any is close.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

/// `did you mean "x"?` for the nearest candidate, or else `otherwise`.
std::string didYouMean(std::string_view word, const std::vector<std::string>& candidates,
                       const std::string& otherwise = "");

/// `word` as one argument for a POSIX shell, quoted only if it has to be.
std::string shellQuote(std::string_view word);

/// "1 test", "2 tests".
std::string counted(size_t count, std::string_view noun);

/// Replaces each number with '#', so that "Coin12" and "Coin7" are alike.
std::string withoutNumbers(std::string_view text);

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Parses all of `text`, apart from surrounding space, as a finite number. The locale is ignored.
std::optional<double> parseNumber(std::string_view text);
std::optional<int64_t> parseInteger(std::string_view text);
std::optional<uint64_t> parseHex(std::string_view text);

std::string toBase64(std::string_view bytes);
std::optional<std::string> fromBase64(std::string_view text);

/// A hash that is the same in every process and on every machine.
uint64_t stableHash(std::string_view bytes, uint64_t seed = 0);

}  // namespace testd
