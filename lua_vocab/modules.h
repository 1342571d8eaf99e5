#pragma once

#include <string_view>
#include <vector>

namespace testd {

/// One Lua file, compiled into the program.
struct VocabularyModule {
  const char* name;
  std::string_view source;
};

std::vector<VocabularyModule> vocabularyModules();

/// The modules of player_agent/guests/, with names such as "common.session".
std::vector<VocabularyModule> guestModules();

}  // namespace testd
