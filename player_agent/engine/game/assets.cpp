#include "player_agent/engine/game/assets.h"

#include <tinyxml2.h>

#include "player_agent/lua/memory_meter.h"
#include "proto/base/error.h"
#include "proto/base/limits.h"
#include "proto/project/content.h"
#include "proto/project/xml.h"

namespace testd::engine {
namespace {

constexpr std::string_view sidecar = ".orkmeta";

/// Returns "" if the sidecar cannot be read. References to its file then fall back to the name.
std::string idIn(const Content& content, const std::string& path) {
  try {
    const auto document = readXml(content, path, limits::mib);
    const char* id = document->RootElement()->Attribute("id");
    return id != nullptr ? id : "";
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace

std::string_view fileNameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string Assets::pathOfId(std::string_view id) {
  if (id.empty()) return "";
  if (!byId_) {
    const Unmetered unmetered;
    byId_.emplace();
    for (const char* folder : {"assets", "scripts"}) {
      for (const std::string& path : content_.list(folder).files) {
        if (!path.ends_with(sidecar)) continue;
        const std::string file = path.substr(0, path.size() - sidecar.size());
        if (content_.exists(file)) byId_->emplace(idIn(content_, path), file);
      }
    }
  }
  return lookup(*byId_, id);
}

std::string Assets::pathOfName(std::string_view name) {
  if (!byName_) {
    const Unmetered unmetered;
    byName_.emplace();
    for (const std::string& path : content_.list("assets").files) byName_->emplace(fileNameOf(path), path);
  }
  if (name.find('/') == std::string_view::npos) {
    if (const std::string* path = findIn(*byName_, name)) return *path;
    if (std::string path = "scenes/" + std::string(name); content_.exists(path)) return path;
  }
  return content_.exists(name) ? std::string(name) : "";
}

}  // namespace testd::engine
