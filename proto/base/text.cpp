#include "proto/base/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace testd {
namespace {

/// Whether a character controls a terminal, breaks a line, or reorders the text around it.
bool isControl(char32_t code) {
  const auto within = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  return code < 0x20 || within(0x7F, 0x9F) ||         // the controls of ASCII and of Latin-1
         code == 0x061C || within(0x200E, 0x200F) ||  // marks of direction
         within(0x2028, 0x202E) ||                    // line separators, embeddings and overrides
         within(0x2066, 0x2069);                      // isolates
}

void spellBytes(std::string& out, std::string_view bytes) {
  for (const char byte : bytes) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

/// Escapes the bytes that are not UTF-8, and calls `append` to add each valid character to the result.
template <class Append>
std::string rewrite(std::string_view bytes, Append append) {
  std::string out;
  out.reserve(bytes.size());
  for (const char* at = bytes.begin(); at != bytes.end();) {
    for (const char* invalid = utf8::find_invalid(at, bytes.end()); at != invalid;) {
      const char* start = at;
      const char32_t code = utf8::unchecked::next(at);
      append(out, code, std::string_view(start, at));
    }
    if (at != bytes.end()) spellBytes(out, {at++, 1});
  }
  return out;
}

std::string spellControls(std::string_view bytes, bool keepsLines) {
  // Nearly every name is plain, and a large run shows millions of them.
  if (std::ranges::all_of(bytes, [](char c) { return c >= ' ' && c <= '~' && c != '#'; }))
    return std::string(bytes);
  const std::string text = rewrite(bytes, [&](std::string& out, char32_t code, std::string_view character) {
    const bool kept = !isControl(code) || (keepsLines && (code == '\n' || code == '\t'));
    if (kept) {
      out += character;
    } else if (code == '\n' || code > 0xFF) {
      out += code == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    } else {
      spellBytes(out, character);
    }
  });
  // GitHub's runner treats "##[" anywhere in a log line as the start of a command.
  return absl::StrReplaceAll(text, {{"##[", "##\\x5b"}});
}

/// Counts a swap of two adjacent characters as one edit, since that is the most common typo.
size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> before(b.size() + 1);
  std::vector<size_t> last(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before[j - 2] + 1);
      }
    }
    std::swap(before, last);
    std::swap(last, row);
  }
  return last[b.size()];
}

template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

bool isValidUtf8(std::string_view bytes) {
  const auto* rest = std::ranges::find_if(bytes, [](char c) { return (c & 0x80) != 0; });
  return rest == bytes.end() || utf8::is_valid(rest, bytes.end());
}

std::string validUtf8(std::string_view bytes) {
  if (isValidUtf8(bytes)) return std::string(bytes);
  return rewrite(bytes,
                 [](std::string& out, char32_t /*code*/, std::string_view character) { out += character; });
}

std::string rawBytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const auto byte =
        text.starts_with("\\x") && text.size() >= 4 ? parseHex(text.substr(2, 2)) : std::nullopt;
    const bool isSpelled = byte && *byte >= 0x80;
    bytes += isSpelled ? static_cast<char>(*byte) : text[0];
    text.remove_prefix(isSpelled ? 4 : 1);
  }
  return bytes;
}

std::string_view wholeCharacters(std::string_view text, size_t bytes) {
  text = text.substr(0, bytes);
  return {text.begin(), utf8::find_invalid(text.begin(), text.end())};
}

std::string printable(std::string_view bytes) { return spellControls(bytes, false); }

std::string printableLines(std::string_view bytes) { return spellControls(bytes, true); }

std::string printableJson(std::string_view json) {
  return rewrite(json, [](std::string& out, char32_t code, std::string_view character) {
    // Neither kind of character can occur outside a string.
    const bool escaped = (code == '[' && out.ends_with("##")) || (code != '\n' && isControl(code));
    out += escaped ? fmt::format("\\u{:04x}", static_cast<uint32_t>(code)) : character;
  });
}

void BoundedText::append(std::string_view text) {
  while (!text.empty()) {
    const std::string_view part = text.substr(0, limit_);
    text_ += part;
    text.remove_prefix(part.size());
    if (text_.size() > 2 * limit_) {
      dropped_ += text_.size() - limit_;
      text_.erase(limit_ / 2, text_.size() - limit_);
    }
  }
}

std::string BoundedText::take() {
  if (dropped_ > 0 || text_.size() > limit_) {
    constexpr size_t roomForMark = 48;
    const size_t kept = (limit_ - std::min(limit_, roomForMark)) / 2;
    const size_t cut = text_.size() - 2 * kept;
    text_.replace(kept, cut, fmt::format("\n[... {} bytes cut ...]\n", dropped_ + cut));
    dropped_ = 0;
  }
  return std::exchange(text_, {});
}

std::string clip(std::string text, size_t limit) {
  if (text.size() <= limit) return text;
  BoundedText bounded(limit);
  bounded.append(text);
  return bounded.take();
}

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string wanted = lowercase(word);
  size_t best = wanted.size() / 3 + 1;
  std::optional<std::string> found;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= wanted.size() + best || wanted.size() >= candidate.size() + best) continue;
    const size_t distance = editDistance(wanted, lowercase(candidate));
    if (distance < best) {
      best = distance;
      found = candidate;
    }
  }
  return found;
}

std::string didYouMean(std::string_view word, const std::vector<std::string>& candidates,
                       const std::string& otherwise) {
  const auto match = nearest(word, candidates);
  return match ? "did you mean \"" + *match + "\"?" : otherwise;
}

std::string shellQuote(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  return "'" + absl::StrReplaceAll(std::string(word), {{"'", "'\\''"}}) + "'";
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Debian's Abseil has its own string_view type, so these functions convert to and from it.

std::string withoutNumbers(std::string_view text) {
  std::string rest;
  for (const char c : text) {
    const bool isDigit = c >= '0' && c <= '9';
    if (!isDigit || !rest.ends_with('#')) rest += isDigit ? '#' : c;
  }
  return rest;
}

std::string lowercase(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

std::string_view trim(std::string_view text) {
  const absl::string_view trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.data(), trimmed.size()};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  // Abseil returns no parts for a null view, but callers expect one empty part.
  if (text.empty()) return {text};
  std::vector<std::string_view> parts;
  for (const absl::string_view part : absl::StrSplit(absl::string_view(text.data(), text.size()), separator))
    parts.emplace_back(part.data(), part.size());
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return absl::StrJoin(parts, {separator.data(), separator.size()});
}

std::optional<double> parseNumber(std::string_view text) {
  const auto value = parseWhole<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int64_t> parseInteger(std::string_view text) { return parseWhole<int64_t>(text); }

std::optional<uint64_t> parseHex(std::string_view text) {
  uint64_t value = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, 16);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string toBase64(std::string_view bytes) { return absl::Base64Escape({bytes.data(), bytes.size()}); }

std::optional<std::string> fromBase64(std::string_view text) {
  std::string bytes;
  if (!absl::Base64Unescape({text.data(), text.size()}, &bytes)) return std::nullopt;
  return bytes;
}

uint64_t stableHash(std::string_view bytes, uint64_t seed) {
  // This is FNV-1a between two rounds of mixing, so that similar seeds and names give very different hashes.
  const auto mix = [](uint64_t x) {
    x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
    return x ^ (x >> 31U);
  };
  uint64_t hash = mix(seed + 0x9E3779B97F4A7C15ULL);
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3ULL;
  return mix(hash);
}

}  // namespace testd
