#ifndef PMUKIT_IBS_PERFDATA_CURSOR_H_
#define PMUKIT_IBS_PERFDATA_CURSOR_H_

#include <cstdint>
#include <string_view>

#include "pmukit/common/base/endian.h"

namespace pmukit::ibs::perfdata::internal {

// Reads fields one after another. Past the end it gives zeros and empty views, and ok() turns
// false.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  void Fail() { ok_ = false; }
  std::string_view rest() const { return rest_; }

  std::string_view Take(uint64_t size) {
    if (size > rest_.size()) ok_ = false;
    if (!ok_) return {};
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  uint32_t U32() { return Number<uint32_t>(); }
  uint64_t U64() { return Number<uint64_t>(); }

  // `size` bytes of text, padded with NULs.
  std::string_view Text(uint64_t size) {
    const std::string_view padded = Take(size);
    return padded.substr(0, padded.find('\0'));
  }
  std::string_view SizedText() { return Text(U32()); }

 private:
  template <typename T>
  T Number() {
    const std::string_view bytes = Take(sizeof(T));
    return ok_ ? pmukit::internal::LoadLittle<T>(bytes.data()) : 0;
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_CURSOR_H_
