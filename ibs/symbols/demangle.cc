#include "pmukit/ibs/symbols/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "absl/strings/strip.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kLongestMangled = 4096;

std::string Whole(std::string_view symbol) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : "";
}

}  // namespace

// The types follow the name, so the name alone is the shortest start that demangles, unless
// template arguments or a tag go on.
std::string Demangled(std::string_view symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestMangled) return std::string(symbol);
  const bool nested = symbol.starts_with("_ZN");
  for (size_t size = 4; size <= symbol.size(); ++size) {
    if ((nested && symbol[size - 1] != 'E') || symbol.substr(size).starts_with('I') ||
        symbol.substr(size).starts_with('B')) {
      continue;
    }
    const std::string text = Whole(symbol.substr(0, size));
    std::string_view name = text;
    for (const std::string_view qualifier : {" &&", " &", " volatile", " const"}) {
      absl::ConsumeSuffix(&name, qualifier);
    }
    if (!name.empty()) return std::string(name);
  }
  return std::string(symbol);
}

}  // namespace pmukit::ibs::internal
