#include "orchestrator/project/project_digest.h"

#include <filesystem>

#include "proto/base/limits.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"

namespace testd {
namespace {

bool isGameFile(const std::string& path, const std::string& extension) {
  if (path.starts_with('.') || isOneOf(extension, {".jsonl", ".xml", ".html", ".log", ".o", ".obj", ".out"}))
    return false;
  return extension == ".lua" || extension.starts_with(".o") ||
         isOneOf(path.substr(0, path.find('/')), {"assets", "data", "loc", "scenes", "scripts", "tests"});
}

bool isMediaFile(const std::string& path, const std::string& extension) {
  if (isOneOf(extension, {".ogg", ".opus", ".otf"})) return true;
  return path.starts_with("assets/") && !extension.starts_with(".o") &&
         !isOneOf(extension, {".lua", ".json", ".csv", ".txt", ".tmx", ".xlf"});
}

}  // namespace

Digest projectDigest(const Content& content, MediaFiles media) {
  Hasher hasher;
  for (const std::string& path : content.list("").files) {
    const std::string extension = lowercase(std::filesystem::path(path).extension().native());
    if (!isGameFile(path, extension)) continue;
    const bool isRead = media == MediaFiles::read || !isMediaFile(path, extension);
    const FileRead file = isRead ? content.read(path, limits::sceneBytes) : FileRead();
    hasher.add(path + '\0' + Digest::of(file ? file.bytes : file.problem).raw());
  }
  return hasher.finish();
}

}  // namespace testd
