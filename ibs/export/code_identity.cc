#include "pmukit/ibs/export/code_identity.h"

#include <cstddef>

namespace pmukit::ibs::internal {
namespace {

// A perf that does not record an id's size fills it up to 20 bytes with zeros. Linkers write 8, 16
// or 20 bytes.
std::string_view WithoutPadding(std::string_view id) {
  constexpr size_t kPaddedDigits = 40;
  const size_t digits = id.find_last_not_of('0') + 1;
  if (digits == 0) return "";
  if (id.size() != kPaddedDigits) return id;
  return id.substr(0, digits <= 16 ? 16 : digits <= 32 ? 32 : kPaddedDigits);
}

}  // namespace

std::string_view BuildIdOf(const MappedBinary* mapped) {
  if (mapped == nullptr) return "";
  const bool is_module = mapped->binary.kind == Binary::Kind::kModule;
  return WithoutPadding(is_module ? mapped->module_build_id : mapped->binary.build_id);
}

std::optional<uint64_t> CodeOffsetOf(const Place& place) {
  const MappedBinary* const mapped = place.binary;
  if (mapped == nullptr || mapped->is_function) return std::nullopt;
  const Binary::Kind kind = mapped->binary.kind;
  if (kind == Binary::Kind::kFile) return place.offset;
  // The base is 0 if the kernel hid its address.
  const bool has_base = (kind == Binary::Kind::kKernel || kind == Binary::Kind::kModule) &&
                        mapped->base != 0 && mapped->base <= place.offset;
  return has_base ? std::optional(place.offset - mapped->base) : std::nullopt;
}

}  // namespace pmukit::ibs::internal
