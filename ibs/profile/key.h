#ifndef PMUKIT_IBS_PROFILE_KEY_H_
#define PMUKIT_IBS_PROFILE_KEY_H_

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace pmukit::ibs {

// What samples are grouped by. Each has a row in key_table.cc.
enum class Key : uint8_t {
  kSymbol,
  kLine,
  kAddress,
  kBinary,
  kProcess,
  kThread,
  kCpu,
  kNode,
  kCcx,
  kPage,
  // What was accessed. Types, variables and arrays need OpenFileSymbols.
  kType,
  kMember,
  kVariable,
  kMapping,
  kArray,       // It also splits the groups of kMember and kVariable.
  kAllocation,  // It also needs the heap log beside the capture.
};

std::string_view NameOf(Key key);

// One key, or several, as in {Key::kSymbol, Key::kThread}.
class KeySet {
 public:
  constexpr KeySet() = default;
  constexpr KeySet(Key key) { Add(key); }  // NOLINT(*-explicit-*)
  constexpr KeySet(std::initializer_list<Key> keys) {
    for (const Key key : keys) Add(key);
  }

  constexpr void Add(Key key) { bits_ |= 1U << static_cast<int>(key); }
  constexpr bool Has(Key key) const { return Meets(key); }
  constexpr bool Meets(KeySet other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  friend bool operator==(KeySet, KeySet) = default;

 private:
  uint32_t bits_ = 0;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_KEY_H_
