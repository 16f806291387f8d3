#ifndef PMUKIT_IBS_CPU_H_
#define PMUKIT_IBS_CPU_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs {
namespace internal {

struct ModelRange {
  int family;
  int first_model;
  int last_model;
  Generation generation;
};

// The first match wins.
inline constexpr ModelRange kModels[] = {
    {0x10, 0x00, 0xff, kFam10h},
    {0x12, 0x00, 0xff, kFam12h},
    {0x14, 0x00, 0xff, kFam14h},
    {0x15, 0x00, 0x0f, kFam15h},
    {0x15, 0x10, 0x1f, kFam15hModel10h},
    {0x15, 0x20, 0x5f, kFam15hModel30h},
    {0x15, 0x60, 0xff, kFam15hModel60h},
    {0x16, 0x00, 0xff, kFam16h},
    {0x17, 0x00, 0x2f, kZen},
    {0x17, 0x50, 0x5f, kZen},
    {0x17, 0x00, 0xff, kZen2},
    {0x18, 0x00, 0xff, kZen},
    {0x19, 0x00, 0x0f, kZen3},
    {0x19, 0x20, 0x5f, kZen3Ryzen},
    {0x19, 0x00, 0xff, kZen4},
    {0x1a, 0x50, 0x5f, kZen6},
    {0x1a, 0x80, 0xaf, kZen6},
    {0x1a, 0xc0, 0xcf, kZen6},
    {0x1a, 0xd8, 0xef, kZen6},
    {0x1a, 0x00, 0xff, kZen5},
};
inline constexpr int kLastKnownFamily = 0x1a;

// By Generation.
inline constexpr uint32_t kUsualCaps[] = {0x1f,  0xff,  0xff,  0xff,  0xff,  0xff,    0x1ff,  0x7ff,
                                          0x3ff, 0x3ff, 0x3ff, 0x3ff, 0xbff, 0x81bff, 0x9fbff};

// Of the generations that share a caps word, the one without errata.
constexpr Generation GenerationOfCaps(Caps caps) {
  if (caps.Get<"Dis">()) return kZen6;
  if (caps.Get<"OpLdLat">()) return kZen5;
  if (caps.Get<"Zen4">()) return kZen4;
  if (caps.Get<"OpData4">()) return kFam15hModel60h;
  if (caps.Get<"FetchCtlExtd">()) return kZen2;
  if (caps.Get<"OpBrnFuse">()) return kFam15hModel30h;
  return caps.Get<"OpCntExt">() ? kFam12h : kFam10h;
}

}  // namespace internal

constexpr Caps UsualCaps(Generation generation) {
  return Caps(internal::kUsualCaps[static_cast<size_t>(generation)]);
}

// How to read one sample. A rule follows `caps` where a bit announces it, else `generation`.
struct Traits {
  Generation generation;
  Caps caps;
};

// What is known of the CPU that took some samples.
class Cpu {
 public:
  // Nothing is known: each sample's caps word decides, and no errata apply.
  constexpr Cpu() = default;

  // From the family and model of an AMD or Hygon CPU, as /proc/cpuinfo gives them.
  static constexpr Cpu FromId(int family, int model) {
    if (family > internal::kLastKnownFamily) return {Generation::kZen6, false};
    for (const internal::ModelRange& range : internal::kModels) {
      if (family == range.family && model >= range.first_model && model <= range.last_model) {
        return {range.generation, false};
      }
    }
    return {};
  }

  // Overrides what a caps word says of the fields, though not of which registers a sample holds.
  static constexpr Cpu Exactly(Generation generation) { return {generation, true}; }

  constexpr std::optional<Generation> generation() const { return generation_; }

  constexpr Traits TraitsFor(Caps caps) const {
    if (!generation_) return {internal::GenerationOfCaps(caps), caps};
    return {*generation_, overrides_caps_ ? UsualCaps(*generation_) : caps};
  }

 private:
  constexpr Cpu(Generation generation, bool overrides_caps)
      : generation_(generation), overrides_caps_(overrides_caps) {}

  std::optional<Generation> generation_;
  bool overrides_caps_ = false;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_CPU_H_
