#include "player_agent/engine/formats/archive.h"

#include <fmt/core.h>
#include <tinyxml2.h>

#include <climits>

#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/project/xml.h"

namespace testd::engine {
namespace {

constexpr const char* positionalHint =
    "an archive is read by position, so an element may be missing or extra before this one, or a count wrong";

}  // namespace

ArchiveCursor::ArchiveCursor(const std::string& file, const tinyxml2::XMLElement& list)
    : file_(file), list_(list), next_(list.FirstChild()) {}

int ArchiveCursor::line() const { return (last_ != nullptr ? *last_ : list_).GetLineNum(); }

bool ArchiveCursor::atEnd() const {
  return next_ == nullptr || (next_->ToElement() == nullptr && next_->NextSiblingElement() == nullptr);
}

InputError ArchiveCursor::error(const std::string& problem, const std::string& hint) const {
  return InputError(fmt::format("{}:{}: {}", file_, line(), problem), hint);
}

const tinyxml2::XMLElement& ArchiveCursor::advance(const char* what) {
  if (atEnd()) {
    throw error(fmt::format("<{}> ends here, where {} should follow", list_.Name(), what),
                "the file may be cut short, or a count in it too high");
  }
  if (next_->ToElement() == nullptr) {
    throw InputError(fmt::format("{}:{}: {} stands where {} should", file_, next_->GetLineNum(),
                                 next_->ToComment() != nullptr ? "a comment" : "loose text", what),
                     "remove it: Orkige does not skip anything between an archive's elements");
  }
  last_ = next_->ToElement();
  next_ = next_->NextSibling();
  return *last_;
}

std::string_view ArchiveCursor::value(const char* what) {
  const char* text = advance(what).Attribute("value");
  if (text == nullptr)
    throw error(fmt::format("expected {}, but <{}> has no value", what, last_->Name()), positionalHint);
  return text;
}

InputError ArchiveCursor::mismatch(const char* what, const char* form) const {
  return error(fmt::format("expected {} ({}), got \"{}\"", what, form, attribute("value").substr(0, 80)),
               positionalHint);
}

std::string ArchiveCursor::attribute(const char* name) const {
  const char* text = last_ != nullptr ? last_->Attribute(name) : nullptr;
  return text != nullptr ? text : "";
}

std::string ArchiveCursor::text(const char* what) { return std::string(value(what)); }

int ArchiveCursor::integer(const char* what) {
  const auto parsed = parseInteger(value(what));
  if (!parsed || *parsed < INT_MIN || *parsed > INT_MAX) throw mismatch(what, "a whole number");
  return static_cast<int>(*parsed);
}

double ArchiveCursor::number(const char* what) {
  const auto parsed = parseNumber(value(what));
  if (!parsed) throw mismatch(what, "a number");
  return *parsed;
}

bool ArchiveCursor::flag(const char* what) {
  const std::string_view text = trim(value(what));
  if (text != "0" && text != "1") throw mismatch(what, "0 or 1");
  return text == "1";
}

size_t ArchiveCursor::count(const char* what) {
  const auto parsed = parseInteger(value(what));
  if (!parsed || *parsed < 0) throw mismatch(what, "a whole number, 0 or more");
  return static_cast<size_t>(*parsed);
}

ArchiveCursor ArchiveCursor::block(const char* what) {
  if (advance(what).Attribute("value") != nullptr) throw mismatch(what, "an element with a list inside");
  return {file_, *last_};
}

Archive::Archive(const Content& content, std::string path, std::string_view magic, int oldest, int newest)
    : path_(std::move(path)),
      document_(readXml(content, path_, limits::sceneBytes)),
      cursor_(path_, *document_->RootElement()) {
  if (std::string_view(document_->RootElement()->Name()) != "XMLArchive") {
    throw cursor_.error(
        fmt::format("the root element is <{}>, not <XMLArchive>", document_->RootElement()->Name()),
        "this is not one of Orkige's archives");
  }
  if (const std::string found = cursor_.text("the kind of file"); found != magic) {
    throw cursor_.error(fmt::format("the file calls itself \"{}\", not \"{}\"", found.substr(0, 80), magic),
                        "the path may name another kind of file");
  }
  if (const int version = cursor_.integer("the version"); version < oldest || version > newest) {
    throw cursor_.error(
        fmt::format("{} version {} is not supported", magic, version),
        fmt::format("this release reads version {}; save the file with a matching Orkige editor", newest));
  }
}

Archive::~Archive() = default;

}  // namespace testd::engine
