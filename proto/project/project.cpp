#include "proto/project/project.h"

#include <fmt/core.h>
#include <tinyxml2.h>

#include "proto/base/error.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/project/xml.h"

namespace testd {
namespace {

namespace fs = std::filesystem;
using tinyxml2::XMLElement;

constexpr const char* manifestName = "project.orkproj";

/// The element's text, with any comments inside it left out.
std::string textOf(const XMLElement* element) {
  std::string text;
  for (auto* node = element != nullptr ? element->FirstChild() : nullptr; node != nullptr;
       node = node->NextSibling()) {
    if (node->ToText() != nullptr) text += node->Value();
  }
  return std::string(trim(text));
}

/// Returns the name of the manifest in `folder`, or "" for a project that has only tests.
std::string findManifest(const fs::path& folder) {
  std::error_code problem;
  if (fs::exists(fs::symlink_status(folder / manifestName, problem))) return manifestName;
  for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    if (isManifest(entry->path())) {
      throw InputError(fmt::format("{} has no {}", folder.string(), manifestName),
                       "name the manifest itself: --project " + shellQuote(entry->path().string()));
    }
  }
  if (problem) throw InputError(fmt::format("cannot read {}: {}", folder.string(), problem.message()));
  if (fs::is_directory(folder / "tests", problem) || fs::is_directory(folder / "spec", problem) ||
      fs::exists(folder / loveMain, problem))
    return "";
  throw InputError(
      fmt::format("{} is not a project: it has neither {} nor tests/", folder.string(), manifestName),
      "name the game's folder with --project");
}

void requireMainScene(const Project& project) {
  const Manifest& manifest = project.manifest;
  if (manifest.mainScene.empty() || project.content->exists(manifest.mainScene)) return;
  throw InputError(
      fmt::format("{}:{}: the main scene '{}' {}", manifest.file, manifest.mainSceneLine, manifest.mainScene,
                  project.content->read(manifest.mainScene, 0).problem),
      didYouMean(manifest.mainScene, project.content->list("scenes").files,
                 "<MainScene> takes a path from the manifest's folder, such as scenes/main.oscene"));
}

}  // namespace

bool isManifest(const fs::path& path) { return lowercase(path.extension().string()) == ".orkproj"; }

bool hasManifest(const fs::path& folder) {
  std::error_code problem;
  for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    if (isManifest(entry->path())) return true;
  }
  return false;
}

Manifest readManifest(const Content& content, const std::string& path) {
  const auto document = readXml(content, path, limits::scriptBytes);
  const auto refuse = [&](const XMLElement& at, const std::string& problem, const std::string& hint) {
    return InputError(fmt::format("{}:{}: {}", path, at.GetLineNum(), problem), hint);
  };

  const XMLElement& root = *document->RootElement();
  if (std::string_view(root.Name()) != "OrkigeProject") {
    throw refuse(root, fmt::format("the root element is <{}>", root.Name()),
                 "a manifest starts with <OrkigeProject version=\"1\">");
  }
  const char* version = root.Attribute("version");
  if (version == nullptr || parseInteger(version) != 1) {
    throw refuse(root,
                 version != nullptr ? fmt::format("manifest version \"{}\" is not supported", version)
                                    : "the manifest states no version",
                 "this release reads <OrkigeProject version=\"1\">");
  }

  Manifest manifest{.file = path, .name = textOf(root.FirstChildElement("Name"))};
  if (manifest.name.empty()) throw refuse(root, "the project has no name", "add <Name>My Game</Name>");
  if (const XMLElement* scene = root.FirstChildElement("MainScene")) {
    manifest.mainScene = textOf(scene);
    manifest.mainSceneLine = scene->GetLineNum();
  }
  const XMLElement* settings = root.FirstChildElement("Settings");
  for (const XMLElement* setting = settings != nullptr ? settings->FirstChildElement("Setting") : nullptr;
       setting != nullptr; setting = setting->NextSiblingElement("Setting")) {
    const char* key = setting->Attribute("key");
    const char* value = setting->Attribute("value");
    if (key == nullptr || *key == 0) {
      throw refuse(*setting, "a <Setting> has no key", R"(write <Setting key="name" value="text"/>)");
    }
    manifest.settings[key] = value != nullptr ? value : "";
  }
  return manifest;
}

Project openProject(const fs::path& path) {
  std::error_code problem;
  const bool isFolder = fs::is_directory(path, problem);
  if (problem) {
    throw InputError(fmt::format("cannot open the project '{}': {}", path.string(), problem.message()),
                     "--project takes the game's folder or its .orkproj file");
  }
  if (!isFolder && !isManifest(path)) {
    throw InputError(fmt::format("'{}' is neither a folder nor a .orkproj file", path.string()),
                     "name the game's folder; to run one test file, add --test-filter with its name");
  }

  const fs::path folder = fs::canonical(isFolder ? path : fs::absolute(path).parent_path());
  const std::string manifest = isFolder ? findManifest(folder) : path.filename().string();
  Project project = openProject(std::make_shared<FolderContent>(folder), manifest, folder.filename());
  project.location = manifest.empty() ? folder : folder / manifest;
  return project;
}

Project openProject(std::shared_ptr<const Content> content, const std::string& manifestFile,
                    const std::string& folderName) {
  Project project{.content = std::move(content)};
  if (manifestFile.empty()) {
    project.manifest.name = folderName;
  } else {
    project.manifest = readManifest(*project.content, manifestFile);
    requireMainScene(project);
  }
  return project;
}

}  // namespace testd
