#include "pmukit/ibs/symbols/demangle.h"

#include <csetjmp>

#include "absl/strings/strip.h"

// GCC's __cxa_demangle, but giving its text in pieces. It returns 0 for a valid name.
extern "C" int __gcclibcxx_demangle_callback(const char* symbol,
                                             void (*take)(const char*, size_t, void*),
                                             void* context);

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kLongestMangled = 4096;
// A name refers back to its own parts, so a few hundred bytes can stand for terabytes.
constexpr size_t kLongestDemangled = 64 << 10;

enum class Outcome { kDone, kInvalid, kTooLong };

Outcome DemangleWhole(const std::string& symbol, std::string& text) {
  struct Sink {
    std::string& text;
    std::jmp_buf stop;
  } sink = {text, {}};
  const auto take = [](const char* piece, size_t size, void* context) {
    Sink& into = *static_cast<Sink*>(context);
    // The demangler is C that keeps everything on its stack, so nothing is left to free.
    if (into.text.append(piece, size).size() > kLongestDemangled) std::longjmp(into.stop, 1);
  };
  if (setjmp(sink.stop) != 0) return Outcome::kTooLong;
  return __gcclibcxx_demangle_callback(symbol.c_str(), take, &sink) == 0 ? Outcome::kDone
                                                                         : Outcome::kInvalid;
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
    std::string text;
    const Outcome outcome = DemangleWhole(std::string(symbol.substr(0, size)), text);
    if (outcome == Outcome::kTooLong) break;
    if (outcome == Outcome::kInvalid) continue;
    std::string_view name = text;
    for (const std::string_view qualifier : {" &&", " &", " volatile", " const"}) {
      absl::ConsumeSuffix(&name, qualifier);
    }
    return std::string(name);
  }
  return std::string(symbol);
}

}  // namespace pmukit::ibs::internal
