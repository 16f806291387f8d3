#include "pmukit/ibs/symbols/demangle.h"

#include <cxxabi.h>

#include <chrono>
#include <cstdlib>
#include <memory>
#include <optional>

#include "absl/strings/strip.h"
#include "pmukit/ibs/symbols/child_process.h"
#include "re2/re2.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kLongestMangled = 4096;

// A name can refer back to its own parts, so a few hundred bytes can stand for terabytes, and
// __cxa_demangle cannot be stopped. A name that might grow much is therefore left to a child.
constexpr int kMostDoublingsHere = 12;
constexpr ChildLimits kChildLimits = {.bytes = 64 << 10,
                                      .cpu_time = std::chrono::milliseconds(100)};

// How much of its start is safe to demangle here. A reference at most doubles the work, and a pack
// expansion repeats it for each of the pack's items.
size_t TameLength(std::string_view symbol) {
  static constexpr LazyRE2 kRepeater = {"([ST][0-9A-Z]*_|Dp|sp)", RE2::Latin1};
  int doublings = 0;
  for (std::string_view rest = symbol, found; RE2::FindAndConsume(&rest, *kRepeater, &found);) {
    doublings += found.ends_with('_') ? 1 : 8;
    if (doublings > kMostDoublingsHere) return found.data() - symbol.data();
  }
  return symbol.size();
}

std::string Whole(std::string_view symbol) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : "";
}

// The types follow the name, so the name alone is the shortest start that demangles, unless
// template arguments or a tag go on. It tries those up to `longest`.
std::optional<std::string> NameAlone(std::string_view symbol, size_t longest) {
  const bool nested = symbol.starts_with("_ZN");
  for (size_t size = 4; size <= longest; ++size) {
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
  return std::nullopt;
}

}  // namespace

std::string Demangled(std::string_view symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kLongestMangled) return std::string(symbol);
  const size_t tame = TameLength(symbol);
  std::optional<std::string> name = NameAlone(symbol, tame);
  if (!name && tame < symbol.size()) {
    name = TextFromChild(kChildLimits, [&] { return NameAlone(symbol, symbol.size()); });
  }
  return name.value_or(std::string(symbol));
}

}  // namespace pmukit::ibs::internal
