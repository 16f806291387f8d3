#ifndef PMUKIT_AIE_CT_SCRIPT_H_
#define PMUKIT_AIE_CT_SCRIPT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/setup.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/finding.h"

namespace pmukit::aie::ct {

struct Action {
  enum class Kind : uint8_t { kRead, kWrite, kTimestamp32, kOther };

  Kind kind = Kind::kOther;
  size_t line = 0;
  std::string_view variable = {};
  uint32_t address = 0;
  uint32_t mask = UINT32_MAX;
  std::optional<uint32_t> value = {};  // Empty if only a run shows it, as with HIGH(&buffer).
  std::optional<uint8_t> item = {};    // Of a read_mem: its place in the list `variable`.
};

struct Range {
  uint32_t first;
  uint32_t last;
};

struct Probe {
  enum class Kind : uint8_t { kBegin, kEnd, kLines, kAnnotations, kTracepoints, kProfile };

  Kind kind = Kind::kBegin;
  size_t line = 0;
  std::string_view file = {};
  std::vector<Range> controllers = {};
  std::vector<Range> places = {};  // Lines, annotations or tracepoint ids.
  // A write_mem is one write for each word, and a read_mem of up to 256 words one read for each.
  std::vector<Action> actions = {};
  uint64_t words = 0;  // That the actions take in the trace buffer, at each place.
};

// One entry of the counter metadata.
struct Label {
  size_t line = 0;
  CounterId counter = {};
  std::string event = {};
  std::optional<Metric> metric = {};  // Empty if the event's name is not known.
};

// By the id of the control code file. Entry i describes the i-th read of that file's probe.
using Metadata = std::map<uint64_t, std::vector<Label>>;

namespace internal {

struct ScriptSource {
  pmukit::internal::TextFile file;
  std::vector<Finding> findings = {};  // What the compiler would accept, though it is hardly meant.
};

}  // namespace internal

// A CT script for AMD's dtrace compiler. Its views live as long as it does.
struct Script {
  std::string name;
  std::vector<Probe> probes;
  Metadata metadata;
  std::optional<Array> array = {};  // What the script is for, if pmukit wrote it.
  std::shared_ptr<const internal::ScriptSource> source;
};

// Fails, with the line, on what the compiler would refuse.
absl::StatusOr<Script> ParseScript(Input input);

}  // namespace pmukit::aie::ct

#endif  // PMUKIT_AIE_CT_SCRIPT_H_
