#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/designs/readers.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::aie::trace::internal {
namespace {

constexpr size_t kHeaderWords = 4;
constexpr uint8_t kFirstCustomOp = 128;

// Where an op has its parts, in words from its first. 0 is nowhere.
struct Layout {
  uint8_t opcode;
  size_t words;     // The least that it has.
  size_t size = 0;  // Its whole size in bytes, if it states that.
  size_t address = 0;
  size_t value = 0;  // Without one, the words after the least are a block of values.
  size_t mask = 0;
};

constexpr Layout kVersion01[] = {
    {.opcode = 0, .words = 6, .size = 5, .address = 2, .value = 4},
    {.opcode = 1, .words = 4, .size = 3, .address = 2},
    {.opcode = 3, .words = 7, .size = 6, .address = 2, .value = 4, .mask = 5},
    {.opcode = 4, .words = 7, .size = 6},
    {.opcode = 7, .words = 7, .size = 6},
};
constexpr Layout kVersion10[] = {
    {.opcode = 0, .words = 3, .address = 1, .value = 2},
    {.opcode = 1, .words = 3, .size = 2, .address = 1},
    {.opcode = 3, .words = 4, .address = 1, .value = 2, .mask = 3},
    {.opcode = 4, .words = 4},
    {.opcode = 7, .words = 4},
};
// Ops of both versions that write no register.
constexpr Layout kOthers[] = {
    {.opcode = 5, .words = 1},
    {.opcode = 6, .words = 1},
    {.opcode = 8, .words = 4},
    {.opcode = 9, .words = 2},
    {.opcode = 10, .words = 4},
    {.opcode = 11, .words = 2},
    {.opcode = 12, .words = 3},
    {.opcode = 13, .words = 1},
    {.opcode = kFirstCustomOp, .words = 2, .size = 1},
};

const Layout* LayoutOf(std::span<const Layout> version, uint8_t opcode) {
  for (const std::span<const Layout> layouts : {version, std::span<const Layout>(kOthers)}) {
    const auto found =
        std::ranges::find(layouts, std::min(opcode, kFirstCustomOp), &Layout::opcode);
    if (found != layouts.end()) return &*found;
  }
  return nullptr;
}

uint8_t ByteOf(uint32_t word, int index) { return static_cast<uint8_t>(word >> (8 * index)); }

absl::StatusOr<std::vector<uint32_t>> WordsOf(const Buffer& buffer) {
  WordReader reader(buffer);
  std::vector<uint32_t> words;
  size_t size = 0;
  while (size == words.size()) {
    words.resize(size + (1 << 12));
    size += reader.Read(std::span(words).subspan(size));
  }
  PMUKIT_RETURN_IF_ERROR(reader.status());
  words.resize(size);
  return words;
}

// The compiler loads a design, sets up its units, and patches the address of its trace buffer. It
// raises the start and the stop only where they are broadcasts. A dispatch of several designs does
// so for each in turn, but need not load one that runs again.
class Runner {
 public:
  explicit Runner(const Array& array) : whole(array), parts_(1, Part{Configuration(array)}) {}

  void Run(const Layout& layout, std::span<const uint32_t> op, size_t offset) {
    if (ByteOf(op[0], 0) == kAddressPatch && op.size() > kPatchOffsetWord)
      Patch(op[kPatchArgumentWord], op[kPatchOffsetWord]);
    if (layout.opcode == kLoadPdi && parts_.back().patched_units > 0) StartPart();
    if (layout.address == 0) return;
    const Location place = LocationOf(whole.array().device, op[layout.address]);
    const std::span<const uint32_t> values =
        layout.value == 0 ? op.subspan(layout.words) : op.subspan(layout.value, 1);
    if (!values.empty() && values.front() != 0) Follow(place);
    for (Configuration* const configuration : {&whole, &parts_.back().configuration}) {
      if (layout.value == 0) {
        configuration->WriteBlock(place, values, offset);
      } else {
        configuration->Write(
            {place, values.front(), layout.mask == 0 ? UINT32_MAX : op[layout.mask], offset});
      }
    }
  }

  std::vector<Configuration> Finish() {
    std::erase_if(parts_, [](const Part& part) { return part.configuration.units().empty(); });
    std::set<uint32_t> arguments;
    for (const Part& part : parts_) {
      if (part.patched_units == 0) return {std::move(whole)};
      arguments.insert(part.argument);
    }
    const bool share_a_buffer =
        arguments.size() == 1 &&
        std::ranges::adjacent_find(parts_, std::greater_equal(), &Part::start) == parts_.end();
    // Designs with a buffer each have no slices, and the user says whose buffer it is.
    if (parts_.size() < 2 || (!share_a_buffer && arguments.size() < parts_.size()))
      return {std::move(whole)};
    std::vector<Configuration> all;
    if (share_a_buffer) all.emplace_back(whole.array());
    for (size_t i = 0; i < parts_.size(); ++i) {
      const std::string name = absl::StrCat("design", i + 1);
      all.push_back(std::move(parts_[i].configuration));
      all.back().sequence_name = name;
      if (!share_a_buffer) continue;
      // Offsets count from the first, since the compiler adds 2^31 to those of later arguments.
      all.front().slices.push_back(
          {"", name, parts_[i].start - parts_[0].start,
           i + 1 < parts_.size() ? parts_[i + 1].start - parts_[0].start : Slice::kToEnd});
    }
    return all;
  }

  Configuration whole;

 private:
  static constexpr uint8_t kLoadPdi = 8;
  static constexpr uint8_t kAddressPatch = 129;
  static constexpr size_t kPatchArgumentWord = 8;
  static constexpr size_t kPatchOffsetWord = 10;
  static constexpr size_t kMostParts = 4096;

  struct Part {
    Configuration configuration;
    int events_raised = 0;
    size_t patched_units = 0;  // Those that were set up when its trace buffer was patched in.
    uint32_t argument = 0;     // The host's buffer that takes its trace.
    uint64_t start = 0;        // Of its trace, in that buffer.
  };

  // The first patch after the last unit's set-up is of the trace buffer. Later ones are of a second
  // channel, or of data.
  void Patch(uint32_t argument, uint64_t offset) {
    Part& part = parts_.back();
    const size_t units = part.configuration.units().size();
    if (units == part.patched_units || part.events_raised > 0) return;
    part.patched_units = units;
    part.argument = argument;
    part.start = offset;
  }

  void StartPart() {
    if (parts_.size() < kMostParts) parts_.push_back({Configuration(whole.array())});
  }

  void Follow(Location place) {
    const std::optional<Module> module = Configuration::OwnerOf(whole.array(), place);
    if (!module) return;
    const TraceRegisters at(*module);
    if (place.offset == at.event_generate()) {
      ++parts_.back().events_raised;
    } else if (parts_.back().events_raised >= 2 &&
               (place.offset < at.broadcast(0) || place.offset >= at.broadcast(kBroadcastLines))) {
      StartPart();
    }
  }

  std::vector<Part> parts_;
};

// Empty if its generation is not known.
std::optional<Array> ArrayOfHeader(std::span<const uint32_t> words) {
  std::optional<Array> array = aie::internal::ArrayOfGeneration(ByteOf(words[0], 2));
  if (!array) return std::nullopt;
  array->columns = ByteOf(words[1], 0);
  array->rows = ByteOf(words[0], 3);
  if (array->device != Device::kAie1) array->first_core_row = ByteOf(words[1], 1) + 1;
  return array;
}

}  // namespace

absl::StatusOr<std::vector<Configuration>> ReadInstructions(const Buffer& buffer,
                                                            const GivenDevice& given,
                                                            uint64_t start) {
  const auto error = [&](size_t word, const auto&... cause) {
    return absl::InvalidArgumentError(
        absl::StrCat(WordReader(buffer).Places({{4 * word}}).front(), ": ", cause...));
  };
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, WordsOf(buffer));
  const std::pair<int, int> version =
      words.empty() ? std::pair(0, 0)
                    : std::pair<int, int>(ByteOf(words[0], 0), ByteOf(words[0], 1));
  if (words.size() < kHeaderWords || (version != std::pair(0, 1) && version != std::pair(1, 0))) {
    return error(0,
                 "this is no design: neither MLIR, nor XDP's JSON, nor an instruction stream of "
                 "version 0.1 or 1.0");
  }
  // A packet's header can pass for version 1.0, but a Start frame follows it in place of padding.
  if (ByteOf(words[1], 3) >= 0xf0) return error(0, "this is no design; it looks like a trace");
  const std::optional<Array> array = given.InPlaceOf(ArrayOfHeader(words));
  if (!array) {
    return error(0, "device generation ", ByteOf(words[0], 2), " is not known; --device gives one");
  }
  if (const absl::Status status = CheckArray(*array); !status.ok())
    return error(0, status.message());
  Runner runner(*array);
  const size_t end = words[3] / 4;
  if (end > words.size()) {
    return error(words.size(), "the file is cut off; its header gives ", words[3], " bytes");
  }
  if (end < kHeaderWords) return error(3, "the header's size of ", words[3], " bytes is too small");
  size_t count = 0;
  for (size_t at = kHeaderWords; at < end; ++count) {
    const uint8_t opcode = ByteOf(words[at], 0);
    const Layout* const layout = LayoutOf(version.first == 0 ? kVersion01 : kVersion10, opcode);
    if (layout == nullptr) return error(at, "unknown opcode ", opcode);
    if (layout->words > end - at) return error(at, "this op is cut off");
    const size_t bytes = layout->size == 0 ? 4 * layout->words : words[at + layout->size];
    if (bytes % 4 != 0 || bytes / 4 < layout->words || bytes / 4 > end - at) {
      return error(at, "this op cannot have the ", bytes, " bytes that it claims");
    }
    runner.Run(*layout, std::span(words).subspan(at, bytes / 4), start + (4 * at));
    at += bytes / 4;
  }
  std::vector<Configuration> all = runner.Finish();
  if (count != words[2]) {
    all.front().findings.push_back(
        {Finding::Severity::kWarning, start + 8,
         absl::StrCat("the header counts ", words[2], " ops, but there are ", count)});
  }
  return all;
}

}  // namespace pmukit::aie::trace::internal
