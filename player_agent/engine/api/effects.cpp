#include <fmt/core.h>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/api/presentation.h"
#include "player_agent/engine/components/sounds.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/presentation/audio.h"
#include "player_agent/engine/presentation/screen.h"
#include "player_agent/engine/search.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

template <class T>
using Maybe = std::optional<T>;
using Extra = Maybe<float>;

std::shared_ptr<Tween> tweenVolume(Call& call, Text group, float to, double seconds, Maybe<Text> ease,
                                   Maybe<double> delay) {
  const Caller caller = call.caller();
  auto& mixer = caller.world.system<Mixer>();
  TweenSpec spec{
      .seconds = seconds, .delay = delay.value_or(0), .ease = easeArgument(call, ease.value_or(""))};
  // Create the group now, so that no later step of the tween can raise at the limit on groups.
  mixer.setGroupVolume(group, mixer.groupVolume(group));
  spec.apply = [&mixer, name = std::string(group), from = mixer.groupVolume(group), to](const Job&,
                                                                                        double progress) {
    mixer.setGroupVolume(name, blend(from, to, progress));
    return true;
  };
  return caller.world.tweens.add(caller, std::move(spec));
}

void warnIfMissing(Call& call, Text file) {
  if (!call.runtime().game().assets().resolves(file))
    call.warn(fmt::format("the music '{}' is not in the project", file));
}

bool playMusic(Call& call, World& world, Text id, Text file, Any loop) {
  warnIfMissing(call, file);
  if (isFalse(loop.lua, loop.index)) call.warn("Orkige ignores false here, so the track loops; pass 0");
  const bool once = loop.type() == LUA_TNUMBER && lua_tonumber(loop.lua, loop.index) == 0;
  return world.system<Music>().play(id, file, !once);
}

bool hasSound(Sounds& sounds, Text id) { return sounds.sources.contains(id); }
bool varySound(Sounds& sounds, Text id, float /*range*/) { return hasSound(sounds, id); }

Sounds::Source sourceOf(Sounds& sounds, Text id) { return findOr(sounds.sources, id, {.group = ""}); }

void bindAudio(Api& api) {
  api.table("sound", Fidelity::model)
      .note(
          "Volumes are kept within 0 to 1. They start at 1, or at the manifest's `audio.master` and "
          "`audio.group.*`.")
      .function("getMasterVolume()", [](World& world) { return world.system<Mixer>().master; })
      .function("setMasterVolume(volume)",
                [](World& world, double volume) { world.system<Mixer>().master = volumeOf(volume); })
      .function("getGroupVolume(group)",
                [](World& world, Text group) { return world.system<Mixer>().groupVolume(group); })
      .function("setGroupVolume(group, volume)", [](World& world, Text group, double volume) {
        world.system<Mixer>().setGroupVolume(group, volume);
      });

  api.table("tween", Fidelity::model).function("volume(group, volume, seconds, ease?, delay?)", tweenVolume);

  api.table("music", Fidelity::model)
      .note(
          "Tracks run on simulated time that the time scale does not stretch, and survive a switch of "
          "scenes. "
          "One whose file is not Ogg Vorbis never ends.")
      .function("play(id, file, loop?)", playMusic)
      .note(
          "False if the file is missing. It loops unless `loop` is the number 0. A known id is not "
          "restarted.")
      .function("crossFade(id, file, seconds)",
                [](Call& call, World& world, Text id, Text file, double seconds) {
                  warnIfMissing(call, file);
                  return world.system<Music>().crossFade(id, file, seconds);
                })
      .function("stop(id)", [](World& world, Text id) { return world.system<Music>().stop(id); })
      .function("stopAll()", [](World& world) { world.system<Music>().stopAll(); })
      .function("isPlaying(id)", [](World& world, Text id) { return world.system<Music>().isPlaying(id); })
      .function("getPosition(id)", [](World& world, Text id) { return world.system<Music>().position(id); })
      .function("setVolume(id, volume)", checkOnly<Text, float>);

  api.type("SoundComponent", Fidelity::model)
      .note("No file is opened. What acts on a sound returns whether its id is known.")
      .method("addSound(id, file, loop, no3D)",
              [](Call& call, Sounds& sounds, Text id, Text file, bool, bool) {
                if (hasSound(sounds, id)) return false;
                if (!sounds.world().game().assets().resolves(file))
                  call.fail(fmt::format("the sound '{}' is not in the project", file));
                checkRoom(sounds.sources.size(), "sounds on one object");
                return sounds.sources.try_emplace(std::string(id)).second;
              })
      .note("False if the id is taken. As in Orkige, a missing file raises.")
      .method("play(id)", [](Sounds& sounds, Text id) { return sounds.running() && hasSound(sounds, id); })
      .method("stop(id)", hasSound)
      .method("stopAllSounds()", always<false, Sounds&>)
      .method("getVolume(id)", [](Sounds& sounds, Text id) { return sourceOf(sounds, id).volume; })
      .method("setVolume(id, volume)",
              [](Sounds& sounds, Text id, double volume) {
                if (auto* source = findIn(sounds.sources, id)) source->volume = volumeOf(volume);
                return hasSound(sounds, id);
              })
      .method("getGroup(id)", [](Sounds& sounds, Text id) { return sourceOf(sounds, id).group; })
      .method("setGroup(id, group)",
              [](Sounds& sounds, Text id, Text group) {
                if (auto* source = findIn(sounds.sources, id)) source->group = group;
                return hasSound(sounds, id);
              })
      .method("setPitchVariation(id, range)", varySound)
      .method("setVolumeVariation(id, range)", varySound);
}

}  // namespace

void bindEffects(Api& api) {
  api.table("screen", Fidelity::model)
      .note("Fades and shakes take their time, which the time scale does not stretch. A shake moves no node.")
      .function("fadeOut(seconds)",
                [](World& world, double seconds) { world.system<Screen>().fade(seconds); })
      .note("The screen then stays dark, which counts as fading, until `fadeIn`.")
      .function("fadeIn(seconds)",
                [](World& world, double seconds) { world.system<Screen>().fadeIn(seconds); })
      .function("setFadeColor(r, g, b)", checkOnly<float, float, float>)
      .function("isFading()", [](World& world) { return world.system<Screen>().fading(); })
      .function("loadScene(path, outSeconds, inSeconds)",
                [](World& world, Text path, double outSeconds, double inSeconds) {
                  world.system<Screen>().transition(std::string(path), outSeconds, inSeconds);
                })
      .note("The scene switches in the frame after the fade out has ended.")
      .function("shake(amplitude, seconds, hertz?)",
                [](World& world, double amplitude, double seconds, Extra) {
                  world.system<Screen>().shake(amplitude, seconds);
                })
      .function("stopShake()", [](World& world) { world.system<Screen>().stopShake(); })
      .function("isShaking()", [](World& world) { return world.system<Screen>().shaking(); });

  bindAudio(api);

  api.table("haptics", Fidelity::model)
      .function("play(strength, milliseconds)", checkOnly<float, float>)
      .function("pattern(name)", checkOnly<Text>)
      .function("setEnabled(enabled)", checkOnly<bool>)
      .function("isAvailable()", always<false>)
      .note("False, as on a desktop.");

  constexpr auto twoCorners = checkOnly<float, float, float, float, float, float, Extra, Extra, Extra, Extra>;
  api.table("draw", Fidelity::model)
      .function("line(x1, y1, z1, x2, y2, z2, r?, g?, b?, seconds?)", twoCorners)
      .function("box(x, y, z, halfX, halfY, halfZ, r?, g?, b?, seconds?)", twoCorners)
      .function("sphere(x, y, z, radius, r?, g?, b?, seconds?)",
                checkOnly<float, float, float, float, Extra, Extra, Extra, Extra>);

  api.table("benchmark", Fidelity::model)
      .note("It is never armed, and measures nothing.")
      .function("begin(name)", checkOnly<Text>)
      .function("endScene()", checkOnly<>)
      .function("isArmed()", always<false>);
}

}  // namespace testd::engine
