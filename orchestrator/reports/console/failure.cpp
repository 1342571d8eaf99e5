#include "orchestrator/reports/console/failure.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t shownMessageBytes = 4000;
constexpr size_t shownOutputLines = 40;
constexpr size_t shownLineBytes = 240;

std::string shortened(std::string_view line) {
  return line.size() <= shownLineBytes ? std::string(line)
                                       : std::string(line.substr(0, shownLineBytes)) + "...";
}

/// The lines around `number`, or "" if the file has no such line.
std::string excerpt(SourceCache& sources, std::string_view path, size_t number, size_t around,
                    const Terminal& terminal) {
  const auto lines = sources.linesOf(path);
  if (number == 0 || number > lines.size()) return "";
  std::string shown;
  for (size_t at = number - std::min(number - 1, around); at <= std::min(lines.size(), number + around);
       ++at) {
    std::string_view text = lines[at - 1];
    if (text.ends_with('\r')) text.remove_suffix(1);
    const std::string line = fmt::format("{:>5} | {}", at, printableLines(shortened(text)));
    shown += (at == number ? "  > " + terminal.paint(Terminal::bold, line)
                           : "    " + terminal.paint(Terminal::dim, line));
    shown += '\n';
  }
  return shown;
}

/// The source at the first "file:line" in `text` that names a file of the project.
std::string sourceAt(SourceCache& sources, std::string_view text, size_t around, const Terminal& terminal) {
  text = text.substr(0, std::min(text.find('\n'), shownMessageBytes));
  for (size_t colon = text.find(':'); colon != std::string_view::npos; colon = text.find(':', colon + 1)) {
    const std::string_view rest = text.substr(colon + 1);
    const auto number = parseInteger(rest.substr(0, rest.find_first_not_of("0123456789")));
    if (!number) continue;
    // The path starts the text, or follows a phrase such as "afterEach: ".
    for (std::string_view path = text.substr(0, colon);; path.remove_prefix(path.find(": ") + 2)) {
      std::string shown = excerpt(sources, path, static_cast<size_t>(*number), around, terminal);
      if (!shown.empty()) return shown;
      if (path.find(": ") == std::string_view::npos) break;
    }
  }
  return "";
}

}  // namespace

std::string indented(std::string_view text, std::string_view indent) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string shown;
  for (const std::string_view line : split(text, '\n')) {
    // A CI server reads "::" at the start of a line as a command, however far it is indented.
    shown.append(indent).append(trim(line).starts_with("::") ? "| " : "").append(printableLines(line)) +=
        '\n';
  }
  return shown;
}

std::string showOutput(std::string_view output, const Terminal& terminal) {
  if (output.empty()) return "";
  if (output.ends_with('\n')) output.remove_suffix(1);
  const auto lines = split(output, '\n');
  std::string shown = terminal.paint(Terminal::dim, "    printed:") + "\n";
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i == shownOutputLines / 2 && lines.size() > shownOutputLines) {
      shown +=
          fmt::format("      ({} more in the report)\n", counted(lines.size() - shownOutputLines, "line"));
      i = lines.size() - shownOutputLines / 2;
    }
    shown += "      | " + printableLines(shortened(lines[i])) + "\n";
  }
  return shown;
}

std::string explainFailure(const TestRecord& test, SourceCache& sources, const Terminal& terminal) {
  const Verdict& verdict = test.verdict;
  std::string shown = indented(clip(verdict.message, shownMessageBytes), "    ");
  shown += sourceAt(sources, verdict.message, 1, terminal);
  for (const std::string_view call : split(verdict.stack, '\n')) {
    if (call.empty() || verdict.message.find(std::string(call) + ":") != std::string::npos) continue;
    shown += terminal.paint(Terminal::dim, "    called from " + printable(call)) + "\n";
    shown += sourceAt(sources, call, 0, terminal);
  }
  if (!verdict.details.empty()) shown += indented(clip(verdict.details, shownMessageBytes), "    ");
  return shown + showOutput(verdict.output, terminal);
}

std::string testOf(const FindingRecord& finding) {
  std::string text = finding.savedTo.empty() ? "its test, which --out DIR would save:"
                                             : "its test, in " + finding.savedTo + ":";
  // The comment at the top of a bug's test only repeats its message.
  const size_t start = finding.isGoal() ? 0 : finding.source.find("\n\n") + 2;
  for (const std::string_view line :
       split(trim(std::string_view(finding.source).substr(std::min(start, finding.source.size()))), '\n')) {
    if (!line.empty()) text.append("\n  ").append(line);
  }
  return text;
}

std::string rerunLine(const std::string& command, const Terminal& terminal) {
  return terminal.paint(Terminal::dim, "    rerun: ") + command + "\n";
}

}  // namespace testd
