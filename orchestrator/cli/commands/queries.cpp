#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/client/service_client.h"
#include "orchestrator/reports/console/output_options.h"
#include "orchestrator/reports/console/style.h"
#include "orchestrator/reports/console/table.h"
#include "proto/base/text.h"
#include "proto/project/project.h"
#include "proto/results/jsonl.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

struct Query {
  Endpoint server{defaultServer};
  std::string stateDir;
  bool json = false;
  std::string run;
  std::string project;
  size_t limit = HistoryQuery().limit;

  [[nodiscard]] Endpoint endpoint() const {
    Endpoint named = server;
    named.address = serverAddress(server.address, stateDir);
    return named;
  }
};

Flags queryFlags(Query& query, const char* serverHelp, const char* jsonHelp) {
  Flags flags{flag::text("--server", "ADDR", query.server.address, serverHelp)};
  addGroup(flags, flags.front().group, endpointFlags(query.server));
  flags.push_back(stateDirFlag(query.stateDir));
  flags.push_back(flag::toggle("--json", query.json, jsonHelp));
  return flags;
}

constexpr const char* serverHelp = "unix:PATH or HOST:PORT (default: the socket in the state folder)";

std::string stateOf(const RunStatus& run) {
  return run.exitCode ? "ended" : run.waitingFor.empty() ? "running" : "waiting";
}

std::string runJson(const RunStatus& run) {
  std::string out;
  {
    JsonLine line(out);
    line.text("run", run.run).text("project", run.project).text("utc", run.utc).text("state", stateOf(run));
    if (run.exitCode) line.integer("exitCode", *run.exitCode);
    for (const auto& [key, count] : {std::pair{"expected", run.expected},
                                     {"passed", run.passed},
                                     {"failed", run.failed},
                                     {"errors", run.errors},
                                     {"skipped", run.skipped}}) {
      line.integer(key, static_cast<int64_t>(count));
    }
    line.integer("clients", run.clients).textIfAny("waitingFor", run.waitingFor);
  }
  return out;
}

std::string statusJson(const ServerStatus& status) {
  std::vector<std::string> runs;
  for (const RunStatus& run : status.runs) runs.emplace_back(trim(runJson(run)));
  std::string out;
  JsonLine(out)
      .text("version", status.version)
      .decimal("uptimeSeconds", status.uptimeSeconds)
      .raw("draining", status.draining ? "true" : "false")
      .integer("players", status.players)
      .raw("runs", "[" + join(runs, ",") + "]");
  return out;
}

std::string statusText(const ServerStatus& status) {
  std::vector<std::vector<std::string>> rows{{"run", "project", "done", "not passed", "state"}};
  for (const RunStatus& run : status.runs) {
    std::string state = run.exitCode ? fmt::format("exit {}", *run.exitCode) : stateOf(run);
    if (!run.waitingFor.empty()) state += ": " + printable(run.waitingFor);
    if (!run.exitCode && run.clients == 0) state += " (no client)";
    const uint64_t done = run.passed + run.failed + run.errors + run.skipped;
    rows.push_back({printable(run.run), printable(run.project),
                    fmt::format("{}/{}", done, std::max(done, run.expected)),
                    std::to_string(run.failed + run.errors), state});
  }
  const auto open = std::ranges::count_if(status.runs, [](const auto& run) { return !run.exitCode; });
  return fmt::format("orkige-testd {}, up {}{}: {}, {}\n{}", printable(status.version),
                     formatDuration(status.uptimeSeconds * 1000), status.draining ? " and draining" : "",
                     counted(status.players, "player"), counted(static_cast<size_t>(open), "open run"),
                     status.runs.empty() ? "" : "\n" + table(rows));
}

std::string playersJson(const std::vector<PlayerStatus>& players) {
  std::string out;
  for (const PlayerStatus& player : players) {
    const Hello& hello = player.hello;
    JsonLine line(out);
    line.text("name", hello.name).text("engine", hello.kind()).pairsIfAny("labels", hello.allLabels());
    line.textIfAny("peer", player.peer)
        .decimal("roundTripMs", player.roundTripMs)
        .integer("leases", player.leases);
    line.textIfAny("run", player.run).textIfAny("work", player.work);
  }
  return out;
}

std::string playersText(const std::vector<PlayerStatus>& players) {
  if (players.empty()) return "no player is connected; `orkige-testd worker --server ADDR` brings some\n";
  std::vector<std::vector<std::string>> rows{{"player", "engine", "labels", "from", "round trip", "work"}};
  for (const PlayerStatus& player : players) {
    const Hello& hello = player.hello;
    rows.push_back({printable(hello.name), printable(hello.kind()),
                    hello.labels.empty() ? "-" : printable(labelText(hello.labels)),
                    player.peer.empty() ? "this machine" : printable(player.peer),
                    formatDuration(player.roundTripMs),
                    player.work.empty() ? "idle" : printable(player.work + " in " + player.run)});
  }
  return table(rows);
}

/// `given` is a project's folder, its manifest or its name.
std::string projectName(const std::string& given) {
  std::error_code ignored;
  return std::filesystem::exists(given, ignored) ? openProject(given).manifest.name : given;
}

}  // namespace

CommandSpec statusCommand() {
  const auto query = std::make_shared<Query>();
  return {"status", "Show a server's open and recent runs",
          queryFlags(*query, serverHelp, "Print one JSON object"), "", [query](const Given&) {
            const ServerStatus status = ServiceClient(query->endpoint()).status();
            print(query->json ? printableJson(statusJson(status)) : statusText(status));
            return exitPassed;
          }};
}

CommandSpec playersCommand() {
  const auto query = std::make_shared<Query>();
  return {"players", "Show a server's players",
          queryFlags(*query, serverHelp, "Print one JSON object for each player"), "", [query](const Given&) {
            const std::vector<PlayerStatus> players = ServiceClient(query->endpoint()).players();
            print(query->json ? printableJson(playersJson(players)) : playersText(players));
            return exitPassed;
          }};
}

CommandSpec cancelCommand() {
  const auto query = std::make_shared<Query>();
  Flags flags = queryFlags(*query, serverHelp, "Print the run as it stood, as one JSON object");
  flags.push_back(flag::text("run", "RUN", query->run, "Its name, or enough of the start of it"));
  return {"cancel", "End a run on a server", flags, "", [query](const Given&) {
            if (query->run.empty())
              throw InputError("cancel needs the name of a run", "`orkige-testd status` names them");
            try {
              const RunStatus run = ServiceClient(query->endpoint()).cancel(validUtf8(query->run));
              print(query->json ? printableJson(runJson(run)) : "cancelled " + printable(run.run) + "\n");
            } catch (const CallError& error) {
              if (error.kind == CallError::Kind::notFound) throw InputError(error.what());
              throw;
            }
            return exitPassed;
          }};
}

CommandSpec historyCommand() {
  constexpr int64_t maxRows = 10'000;
  const auto query = std::make_shared<Query>();
  Flags flags =
      queryFlags(*query, "Ask this server, not the state folder", "Print one JSON object for each row");
  flags.push_back(flag::text("project,--project", "PROJECT", query->project,
                             "A project's folder or its name (default: all)"));
  flags.push_back(flag::count("-n,--limit", query->limit, 1, maxRows, "Rows in each list (default 10)"));
  return {"history", "List the slowest and the flakiest tests", flags, "", [query](const Given& given) {
            const HistoryQuery asked{projectName(query->project), query->limit};
            const HistoryAnswer answer = given.contains("--server")
                                             ? ServiceClient(query->endpoint()).history(asked)
                                             : historyIn(query->stateDir).ask(asked);
            print(query->json ? printableJson(historyJson(answer)) : historyText(answer));
            return exitPassed;
          }};
}

}  // namespace testd
