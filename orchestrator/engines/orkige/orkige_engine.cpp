#include "orchestrator/engines/orkige/orkige_engine.h"

#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "orchestrator/engines/engine_command.h"
#include "orchestrator/engines/orkige/player_process.h"
#include "orchestrator/engines/orkige/recording.h"
#include "orchestrator/engines/orkige/staged_project.h"
#include "player_agent/engine/formats/keys.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/input_targets.h"
#include "player_agent/engine/world/outcomes.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

constexpr uint32_t usualFrames = 600;
/// The least time that a player has to start, and that a device has to come back.
constexpr double startSeconds = 60;
/// The least time that copying a small file may take.
constexpr double copySeconds = 10;
/// For how long the guest polls for an answer. After that it pauses the player, which takes 5 ms.
constexpr double pollSeconds = 0.003;
constexpr const char* recordingFile = "recording.jsonl";

class OrkigeEngine final : public GuestEngine {
 public:
  OrkigeEngine(const EngineOptions& options, const std::filesystem::path& scratch)
      : command_(engineCommand(options.command, "--engine-command")),
        fixedPort_(options.port),
        mostFrames_(options.frames != 0 ? options.frames : usualFrames),
        folder_(scratch, options.push.empty() ? std::nullopt : std::make_optional<Device>(options, [this] {
                  return shouldAbandon();
                })) {}

  void open(const Project& project, const RunSettings& settings) override {
    stop();
    settings_ = &settings;
    game_.emplace(project, settings);
    manifest_ = staged::stage(project, folder_);
    mainScene_ = project.manifest.mainScene;
    hasStarted_ = false;
  }

  [[nodiscard]] bool replays() const override { return false; }

  void useScreen(const StringMap& screen) override {
    StringMap variables{{"ORKIGE_WINDOW_SIZE", lookup(screen, "window")},
                        {"ORKIGE_FAKE_CONTENT_SCALE", lookup(screen, "scale")}};
    std::erase_if(variables, [](const auto& each) { return each.second.empty(); });
    if (std::exchange(screenVariables_, variables) != variables) stop();
  }

  /// A device that has worked for this run gets time to come back.
  void start(const std::string& /*file*/, bool inMainScene) override {
    const bool waits = folder_.device() && hasStarted_;
    bool hasWarned = false;
    for (const Stopwatch clock;;) {
      try {
        const bool isNew = !player_;
        if (isNew) startOnce();
        if (!inMainScene || mainScene_.empty() || enterMainScene(isNew)) break;
      } catch (const InputError&) {
        throw;
      } catch (const Error& error) {
        if (!waits || clock.ms() > startSeconds * 1000) throw;
        if (!std::exchange(hasWarned, true)) {
          writeAll(STDERR_FILENO,
                   fmt::format("warning: the device cannot be reached, and has {} s to come back: {}\n",
                               startSeconds, error.problem()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
      }
    }
    hasStarted_ = true;
  }

  void stop() override { player_.reset(); }
  [[nodiscard]] bool running() const override { return player_.has_value(); }

  void idle() override {
    daemons_.drain();
    if (player_ && !player_->poll()) stop();
  }

  Message next(double seconds) override {
    return orStop([&] {
      while (true) {
        Message message = player_->next(seconds);
        serial_ = message.fields.value("serial", serial_);
        const std::optional<Json> reply = replyTo(message);
        if (!reply) return message;
        answer(*reply);
      }
    });
  }

  void answer(const Json& table) override {
    orStop([&] {
      // On a device the guest always pauses, and takes a resume with no new file as an empty answer.
      if (!folder_.device() || !table.empty()) writeMail(table);
      folder_.flush(copyLimit());
      player_->answered(serial_);
      player_->restartClock();
    });
  }

  std::string chooseScene(const std::string& scene) override {
    const FileRead read = scene.empty() ? FileRead{.bytes = staged::emptyScene}
                                        : game_->content().read(scene, limits::sceneBytes);
    if (read) folder_.write(staged::playScene, read.bytes);
    return read ? "" : fmt::format("'{}' {}", scene, read.problem);
  }

  [[nodiscard]] std::string objectionTo(const TestOptions& options) const override {
    if (options.scene.empty() || options.frames <= mostFrames_) return "";
    return fmt::format("the test asks for {} frames, and this engine gives a test {}", options.frames,
                       mostFrames_);
  }

  std::optional<std::string> takeFile(const std::string& name, size_t limit) override {
    return orStop([&] {
      auto bytes = folder_.take(name, limit, copyLimit());
      player_->restartClock();
      return bytes;
    });
  }

  bool addRecording(std::vector<TraceFrame>& frames) override {
    try {
      if (!player_ || !orStop([&] { return player_->awaitRecording(copyLimit()); })) return false;
      return addOrkigeRecording(takeFile(recordingFile, limits::sceneBytes).value_or(""), frames);
    } catch (const EngineLost&) {
      return false;
    }
  }

 private:
  [[nodiscard]] double copyLimit() const { return std::max(copySeconds, settings_->timeoutSeconds); }

  /// Ends the process if `work` loses it or its device.
  template <class Work>
  std::invoke_result_t<Work> orStop(Work work) {
    try {
      return work();
    } catch (EngineLost& loss) {
      stop();
      loss.isDoubtful = loss.isDoubtful || folder_.device();
      throw;
    } catch (const Error& error) {
      if (!folder_.device()) throw;
      stop();
      throw EngineLost{Cause::crash, "was lost: " + error.problem(), true};
    }
  }

  void writeMail(const Json& table) {
    folder_.write(staged::mailFile, fmt::format("-- {}\nreturn {}\n", serial_, luaLiteral(table)));
  }

  [[nodiscard]] ChildSpec specFor(uint16_t port) const {
    ChildSpec spec{.arguments = command_, .environment = screenVariables_, .folder = folder_.local()};
    spec.environment.insert(settings_->environment.begin(), settings_->environment.end());
    spec.arguments.insert(spec.arguments.end(), {"--project", manifest_, staged::startSceneFile,
                                                 "--run-tests", "--debug-port", std::to_string(port)});
    // All paths are relative to the player's working folder, so that they hold on a device too.
    spec.environment.merge(StringMap{{"ORKIGE_TEST_REPORT_DIR", ""},
                                     {"ORKIGE_PROGRESS_DIR", "state"},
                                     {"ORKIGE_PROGRESS_RESET", "1"},
                                     {"ORKIGE_BREADCRUMB_DIR", "state"},
                                     {"ORKIGE_TILT_CALIB_FILE", "state/tilt.osave"},
                                     {"ORKIGE_TESTD_PORT", std::to_string(port)},
                                     {"SDL_NO_SIGNAL_HANDLERS", "1"},
                                     {"OGRE_MIN_LOGLEVEL", "3"},
                                     {"PWD", spec.folder}});
    if (folder_.device()) spec.environment["ORKIGE_TESTD_FOLDER"] = folder_.device()->folder();
    spec.environment.merge(absoluteSearchPaths());
    return spec;
  }

  void startOnce() {
    Json actions = Json::array();
    for (const engine::InputAction& action : game_->actions()) actions.push_back(action.name);
    serial_ = 0;
    writeMail({{"pollSeconds", folder_.device() ? 0 : pollSeconds},
               {"frames", mostFrames_},
               {"actions", actions},
               {"mainScene", mainScene_},
               {"cvars", game_->cvarOverrides()}});
    chooseScene("");
    folder_.write(staged::idleScene, staged::emptyScene);
    folder_.flush(startSeconds);
    const uint16_t port = fixedPort_ == 0 && folder_.device() ? freePort() : fixedPort_;
    player_.emplace(specFor(port), port, daemons_, shouldAbandon);
    try {
      awaitReady();
    } catch (const EngineLost& loss) {
      const Error error = startError(loss, port);
      stop();
      folder_.forgetDevice();
      throw Error(error.problem(), error.hint());
    }
  }

  /// Returns whether the process can take more work.
  bool awaitReady() {
    while (true) {
      const Message message = player_->next(std::max(startSeconds, settings_->timeoutSeconds));
      if (message.kind == "sceneFailed") refuseMainScene("the engine refused it");
      serial_ = message.fields.value("serial", serial_);
      if (message.kind == "ready") return !message.flag("isSpent");
      if (const auto reply = replyTo(message)) answer(*reply);
    }
  }

  /// Returns false if the process has ended, and a new one may do better.
  bool enterMainScene(bool isNew) {
    const FileRead read = game_->content().read(mainScene_, limits::sceneBytes);
    if (!read) refuseMainScene(read.problem);
    folder_.write(staged::idleScene, read.bytes);
    chooseScene("");
    try {
      answer({{"mainScene", true}});
      if (!awaitReady()) stop();
    } catch (const EngineLost& loss) {
      stop();
      if (isNew) {
        throw Error(fmt::format("the engine {} as it loaded the main scene, {}",
                                loss.cause == Cause::timeout ? "hung" : loss.how, mainScene_),
                    "try that scene in the engine's own player");
      }
    }
    folder_.write(staged::idleScene, staged::emptyScene);
    return running();
  }

  [[noreturn]] void refuseMainScene(const std::string& why) const {
    throw InputError(fmt::format("the main scene, {}, could not be loaded: {}", mainScene_, why),
                     "mend it, or name another in the manifest");
  }

  [[nodiscard]] Error startError(const EngineLost& loss, uint16_t port) const {
    const std::string engine = "the engine (" + quotedCommand(command_) + ") ";
    if (player_->output().log().saysNoDisplay())
      return Error(engine + "found no display", "put `xvfb-run -a` before the player in --engine-command");
    if (player_->output().saysPortInUse())
      return Error(fmt::format("{}cannot use port {}, which is in use", engine, port),
                   "give --engine-port another");
    return Error(
        engine + "did not start: it " + (loss.cause == Cause::timeout ? "never ran the tests" : loss.how),
        "--engine-command takes the orkige_player that Orkige builds, or a command that starts it");
  }

  /// Returns nothing unless the message is one of the questions that only this adapter knows.
  std::optional<Json> replyTo(const Message& message) {
    const std::string& kind = message.kind;
    if (kind == "key" || kind == "axis" || kind == "button" || kind == "outcome") return lookUp(message);
    if (kind == "input") {
      player_->send("send_input", {{"input_steps", split(message.text("steps"), ';')}});
    } else if (kind == "click") {
      player_->send("gui_press", {{"id", message.text("id")}});
    } else if (kind == "startRecording") {
      player_->startRecording(recordingFile);
    } else if (kind == "stopRecording") {
      player_->stopRecording();
    } else {
      return std::nullopt;
    }
    return Json::object();
  }

  /// Finds the key, the button or the axis for a test's target, or checks an outcome, as the headless engine
  /// does.
  [[nodiscard]] Json lookUp(const Message& message) const {
    const std::string target = message.text("target");
    try {
      if (message.kind == "key") return {{"key", engine::keyName(engine::keyFor(target, game_->actions()))}};
      if (message.kind == "button")
        return {{"button", engine::padButtonName(engine::padButtonFor(target, game_->actions()))}};
      if (message.kind == "outcome") {
        engine::Outcomes outcomes;
        outcomes.choose(game_->manifest(), target, message.text("value"));
        return {{"ofStore", !outcomes.store.empty()}};
      }
      const auto move = engine::axisMoveFor(target, message.fields.at("value"), game_->actions());
      return {{"value", move.value},
              {"axis", move.padAxis ? Json(engine::padAxisName(*move.padAxis)) : Json()}};
    } catch (const ScriptError& error) {
      return {{"problem", error.what()}};
    }
  }

  const std::vector<std::string> command_;
  const uint16_t fixedPort_;
  const uint32_t mostFrames_;
  Daemons daemons_;
  EngineFolder folder_;
  const RunSettings* settings_ = nullptr;
  std::optional<engine::GameData> game_;
  std::string manifest_;
  std::string mainScene_;
  StringMap screenVariables_;
  std::optional<PlayerProcess> player_;
  /// The number of the guest's last question.
  uint32_t serial_ = 0;
  bool hasStarted_ = false;
};

}  // namespace

std::unique_ptr<GuestEngine> makeOrkigeEngine(const EngineOptions& options,
                                              const std::filesystem::path& scratch) {
  return std::make_unique<OrkigeEngine>(options, scratch);
}

}  // namespace testd::guest
