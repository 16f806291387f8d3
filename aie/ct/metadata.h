#ifndef PMUKIT_AIE_CT_METADATA_H_
#define PMUKIT_AIE_CT_METADATA_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/metric.h"
#include "pmukit/common/io/text_file.h"

// What a script's comments hold: above all the JSON with which AMD's tools tell what each read
// means.
namespace pmukit::aie::ct::internal {

inline constexpr std::string_view kMetadataBegin = "COUNTER_METADATA_BEGIN";
inline constexpr std::string_view kMetadataEnd = "COUNTER_METADATA_END";
// Release 0.1 wrote this event, and gave it the other direction's mask. Later ones write
// "dma_stalls", so that a result by itself tells which it is of.
inline constexpr std::string_view kSwappedEvent = "dma_activity";

// One entry, as an object on one line.
std::string LabelJson(const Counter& counter);

// If `comment`, the last line of `lines`, opens the metadata, reads on to its end.
absl::Status ReadMetadata(std::string_view comment, const pmukit::internal::TextFile& file,
                          pmukit::internal::Lines& lines, Metadata& metadata);

// The comment that records a script's device, and its inverse.
std::string ArrayComment(const Array& array);
std::optional<Array> ArrayIn(std::string_view comment);

// The 3 of "ts_3", the timestamp that starts each sample of control code file 3.
std::optional<uint64_t> IdOfTimestamp(std::string_view variable);

}  // namespace pmukit::aie::ct::internal

#endif  // PMUKIT_AIE_CT_METADATA_H_
