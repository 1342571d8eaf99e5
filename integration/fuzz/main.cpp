#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "integration/fuzz/targets.h"

namespace testd::fuzz {
namespace {

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

constexpr Target targets[] = {
    {"scene", scene}, {"prefab", prefab}, {"config", config}, {"input", inputTarget}, {"layout", layout},
    {"atlas", atlas}, {"locale", locale}, {"media", media},   {"artifact", artifact}, {"snapshot", snapshot}};

const Target* chosen = nullptr;

}  // namespace

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace testd::fuzz

// libFuzzer leaves alone any flag that starts with two dashes.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  using namespace testd::fuzz;
  constexpr std::string_view flag = "--target=";
  const std::string_view first = *count > 1 ? (*words)[1] : "";
  for (const Target& target : targets) {
    if (first.starts_with(flag) && first.substr(flag.size()) == target.name) chosen = &target;
  }
  if (chosen != nullptr) return 0;
  std::fputs("usage: orkige_fuzz --target=NAME [LIBFUZZER FLAG]... [FILE or FOLDER]...\ntargets:", stderr);
  for (const Target& target : targets) std::fprintf(stderr, " %s", std::string(target.name).c_str());
  std::fputs("\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  testd::fuzz::chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
