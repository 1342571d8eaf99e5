#pragma once

#include <string>
#include <string_view>

#include "proto/base/string_map.h"

namespace testd::engine {

/// The content of an .ocatalog file, as far as the simulated store needs it.
struct Catalog {
  struct Product {
    std::string kind = "consumable";
    bool removesAds = false;
  };

  /// Throws InputError with `path`, the line and the cause.
  static Catalog parse(std::string_view text, const std::string& path);

  NameMap<Product> products;
  /// The products that the simulated store sells, by their ids there.
  StringMap byStoreId;
};

}  // namespace testd::engine
