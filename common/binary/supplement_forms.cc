#include "pmukit/common/binary/supplement_forms.h"

#include <dwarf.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal {
namespace {

constexpr std::string_view kGnuReference = "\xa0\x3e";  // DW_FORM_GNU_ref_alt, as a LEB128.
static_assert(DW_FORM_GNU_ref_alt == (0x3e << 7 | 0x20));

// It is 0 at the end of the bytes.
uint64_t TakeNumber(std::string_view& bytes) {
  uint64_t number = 0;
  for (unsigned shift = 0; !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    if (shift < 64) number |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  return number;
}

// It returns the old offsets of the forms that it has made one byte longer, in order.
std::vector<size_t> RewriteAbbreviations(std::string_view old, std::string& rewritten) {
  std::vector<size_t> longer;
  size_t copied = 0;
  for (std::string_view rest = old; !rest.empty();) {
    if (TakeNumber(rest) == 0) continue;  // Its code, or the end of a table.
    TakeNumber(rest);                     // Its tag,
    TakeNumber(rest);                     // and whether it has children.
    for (uint64_t name = 1, form = 1; name != 0 || form != 0;) {
      name = TakeNumber(rest);
      const size_t at = old.size() - rest.size();
      form = TakeNumber(rest);
      if (form == DW_FORM_implicit_const) TakeNumber(rest);
      if (form != DW_FORM_ref_sup4) continue;
      rewritten.append(old.substr(copied, at - copied)).append(kGnuReference);
      copied = at + 1;
      longer.push_back(at);
    }
  }
  rewritten.append(old.substr(copied));
  return longer;
}

}  // namespace

std::optional<GnuForms> WithGnuForms(std::string_view abbreviations, std::string_view entries) {
  constexpr size_t kLongestStart = 12;  // Up to the end of the offset of its abbreviations.
  GnuForms forms = {"", std::string(entries)};
  const std::vector<size_t> longer = RewriteAbbreviations(abbreviations, forms.abbreviations);
  for (size_t unit = 0; unit + kLongestStart <= entries.size();) {
    const uint64_t size = 4 + uint64_t{LoadLittle<uint32_t>(&entries[unit])};
    if (size > entries.size() - unit) return std::nullopt;
    const size_t field = unit + (LoadLittle<uint16_t>(&entries[unit + 4]) >= 5 ? 8 : 6);
    auto offset = LoadLittle<uint32_t>(&entries[field]);
    offset += std::ranges::lower_bound(longer, offset) - longer.begin();
    std::memcpy(&forms.entries[field], &offset, sizeof offset);
    unit += size;
  }
  return forms;
}

// It has a version, whether this is the shared file, the name, and the checksum with its length.
std::optional<Supplement> ReadSupplement(std::string_view section) {
  constexpr size_t kName = 3;
  const size_t end = section.find('\0', kName);
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view rest = section.substr(end + 1);
  const uint64_t length = TakeNumber(rest);
  if (length == 0 || length > rest.size()) return std::nullopt;
  return Supplement{section.substr(kName, end - kName), rest.substr(0, length)};
}

}  // namespace pmukit::internal
