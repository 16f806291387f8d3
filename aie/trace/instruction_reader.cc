#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/readers.h"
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

std::optional<Device> DeviceOf(int generation) {
  constexpr std::pair<int, Device> kGenerations[] = {
      {1, Device::kAie1},   {2, Device::kAie2},  {3, Device::kAie2}, {4, Device::kAie2p},
      {5, Device::kAie2ps}, {8, Device::kAie2p}, {9, Device::kAie2p}};
  const auto found = std::ranges::find(kGenerations, generation, &std::pair<int, Device>::first);
  return found == std::end(kGenerations) ? std::nullopt : std::optional(found->second);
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

void Run(const Layout& layout, std::span<const uint32_t> op, size_t offset,
         Configuration& configuration) {
  if (layout.address == 0) return;
  const Location place = LocationOf(configuration.array().device, op[layout.address]);
  if (layout.value == 0) return configuration.WriteBlock(place, op.subspan(layout.words), offset);
  configuration.Write(
      {place, op[layout.value], layout.mask == 0 ? UINT32_MAX : op[layout.mask], offset});
}

}  // namespace

absl::StatusOr<Configuration> ReadInstructions(const Buffer& buffer,
                                               const std::optional<Array>& array) {
  const auto error = [&](size_t word, const auto&... cause) {
    return absl::InvalidArgumentError(
        absl::StrCat(WordReader(buffer).Places({{4 * word}}).front(), ": ", cause...));
  };
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<uint32_t> words, WordsOf(buffer));
  const std::pair<int, int> version =
      words.empty() ? std::pair(0, 0)
                    : std::pair<int, int>(ByteOf(words[0], 0), ByteOf(words[0], 1));
  if (words.size() < kHeaderWords || (version != std::pair(0, 1) && version != std::pair(1, 0))) {
    return error(
        0, "this is no design: neither MLIR, nor XDP's JSON, nor insts.bin of version 0.1 or 1.0");
  }
  // A packet's header can pass for version 1.0, but a Start frame follows it in place of padding.
  if (ByteOf(words[1], 3) >= 0xf0) return error(0, "this is no design; it looks like a trace");
  const std::optional<Device> device = DeviceOf(ByteOf(words[0], 2));
  if (!device && !array) {
    return error(0, "device generation ", ByteOf(words[0], 2), " is not known; --device gives one");
  }
  Configuration configuration(
      array ? *array
            : Array{.device = *device,
                    .columns = ByteOf(words[1], 0),
                    .rows = ByteOf(words[0], 3),
                    .first_core_row = device == Device::kAie1 ? 1 : ByteOf(words[1], 1) + 1});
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
    Run(*layout, std::span(words).subspan(at, bytes / 4), 4 * at, configuration);
    at += bytes / 4;
  }
  if (count != words[2]) {
    configuration.findings.push_back(
        {Finding::Severity::kWarning, 8,
         absl::StrCat("the header counts ", words[2], " ops, but there are ", count)});
  }
  return configuration;
}

}  // namespace pmukit::aie::trace::internal
