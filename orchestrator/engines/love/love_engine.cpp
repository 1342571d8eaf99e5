#include "orchestrator/engines/love/love_engine.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "orchestrator/engines/engine_command.h"
#include "orchestrator/engines/engine_process.h"
#include "orchestrator/engines/guest/bundle.h"
#include "orchestrator/engines/guest/engine_folder.h"
#include "orchestrator/engines/guest/message_reader.h"
#include "proto/base/encoding.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

namespace fs = std::filesystem;

constexpr size_t largestFile = 4096 * limits::mib;
/// The least time that LÖVE has to start.
constexpr double startSeconds = 60;
/// How long LÖVE has to exit by itself, before it is sent a signal.
constexpr double exitMs = 100;
constexpr const char* gameFolder = "game/";
constexpr const char* saveFolder = "saves";
constexpr const char* guestFile = "orkige-guest.lua";
constexpr const char* confFile = "conf.lua";

/// One LÖVE. Its first process forks another for each session, and says when that has ended. See
/// player_agent/guests/love/server.lua. The process of GuestEngine is the one that was forked.
class LoveEngine final : public GuestEngine {
 public:
  LoveEngine(const EngineOptions& options, fs::path scratch)
      : command_(engineCommand(options.command, "--engine-command")), scratch_(std::move(scratch)) {}
  LoveEngine(const LoveEngine&) = delete;
  LoveEngine& operator=(const LoveEngine&) = delete;
  ~LoveEngine() override { end(); }

  /// The game gets real copies of its files, since LÖVE tells links from files, and since it may write to
  /// them.
  void open(const Project& project, const RunSettings& settings) override {
    end();
    project_ = &project;
    settings_ = &settings;
    folder_.reset();
    folder_.emplace(scratch_, std::nullopt);
    folder_->write(guestFile, "return " + guestBundle("love"));
    scripts_.clear();
    for (const std::string& path : project.content->list("").files) {
      stage(path);
      if (path.ends_with(".lua")) scripts_.push_back(path);
    }
  }

  [[nodiscard]] bool replays() const override { return true; }
  void useScreen(const StringMap& /*screen*/) override {}

  void start(const std::string& file, bool /*inMainScene*/) override {
    if (isRunning_) return;
    const bool forSpecs = file.empty() ? forSpecs_ : isSpecFile(file) && settings_->smokeFrames == 0;
    if (std::exchange(forSpecs_, forSpecs) != forSpecs) end();
    try {
      if (process_ && !awaitSession()) end();
      if (!process_) launch();
    } catch (const EngineLost& loss) {
      const std::string words = lastWords_.empty() ? "" : "; it said:\n" + std::string(trim(lastWords_));
      throw Error(fmt::format("LÖVE ({}) did not start: it {}{}", quotedCommand(command_),
                              loss.cause == Cause::timeout ? "hung" : loss.how,
                              loss.stack.empty() ? words : " at " + loss.stack),
                  "--engine-command takes LÖVE 11's `love`, or a command that starts it");
    }
    fs::remove_all(folder_->local() / saveFolder);
    isRunning_ = true;
  }

  /// Only a process that is waiting can be told to end. Any other takes the first one with it.
  void stop() override {
    if (!std::exchange(isRunning_, false)) return;
    isWaiting_ ? answer({{"exit", true}}) : end();
  }

  [[nodiscard]] bool running() const override { return isRunning_; }
  void idle() override { daemons_.drain(); }

  Message next(double seconds) override {
    Message message = receive(seconds);
    if (message.kind != "ended") return message;
    isRunning_ = false;
    const ChildExit exit{message.fields.at("code"), message.fields.at("signal")};
    throw placed({Cause::crash, exit.describe(), exit.killedFromOutside()}, message);
  }

  void answer(const Json& table) override {
    isWaiting_ = false;
    if (!process_) return;
    // If this fails, LÖVE has gone, and the next wait says so.
    const std::string line = luaLiteral(table) + "\n";
    for (std::string_view left = line; !left.empty();) {
      const ssize_t sent = ::send(input_.get(), left.data(), left.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) break;
      left.remove_prefix(static_cast<size_t>(std::max<ssize_t>(sent, 0)));
    }
    process_->received();
  }

  std::string chooseScene(const std::string& scene) override {
    if (scene.empty()) return "";
    if (scene != loveMain) return "LÖVE has no scenes; write { play = true }";
    return project_->content->exists(loveMain) ? "" : "the project has no such file";
  }

  [[nodiscard]] std::string objectionTo(const TestOptions& /*options*/) const override { return ""; }

  std::optional<std::string> takeFile(const std::string& name, size_t limit) override {
    return name.empty() ? std::nullopt : folder_->take(name, limit, 0);
  }

  bool addRecording(std::vector<TraceFrame>& /*frames*/) override { return true; }

 private:
  /// A file that cannot be read is left out, so it costs only the tests that need it.
  void stage(const std::string& path) {
    FileRead read = project_->content->read(path, largestFile);
    if (const char* encoding = path.ends_with(".lua") ? wideEncoding(read.bytes) : nullptr) {
      read.bytes = fmt::format(
          "error({}, 0)",
          luaLiteral(fmt::format("{}:1: the file is saved as {}; save it as UTF-8", path, encoding)));
    }
    if (read) folder_->write(gameFolder + path, read.bytes);
  }

  [[nodiscard]] ChildSpec spec(int input) const {
    ChildSpec spec{.arguments = command_, .input = input, .folder = folder_->local() / gameFolder};
    spec.arguments.emplace_back(".");
    // Mesa must draw with no thread and no device, or else a forked process could not use it.
    spec.environment = {{"SDL_VIDEODRIVER", "offscreen"},
                        {"SDL_NO_SIGNAL_HANDLERS", "1"},
                        {"LIBGL_ALWAYS_SOFTWARE", "1"},
                        {"LP_NUM_THREADS", "0"},
                        {"MESA_SHADER_CACHE_DISABLE", "true"},
                        {"XDG_DATA_HOME", folder_->local() / saveFolder},
                        {"TZ", "UTC"},
                        {"PWD", spec.folder}};
    spec.environment.merge(absoluteSearchPaths());
    return spec;
  }

  [[nodiscard]] Json describeRun() const {
    std::vector<std::string> gameScripts = scripts_;
    std::erase_if(gameScripts,
                  [](const std::string& path) { return !isGameScript(path) || path.starts_with("spec/"); });
    return {{"folder", folder_->local()},
            {"guest", folder_->local() / guestFile},
            {"scripts", scripts_},
            {"gameScripts", gameScripts},
            {"forSpecs", forSpecs_},
            {"traceValues", settings_->traceValues},
            {"memoryLimit", settings_->memoryLimitBytes},
            {"coverage", settings_->coverage},
            {"explores", settings_->explore}};
  }

  /// The game's conf.lua is ours until the guest has started.
  void launch() {
    const std::string conf = std::string(gameFolder) + confFile;
    folder_->write(
        conf,
        fmt::format("function love.conf(t) print(pcall(function() dofile({}).boot(t) end)) os.exit(1) end",
                    luaLiteral(folder_->local() / guestFile)));
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw Error("cannot start LÖVE: " + errnoText(errno), "try fewer players with -j");
    input_ = Descriptor(ends[0]);
    const Descriptor lovesEnd(ends[1]);
    reader_ = {};
    lastWords_.clear();
    process_.emplace(spec(lovesEnd.get()), daemons_, [this](std::string_view bytes) {
      reader_.feed(bytes, [this](std::string_view line, bool isCutShort) {
        const std::string text = std::string(line) + (isCutShort ? "" : "\n");
        keepLastWords(lastWords_, text);
        reader_.add({"print", {{"text", text}}});
      });
    });
    awaitKind("hello");
    folder_->erase(conf);
    stage(confFile);
    answer(describeRun());
    awaitKind("ready");
  }

  void awaitKind(std::string_view kind) {
    while (receive(std::max(startSeconds, settings_->timeoutSeconds)).kind != kind) continue;
  }

  /// Returns false if LÖVE has been lost since the last session.
  bool awaitSession() {
    try {
      awaitKind("ready");
      return true;
    } catch (const EngineLost&) {
      return false;
    }
  }

  /// LÖVE exits by itself once its input is closed, unless it is busy.
  void end() {
    input_ = Descriptor();
    for (const Stopwatch clock; process_ && clock.ms() < exitMs && !process_->step();) continue;
    process_.reset();
    isRunning_ = isWaiting_ = false;
  }

  [[noreturn]] void lose(EngineLost loss) {
    end();
    throw std::move(loss);
  }

  Message receive(double seconds) {
    while (true) {
      std::optional<Message> message = reader_.take();
      if (!message) {
        wait(seconds);
        continue;
      }
      const std::string& kind = message->kind;
      if (kind == "refusal") refuse(*message);
      if (kind == "fatal") lose({Cause::crash, "could not go on: " + message->text("message")});
      if (kind == "stuck" && message->flag("isFull")) {
        const auto how = fmt::format("was ended, since Lua held more than {} MiB (--memory-limit)",
                                     settings_->memoryLimitBytes / limits::mib);
        lose(placed({Cause::memory, how}, *message));
      }
      if (kind != "print") process_->received();
      isWaiting_ = kind == "ready";
      return std::move(*message);
    }
  }

  void wait(double seconds) {
    if (shouldAbandon()) {
      end();
      throw Abandoned();
    }
    if (process_->silentSeconds() > seconds) lose(findHang());
    if (const auto exit = process_->step()) {
      // Its last words may still be in the pipe.
      process_->step();
      if (!reader_.hasMessage()) lose({Cause::crash, exit->describe(), exit->killedFromOutside()});
    }
  }

  static EngineLost placed(EngineLost loss, const Message& report) {
    loss.stack = join(report.texts("stack"), "\n");
    loss.frame = report.number("frame");
    return loss;
  }

  /// The guest answers this signal with Lua's stack, unless it hangs outside Lua. The first process always
  /// answers, with the frame alone. LuaJIT's handler is not safe at every instant, and about one hang in 500
  /// loses this signal and all later ones. Sending them without a pause makes that likelier.
  EngineLost findHang() {
    constexpr int mostSignals = 20;
    constexpr double pauseMs = 100;
    EngineLost loss{Cause::timeout};
    for (int sent = 0; sent < mostSignals && loss.stack.empty(); ++sent) {
      process_->signal(SIGPROF);
      for (const Stopwatch clock; loss.stack.empty() && clock.ms() < pauseMs;) {
        process_->step();
        while (const auto message = reader_.take()) {
          if (message->kind == "stuck" && loss.stack.empty()) loss = placed({Cause::timeout}, *message);
        }
      }
    }
    return loss;
  }

  [[noreturn]] void refuse(const Message& refusal) {
    end();
    if (refusal.flag("isMachinesFault")) throw Error(refusal.text("problem"), refusal.text("hint"));
    throw InputError(refusal.text("problem"), refusal.text("hint"));
  }

  const std::vector<std::string> command_;
  const fs::path scratch_;
  const Project* project_ = nullptr;
  const RunSettings* settings_ = nullptr;
  std::vector<std::string> scripts_;
  Daemons daemons_;
  std::optional<EngineFolder> folder_;
  MessageReader reader_;
  std::string lastWords_;
  Descriptor input_;
  std::optional<EngineProcess> process_;
  /// Specs have a LÖVE of their own, with no window and no stubs.
  bool forSpecs_ = true;
  bool isRunning_ = false;
  /// Whether the guest's last message asked for a command.
  bool isWaiting_ = false;
};

}  // namespace

std::unique_ptr<GuestEngine> makeLoveEngine(const EngineOptions& options, const fs::path& scratch) {
  return std::make_unique<LoveEngine>(options, scratch);
}

}  // namespace testd::guest
