#pragma once

#include <string>

namespace testd::engine {

/// Returns the API table as Markdown, which is the text of docs/api.md.
std::string apiReference();

/// Returns the same names with their types, as definitions for lua-language-server.
std::string apiDefinitions();

}  // namespace testd::engine
