#ifndef PMUKIT_IBS_PERF_LINE_H_
#define PMUKIT_IBS_PERF_LINE_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "pmukit/common/registers/register_value.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::ibs::internal {

// Writes the parts of perf's register lines: "label:\t0123456789abcdef Field 1 Field    23\n". A
// field's label is its declared name, so all fixed text is assembled at compile time.
class PerfLine : public pmukit::internal::TextWriter {
 public:
  using TextWriter::TextWriter;

  template <FieldName... kParts>
  void Fixed() {
    static constexpr auto kText = Joined<kParts...>();
    std::memcpy(position(), kText.data(), kText.size());
    Skip((kParts.view().size() + ...));
  }

  template <FieldName kLabel>
  void Start(uint64_t raw) {
    Fixed<kLabel, ":\t">();
    Hex16(raw);
  }

  void End() { Char('\n'); }

  template <FieldName kLabel>
  void AddressLine(uint64_t address) {
    Start<kLabel>(address);
    End();
  }

  // " Name 0" or " Name 1" for each.
  template <FieldName... kNames>
  void Flags(auto value) {
    char* end = position();
    Fixed<FlagText<kNames>()...>();
    ((end += kNames.view().size() + 3,
      end[-1] = static_cast<char>('0' + value.template Get<kNames>())),
     ...);
  }

  template <FieldName kName, int kWidth, auto... kGeneration>
  void Number(auto value) {
    Fixed<" ", kName, " ">();
    RightAligned<kWidth>(value.template Get<kName, kGeneration...>());
  }

 private:
  // Padded, so that copying it takes only whole vector moves.
  template <FieldName... kParts>
  static consteval auto Joined() {
    constexpr size_t kSize = (kParts.view().size() + ...);
    std::array<char, (kSize + kSlack - 1) / kSlack * kSlack> text = {};
    char* end = text.data();
    ((end = std::ranges::copy(kParts.view(), end).out), ...);
    return text;
  }

  template <FieldName kName>
  static consteval auto FlagText() {
    char text[kName.view().size() + 4] = {};
    std::copy_n(Joined<" ", kName, " 0">().data(), sizeof text - 1, text);
    return FieldName(text);
  }
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PERF_LINE_H_
