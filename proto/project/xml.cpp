#include "proto/project/xml.h"

#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>

#include "proto/base/error.h"
#include "proto/project/content.h"

namespace testd {
namespace {

const char* describe(tinyxml2::XMLError error) {
  switch (error) {
    case tinyxml2::XML_ERROR_EMPTY_DOCUMENT:
      return "the file is empty";
    case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT:
      return "the element that opens here is closed by another name, or never";
    case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
      return "an attribute is broken, repeated or cut short";
    case tinyxml2::XML_ERROR_PARSING_TEXT:
      return "there is text outside any element, or the file is cut short";
    case tinyxml2::XML_ERROR_PARSING_COMMENT:
      return "a comment is never closed";
    case tinyxml2::XML_ERROR_PARSING_DECLARATION:
      return "an <?xml ...?> declaration is broken, or is not at the start of the file";
    case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED:
      return "elements are nested too deeply";
    default:
      return "an element is broken or never closed: the file may be cut short";
  }
}

}  // namespace

std::unique_ptr<tinyxml2::XMLDocument> readXml(const Content& content, const std::string& path,
                                               size_t limit) {
  const FileRead file = content.readText(path, limit);
  if (!file) throw InputError(fmt::format("'{}' {}", path, file.problem));

  const auto broken = [&](int line, const char* cause) {
    return InputError(fmt::format("{}:{}: not valid XML: {}", path, std::max(line, 1), cause),
                      "mend it there, or restore the file from version control");
  };
  auto document = std::make_unique<tinyxml2::XMLDocument>();
  if (document->Parse(file.bytes.data(), file.bytes.size()) != tinyxml2::XML_SUCCESS) {
    throw broken(document->ErrorLineNum(), describe(document->ErrorID()));
  }
  if (document->RootElement() == nullptr) throw broken(1, "the file has no element");
  return document;
}

}  // namespace testd
