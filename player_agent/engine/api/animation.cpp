#include "player_agent/engine/components/animation.h"

#include "player_agent/engine/api/presentation.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

std::string clipNames(VectorAnimation& self) {
  std::vector<std::string> names;
  for (const Clip& clip : self.clips()) names.push_back(clip.name);
  return join(names, ",");
}

void bindSkeletal(Api& api) {
  api.type("AnimationComponent", Fidelity::model)
      .note(
          "Clip names and lengths come from the model's `.glb` or `.gltf`; any other mesh has none. No bone "
          "moves. What names a clip returns whether the mesh has it.")
      .method("playAnimation(clip, loop)",
              [](Animation& self, Text clip, bool loops) { return self.play(clip, loops); })
      .method("stopAnimation(clip)", [](Animation& self, Text clip) { return self.stop(clip); })
      .method("setAnimationTime(clip, seconds)",
              [](Animation& self, Text clip, float seconds) { return self.setTime(clip, seconds); })
      .method("crossFadeTo(clip, seconds)",
              [](Animation& self, Text clip, float seconds) { return self.crossFadeTo(clip, seconds); })
      .accessors("Speed")
      .method("isCrossFading()", [](Animation& self) { return self.crossFading(); })
      .method("getCrossFadeProgress()", [](Animation& self) { return self.crossFadeProgress(); })
      .setter("setDefaultAnimation(clip)", "defaultAnimation")
      .method("hasAnimations()", [](Animation& self) { return self.hasClips(); })
      .method("hasPlayingAnimations()", [](Animation& self) { return self.isPlaying(); });

  api.type("BoneAttachComponent", Fidelity::model)
      .note("It does not move its object. One that names a bone makes a warning that says so.")
      .accessors("Target Bone")
      .method("setOffsetXYZ(x, y, z)",
              [](Component& self, float x, float y, float z) { self.set("offset", Vec3(x, y, z)); })
      .setter("setFollowRotation(follow)", "followRotation")
      .setter("setFollowScale(follow)", "followScale")
      .refuseMethods("applyAttachment", "no skeleton is posed");
}

void bindVector(Api& api) {
  using Self = VectorAnimation;
  api.type("VectorAnimationComponent", Fidelity::model)
      .note(
          "Plays the clips of an `.oanim`, and emits `animation.ended` with `clip` and `object`. Its layers "
          "are "
          "not read, so it has no triangles, vertices or runs.")
      .method("play(clip?)", [](Self& self, OrZero<Text> clip) { return self.play(clip.value); })
      .note("`\"\"` resumes the current clip.")
      .method("setClip(clip, seconds)", [](Self& self, Text clip, float) { return self.select(clip); })
      .method("crossFade(clip, seconds)", [](Self& self, Text clip, float) { return self.select(clip); })
      .method("stop()", [](Self& self) { self.set("playing", false); })
      .method("scrub(seconds)", [](Self& self, float seconds) { self.scrub(seconds); })
      .getter("isPlaying()", "playing")
      .method("currentClip()",
              [](Self& self) { return self.current() != nullptr ? self.current()->name : ""; })
      .method("currentFrame()", [](Self& self) { return self.frame(); })
      .method("isAtEnd()", [](Self& self) { return self.atEnd(); })
      .method("getClipCount()", [](Self& self) { return self.clips().size(); })
      .method("getClipNames()", clipNames)
      .accessors("Speed")
      .setter("loadAnimation(name)", "animation")
      .method("removeAnimation()", [](Self& self) { self.set("animation", std::string()); })
      .getter("getAnimationName()", "animation")
      .method("hasAnimation()", [](Self& self) { return !self.clips().empty(); })
      .method("getTriangleCount()", always<0, Self&>)
      .method("getVertexCount()", always<0, Self&>)
      .method("getRunCount()", always<0, Self&>)
      .method("getTexturedRunCount()", always<0, Self&>)
      .method("getPoseSignature()", [](Self& self) { return self.frame(); })
      .note("The current frame: it changes as the clip plays, but is not Orkige's number.");
}

}  // namespace

void bindAnimation(Api& api) {
  bindSkeletal(api);
  bindVector(api);
}

}  // namespace testd::engine
