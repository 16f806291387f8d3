#ifndef PMUKIT_IBS_ADVICE_WORDS_H_
#define PMUKIT_IBS_ADVICE_WORDS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/spot.h"

namespace pmukit::ibs::internal {

// The phrases that the patterns share.

enum class Language : uint8_t { kC, kCxx, kRust, kGo };

// By the name of its source file.
Language LanguageOf(const Spot& spot);

// A name or some code, in backquotes.
std::string Code(std::string_view text);

// "`a`, `b` and `c`", cut short if they are many.
std::string Listed(std::span<const std::string> names);

// With two digits, such as "130 MiB".
std::string Size(uint64_t bytes);

// Whether a member's name is the compiler's or the standard library's, such as `_M_i`.
bool IsReserved(std::string_view name);

// Whether the instruction is of a system's library, or of a template that no code of the user's has
// inlined.
bool IsInLibrary(const Spot& spot);

// Whether it is in `memcpy`, `strcmp` or the like, and for no struct that is known.
bool HandlesBytes(const Spot& spot);

// For a loop that copies each struct, and then reads only a part.
Remedy CopyLess(Language language);

// The array or variable that it touches, or "".
std::string ArrayOf(const Spot& spot);

// Such as "`records`", "the `record` objects" or "the data".
std::string DataInWords(const Spot& spot);

// Such as ", over about 130 MiB", for the data that `like` touches, or "" if its addresses are too
// few.
std::string RangeInWords(const Trouble& trouble, const Spot& like);

// Such as "the loop at a.c:12", or "the loop at a.c:12 that calls `f`".
std::string LoopInWords(const Spot& spot, const Course& course);

std::vector<std::string> NamesOf(std::span<const DataType::Member* const> members);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ADVICE_WORDS_H_
