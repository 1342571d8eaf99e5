#include <algorithm>

#include "proto/project/content.h"

namespace testd {
namespace {

class AddedFiles final : public Content {
 public:
  AddedFiles(std::shared_ptr<const Content> base, StringMap files)
      : base_(std::move(base)), files_(std::move(files)) {}

  [[nodiscard]] FileRead read(std::string_view path, size_t limit) const override {
    const std::string* text = findIn(files_, path);
    if (text == nullptr) return base_->read(path, limit);
    if (text->size() > limit) return {.outcome = FileRead::Outcome::tooLarge, .problem = "is too large"};
    return {.bytes = *text};
  }

  [[nodiscard]] Listing list(std::string_view folder) const override {
    Listing listing = base_->list(folder);
    for (const auto& [path, text] : files_) {
      const auto place = std::ranges::lower_bound(listing.files, path);
      const bool isInFolder = folder.empty() || path.starts_with(std::string(folder) + '/');
      if (isInFolder && (place == listing.files.end() || *place != path)) listing.files.insert(place, path);
    }
    return listing;
  }

 private:
  std::shared_ptr<const Content> base_;
  StringMap files_;
};

}  // namespace

std::shared_ptr<const Content> withAddedFiles(std::shared_ptr<const Content> base, StringMap files) {
  return files.empty() ? base : std::make_shared<AddedFiles>(std::move(base), std::move(files));
}

}  // namespace testd
