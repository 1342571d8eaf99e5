#pragma once

#include <string>

namespace testd::engine {

/// The API table as Markdown: the text of docs/api.md.
std::string apiReference();

}  // namespace testd::engine
