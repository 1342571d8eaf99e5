#include "player_agent/engine/components/animation.h"

#include <algorithm>
#include <cmath>

#include "player_agent/engine/presentation/media.h"
#include "player_agent/engine/search.h"

namespace testd::engine {
namespace {

/// Wraps `time` into the clip's length if the clip loops, and otherwise clamps it.
float within(const Clip& clip, bool loops, float time) {
  if (std::isnan(time) || clip.seconds <= 0) return 0;
  if (!loops) return std::clamp(time, 0.0F, clip.seconds);
  return std::isinf(time) ? 0 : std::fmod(time, clip.seconds) + (time < 0 ? clip.seconds : 0);
}

float stepOf(const Component& component, double dt) {
  return static_cast<float>(dt) * component.number("speed");
}

}  // namespace

std::vector<Animation::Track>& Animation::tracks() {
  auto mesh = object().find("ModelComponent")->getAs<std::string>("mesh");
  if (mesh == mesh_) return tracks_;
  fade_.reset();
  tracks_.clear();
  for (const Clip& clip : world().system<Media>().clipsOfMesh(mesh)) tracks_.push_back({&clip});
  mesh_ = std::move(mesh);
  return tracks_;
}

Animation::Track* Animation::find(std::string_view clip) {
  for (Track& track : tracks()) {
    if (track.clip->name == clip) return &track;
  }
  return nullptr;
}

bool Animation::play(std::string_view clip, bool loops) {
  Track* track = find(clip);
  if (track != nullptr) *track = {track->clip, true, loops};
  return track != nullptr;
}

bool Animation::stop(std::string_view clip) {
  Track* track = find(clip);
  if (track != nullptr) track->playing = false;
  return track != nullptr;
}

bool Animation::setTime(std::string_view clip, float seconds) {
  Track* track = find(clip);
  if (track != nullptr) track->time = within(*track->clip, track->loops, seconds);
  return track != nullptr;
}

bool Animation::crossFadeTo(std::string_view clip, float seconds) {
  if (!play(clip, true)) return false;
  fade_ = {find(clip), seconds};
  advanceFade(0);
  return true;
}

bool Animation::isPlaying() { return std::ranges::any_of(tracks(), &Track::playing); }

void Animation::advanceFade(float dt) {
  if (!fade_) return;
  fade_->elapsed += dt;
  if (fade_->elapsed < fade_->seconds) return;
  for (Track& track : tracks_) track.playing = track.playing && &track == fade_->to;
  fade_.reset();
}

void Animation::update(double dt) {
  if (!hasClips() || getAs<bool>("paused")) return;
  if (!isPlaying() && play(getAs<std::string>("clip"), getAs<bool>("clipLoop"))) {
    setTime(getAs<std::string>("clip"), number("clipTime"));
    // A scene's clip is only the one to start with.
    set("clip", std::string());
  }
  if (!isPlaying() && !play(getAs<std::string>("defaultAnimation"), true)) play(tracks_[0].clip->name, true);
  for (Track& track : tracks_) {
    if (!track.loops && track.time >= track.clip->seconds) track.playing = false;
    if (track.playing) track.time = within(*track.clip, track.loops, track.time + stepOf(*this, dt));
  }
  advanceFade(static_cast<float>(dt));
}

const std::vector<Clip>& VectorAnimation::clips() const {
  return world().system<Media>().clipsOfAnimation(getAs<std::string>("animation"));
}

const Clip* VectorAnimation::find(std::string_view clip) const { return findBy(clips(), &Clip::name, clip); }

const Clip* VectorAnimation::current() const {
  const Clip* named = find(getAs<std::string>("clip"));
  return named != nullptr || clips().empty() ? named : clips().data();
}

void VectorAnimation::set(std::string_view property, Value value) {
  Component::set(property, std::move(value));
  if (property == "animation" || property == "clip") time_ = 0;
}

bool VectorAnimation::select(std::string_view clip) {
  if (find(clip) == nullptr) return false;
  set("clip", std::string(clip));
  return true;
}

bool VectorAnimation::play(std::string_view clip) {
  if (clip.empty() ? current() == nullptr : !select(clip)) return false;

  set("playing", true);
  return true;
}

void VectorAnimation::scrub(float seconds) {
  if (const Clip* clip = current()) time_ = within(*clip, clip->loops, seconds);
}

float VectorAnimation::frame() const {
  const Clip* clip = current();
  return clip != nullptr ? clip->firstFrame + time_ * clip->framesPerSecond : 0;
}

bool VectorAnimation::atEnd() const {
  const Clip* clip = current();
  return clip != nullptr && !clip->loops && time_ >= clip->seconds;
}

void VectorAnimation::update(double dt) {
  if (!getAs<bool>("playing")) return;
  scrub(time_ + stepOf(*this, dt));
  if (!atEnd()) return;
  set("playing", false);
  world().events.emit("animation.ended", {{{"clip", current()->name}, {"object", object().id()}}});
}

}  // namespace testd::engine
