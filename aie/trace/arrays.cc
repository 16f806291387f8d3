#include "pmukit/aie/trace/arrays.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/trace/registers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "re2/re2.h"

namespace pmukit::aie::trace {
namespace {

struct Product {
  std::string_view name;
  Array array;
};

constexpr Array kNpu1 = {.device = Device::kAie2, .columns = 5, .rows = 6, .first_core_row = 2};
constexpr Product kProducts[] = {
    {"npu1", kNpu1},
    {"npu2", {.device = Device::kAie2p, .columns = 8, .rows = 6, .first_core_row = 2}},
    {"xcvc1902", {.device = Device::kAie1, .columns = 50, .rows = 9, .first_core_row = 1}},
    {"xcve2302", {.device = Device::kAie2, .columns = 17, .rows = 4, .first_core_row = 2}},
    {"xcve2802", {.device = Device::kAie2, .columns = 38, .rows = 11, .first_core_row = 3}},
    {"npu", kNpu1},  // Its two earlier names.
    {"ipu", kNpu1},
};

}  // namespace

absl::StatusOr<Array> ParseArray(std::string_view name) {
  constexpr int kMostColumns = 128;
  constexpr size_t kLongestCompared = 100;
  static constexpr LazyRE2 kPartition = {R"((?i)(npu\d)_\dcol)"};
  name = name.substr(0, kLongestCompared);
  if (const absl::StatusOr<Device> device = ParseDevice(name); device.ok()) {
    if (*device == Device::kAie2) {
      return absl::InvalidArgumentError(
          "the arrays of aie2 differ in their rows; name one: npu1, xcve2302 or xcve2802");
    }
    const Array array = Array::Usual(*device, kMostColumns);
    PMUKIT_RETURN_IF_ERROR(internal::CheckArray(array));
    return array;
  }
  RE2::FullMatch(name, *kPartition, &name);
  if (pmukit::internal::SameName(name, "npu3")) {
    return absl::InvalidArgumentError("the trace units of npu3 are not known");
  }
  std::vector<std::string> names;
  for (const Product& product : kProducts) names.emplace_back(product.name);
  PMUKIT_ASSIGN_OR_RETURN(const size_t index, pmukit::internal::FindName("device", name, names));
  return kProducts[index].array;
}

absl::Status internal::CheckArray(const Array& array) {
  if (!kTracedDevices.contains(array.device)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the trace units of ", NameOf(array.device), " are not known"));
  }
  if (array.first_core_row == 1 || (array.first_core_row > 1 && array.device != Device::kAie1))
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the cores of ", NameOf(array.device),
                                                 " cannot begin in row ", array.first_core_row));
}

std::string_view internal::ProductOf(const Array& array) {
  for (const auto& [name, known] : kProducts) {
    if (known.device == array.device && known.first_core_row == array.first_core_row) return name;
  }
  return NameOf(array.device);
}

double internal::UsualClockOf(Device device) {
  return device == Device::kAie2p ? 1800 : device == Device::kAie2ps ? 1250 : 1000;
}

}  // namespace pmukit::aie::trace
