#ifndef PMUKIT_AIE_RESULTS_ORIGIN_H_
#define PMUKIT_AIE_RESULTS_ORIGIN_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/aie/ct/device_choice.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::results::internal {

struct ProfileFile;

// The device and the clock that some results are of. An option wins. Otherwise the script or the
// first result settles them, and a result that contradicts that is refused.
class Origin {
 public:
  using TextFile = pmukit::internal::TextFile;
  using Warnings = std::vector<std::string>;

  struct Given {
    std::optional<Array> array;
    std::optional<int> first_core_row;
    std::optional<double> clock_mhz;
  };

  // `script` may be null.
  Origin(const Given& given, const ct::Script* script);

  const ct::internal::DeviceChoice& choice() const { return choice_; }
  Device device() const { return choice_.array.device; }
  double clock_mhz() const {
    return clock_mhz_.value_or(aie::internal::RowOf(choice_.array).clock_mhz);
  }
  bool clock_is_assumed() const { return !clock_mhz_; }
  bool device_is_given() const { return choice_.source == ct::internal::DeviceSource::kOption; }

  // These three take what a result says of itself.
  absl::Status AdoptArray(const TextFile& file, const Array& array, Warnings& warnings);
  absl::Status AdoptCounters(const TextFile& file, const ct::Metadata& metadata,
                             Warnings& warnings);
  absl::Status AdoptProfile(const TextFile& file, const ProfileFile& profile, Warnings& warnings);

  // Call it once the first result is read. It warns of whatever had to be assumed, and fails if
  // the rates depend on a choice between devices that fit the script equally.
  absl::Status Settle(Warnings& warnings);

 private:
  absl::Status AdoptClock(const TextFile& file, double clock_mhz);
  bool device_is_open() const { return !is_settled_ && !has_script_ && !device_is_given(); }

  ct::internal::DeviceChoice choice_;
  std::optional<int> first_core_row_;
  std::optional<double> clock_mhz_;  // Given or recorded.
  bool has_given_clock_;
  bool has_script_;
  bool is_settled_ = false;
};

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_ORIGIN_H_
