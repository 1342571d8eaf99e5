#include "player_agent/engine/formats/catalog.h"

#include <fmt/core.h>

#include <utility>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::engine {

Catalog Catalog::parse(std::string_view text, const std::string& path) {
  Catalog catalog;
  std::string current;
  bool isFirst = true;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const auto require = [&](bool holds, const std::string& cause) {
      if (!holds) throw InputError(fmt::format("{}:{}: {}", path, number, cause));
    };
    require(trim(line).find('\r') == std::string_view::npos,
            "the line ends in CR alone; save the file with LF or CRLF line ends");
    const auto parts = words(line.substr(0, line.find('#')), " \t\r");
    if (parts.empty()) continue;
    const std::string key = lowercase(parts[0]);
    require(parts.size() > 1, fmt::format("'{}' needs a value", parts[0]));
    const std::string value(parts[1]);
    if (std::exchange(isFirst, false) && key == "version") {
      require(value == "1", "only version 1 is understood");
    } else if (key == "product") {
      require(catalog.products.emplace(current = value, Product()).second,
              "the product '" + value + "' is there twice");
    } else {
      require(hasWord("kind noads ios android macos windows web simulated", key),
              "'" + key +
                  "' is not kind, noads, or a storefront: ios, android, macos, windows, web or simulated");
      require(!current.empty(), "'" + key + "' comes before any product");
      Product& product = catalog.products[current];
      if (key == "kind") product.kind = lowercase(value);
      if (key == "noads") product.removesAds = parseBool(value).value_or(false);
      if (key == "simulated") catalog.byStoreId[value] = current;
      require(hasWord("consumable non_consumable subscription", product.kind),
              "a kind is consumable, non_consumable or subscription");
      require(key != "noads" || parseBool(value), "noads takes true or false");
    }
  }
  return catalog;
}

}  // namespace testd::engine
