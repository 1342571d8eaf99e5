#include "proto/reports/markup.h"

#include "proto/base/text.h"

namespace testd {
namespace {

std::string withEntities(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '&') {
      out += "&amp;";
    } else if (c == '<') {
      out += "&lt;";
    } else if (c == '>') {
      out += "&gt;";
    } else if (c == '"') {
      out += "&quot;";
    } else if (c == '\xEF' &&
               (text.substr(at + 1, 2) == "\xBF\xBE" || text.substr(at + 1, 2) == "\xBF\xBF")) {
      // U+FFFE and U+FFFF are valid UTF-8, but no characters of XML.
      at += 2;
      out += text[at] == '\xBE' ? R"(\xef\xbf\xbe)" : R"(\xef\xbf\xbf)";
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace

std::string markupLine(std::string_view bytes) { return withEntities(printable(bytes)); }

std::string markupLines(std::string_view bytes) { return withEntities(printableLines(bytes)); }

}  // namespace testd
