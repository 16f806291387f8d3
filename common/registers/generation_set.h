#ifndef PMUKIT_COMMON_REGISTERS_GENERATION_SET_H_
#define PMUKIT_COMMON_REGISTERS_GENERATION_SET_H_

#include <cstdint>

namespace pmukit {

// Some of a family's chip generations. A generation is an enumerator of the family, or its number:
// they count from 0, oldest first, and there are at most 32.
class GenerationSet {
 public:
  static constexpr GenerationSet All() { return GenerationSet(~uint32_t{0}); }
  static constexpr GenerationSet None() { return GenerationSet(0); }
  static constexpr GenerationSet Of(auto... generations) {
    return GenerationSet((BitOf(generations) | ...));
  }
  static constexpr GenerationSet Before(auto generation) {
    return GenerationSet(BitOf(generation) - 1);
  }
  static constexpr GenerationSet From(auto generation) { return All() - Before(generation); }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool contains(auto generation) const { return (bits_ & BitOf(generation)) != 0; }

  friend constexpr GenerationSet operator|(GenerationSet a, GenerationSet b) {
    return GenerationSet(a.bits_ | b.bits_);
  }
  friend constexpr GenerationSet operator&(GenerationSet a, GenerationSet b) {
    return GenerationSet(a.bits_ & b.bits_);
  }
  friend constexpr GenerationSet operator-(GenerationSet a, GenerationSet b) {
    return GenerationSet(a.bits_ & ~b.bits_);
  }

 private:
  constexpr explicit GenerationSet(uint32_t bits) : bits_(bits) {}
  static constexpr uint32_t BitOf(auto generation) {
    return uint32_t{1} << static_cast<int>(generation);
  }

  uint32_t bits_;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_GENERATION_SET_H_
