#pragma once

#include <string_view>
#include <vector>

namespace testd {

/// One Lua file of this folder, compiled into the program.
struct VocabularyModule {
  const char* name;
  std::string_view source;
};

std::vector<VocabularyModule> vocabularyModules();

}  // namespace testd
