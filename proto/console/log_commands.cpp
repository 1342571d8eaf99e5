#include "proto/console/log_commands.h"

namespace testd {

std::string withoutLogCommands(std::string_view lines) {
  std::string out;
  out.reserve(lines.size());
  bool begun = false;
  for (const char c : lines) {
    if (c == ':' && !begun) out += "| ";
    begun = c != '\n' && (begun || (c > ' ' && c <= '~'));
    if (c == '[' && out.ends_with("##")) {
      out += "\\x5b";
    } else {
      out += c;
    }
  }
  return out;
}

}  // namespace testd
