#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace tinyxml2 {
class XMLDocument;
}

namespace testd {

class Content;

/// Parses one of the project's XML files. The result has a root element. Throws InputError with the
/// file, the line and the cause.
std::unique_ptr<tinyxml2::XMLDocument> readXml(const Content& content, const std::string& path, size_t limit);

}  // namespace testd
