#include "pmukit/aie/trace/designs/mlir_slices.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::Quoted;
using pmukit::internal::TextFile;
using Sequence = MlirDevice::Sequence;

constexpr size_t kMostSlices = 4096;
constexpr size_t kMostInAll = 1 << 16;
constexpr int kMostDepth = 64;

// Far beyond any buffer, and no multiple of 4.
constexpr uint64_t kBadBytes = (uint64_t{1} << 48) + 1;

uint64_t BytesOf(const Token& token) {
  const std::optional<int64_t> number = token.Number();
  return number >= 0 ? std::min<uint64_t>(*number, kBadBytes) : kBadBytes;
}

class Layout {
 public:
  Layout(const TextFile& file, std::span<MlirDevice> devices) : file_(file) {
    for (MlirDevice& device : devices) {
      for (Sequence& sequence : std::span(device.sequences).subspan(1)) {
        all_.try_emplace(KeyOf(device.name, sequence.name), Entry{&device, &sequence});
      }
    }
  }

  absl::Status Make() {
    for (auto& [key, entry] : all_) PMUKIT_RETURN_IF_ERROR(Make(entry, 0));
    // The compiler doubles a buffer that two channels fill, so the last one takes the rest.
    for (Sequence* sequence : computed_) sequence->slices.back().end = Slice::kToEnd;
    return absl::OkStatus();
  }

 private:
  using Key = std::pair<std::string_view, std::string_view>;
  struct Entry {
    const MlirDevice* device;
    Sequence* sequence;
    bool is_done = false;
  };

  // With the names that the compiler gives to those that have none.
  static Key KeyOf(std::string_view device, std::string_view sequence) {
    return {device.empty() ? "main" : device, sequence.empty() ? "sequence" : sequence};
  }

  absl::StatusOr<Entry*> Find(std::string_view device, std::string_view sequence, size_t line) {
    const auto found = all_.find(KeyOf(device, sequence));
    if (found != all_.end()) return &found->second;
    return file_.Error(
        line, absl::StrCat("the file lacks the sequence ", Quoted(sequence), " of the device ",
                           Quoted(device), ", so its slice of the trace has no design"));
  }

  absl::Status Make(Entry& entry, int depth) {
    Sequence& sequence = *entry.sequence;
    if (entry.is_done) return absl::OkStatus();
    if (depth > kMostDepth)
      return file_.Error(sequence.line, "this sequence runs itself, or others over 64 deep");
    PMUKIT_RETURN_IF_ERROR(sequence.slices.empty() ? Compute(entry, depth) : CheckStated(sequence));
    entry.is_done = true;
    count_ += sequence.slices.size();
    if (sequence.slices.size() <= kMostSlices && count_ <= kMostInAll) return absl::OkStatus();
    return file_.Error(sequence.line, "more than the limit of 4096 slices of a trace");
  }

  absl::Status CheckStated(Sequence& sequence) {
    std::ranges::stable_sort(sequence.slices, {}, &SliceOwner::start);
    uint64_t end = 0;
    for (SliceOwner& slice : sequence.slices) {
      if (slice.start < std::exchange(end, slice.end) || slice.start % 4 != 0 ||
          slice.end % 4 != 0 || slice.end <= slice.start) {
        return file_.Error(sequence.line,
                           "these trace_slices overlap, or one is not of whole words");
      }
      PMUKIT_ASSIGN_OR_RETURN(Entry* const owner,
                              Find(slice.device_name, slice.sequence_name, sequence.line));
      slice.device_name = owner->device->name;
      slice.sequence_name = owner->sequence->name;
      owner->sequence->is_called |= owner->sequence != &sequence;
    }
    return absl::OkStatus();
  }

  // Its own buffer, if it traces.
  absl::Status AddOwn(const Entry& entry, std::vector<SliceOwner>& slices) const {
    const Sequence& sequence = *entry.sequence;
    const auto sets_events = [](const auto& step) {
      const auto* const write = std::get_if<RegisterWrite>(&step);
      return std::holds_alternative<MlirDevice::StartConfig>(step) ||
             (write != nullptr && write->value != 0);
    };
    if (!sequence.buffer_bytes && std::ranges::none_of(sequence.steps, sets_events))
      return absl::OkStatus();
    const uint64_t start = slices.empty() ? 0 : slices.back().end;
    // Without a size it takes the rest, so that no other may follow.
    if (start == Slice::kToEnd || sequence.buffer_bytes.value_or(4) % 4 != 0) {
      return file_.Error(
          sequence.line,
          "several sequences of one dispatch trace, but the file does not say how they "
          "share the buffer; give the build's input_with_addresses.mlir");
    }
    slices.push_back({std::string(entry.device->name), std::string(sequence.name), start,
                      sequence.buffer_bytes ? start + *sequence.buffer_bytes : Slice::kToEnd,
                      !sequence.has_all_channels});
    return absl::OkStatus();
  }

  absl::Status Compute(Entry& entry, int depth) {
    Sequence& sequence = *entry.sequence;
    if (sequence.calls.empty()) return absl::OkStatus();
    std::vector<SliceOwner> slices;
    PMUKIT_RETURN_IF_ERROR(AddOwn(entry, slices));
    const size_t own = slices.size();
    for (const MlirDevice::Call& call : sequence.calls) {
      if (slices.size() > kMostSlices) break;
      const std::string_view device = call.device.empty() ? entry.device->name : call.device;
      PMUKIT_ASSIGN_OR_RETURN(Entry* const callee, Find(device, call.sequence, call.line));
      PMUKIT_RETURN_IF_ERROR(Make(*callee, depth + 1));
      callee->sequence->is_called = true;
      if (callee->sequence->slices.empty()) PMUKIT_RETURN_IF_ERROR(AddOwn(*callee, slices));
      for (const SliceOwner& slice : callee->sequence->slices) {
        PMUKIT_ASSIGN_OR_RETURN(const Entry* const owner,
                                Find(slice.device_name, slice.sequence_name, call.line));
        PMUKIT_RETURN_IF_ERROR(AddOwn(*owner, slices));
      }
    }
    if (slices.size() == own) return absl::OkStatus();
    sequence.slices = std::move(slices);
    computed_.push_back(&sequence);
    return absl::OkStatus();
  }

  const TextFile& file_;
  std::map<Key, Entry> all_;
  std::vector<Sequence*> computed_;
  size_t count_ = 0;
};

}  // namespace

// A slice is #aie.trace_slice<device = "a", sequence = "b", offset = 0, size = 8>, or a dictionary
// with those keys.
void ReadSliceAttributes(Tokens tokens, Sequence& sequence) {
  std::string_view attribute;
  SliceOwner slice;
  std::optional<uint64_t> size;
  for (int depth = tokens.Take('{') ? 1 : 0;
       depth > 0 && tokens.Peek().kind != Token::Kind::kEnd;) {
    const Token token = tokens.Next();
    if (token.Is('{') || token.Is('<')) ++depth;
    if (token.Is('}') || token.Is('>')) {
      if (--depth != 1) continue;
      if (attribute.ends_with("trace_buffer")) {
        sequence.buffer_bytes = size;
        sequence.has_all_channels = true;
      }
      slice.end = slice.start + size.value_or(0);
      if (attribute.ends_with("trace_slices") && sequence.slices.size() <= kMostSlices)
        sequence.slices.push_back(slice);
      slice = {};
      size.reset();
    }
    if (token.kind == Token::Kind::kSign || !tokens.Take('=')) continue;
    if (depth == 1) attribute = token.text;
    if (token.Is("device")) slice.device_name = tokens.Peek().text;
    if (token.Is("sequence")) slice.sequence_name = tokens.Peek().text;
    if (token.Is("offset")) slice.start = BytesOf(tokens.Peek());
    if (token.Is("size")) size = BytesOf(tokens.Peek());
  }
}

absl::Status LayOutSlices(const TextFile& file, std::span<MlirDevice> devices) {
  return Layout(file, devices).Make();
}

}  // namespace pmukit::aie::trace::internal
