#include "pmukit/ibs/export/pprof.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

// The two kinds of protocol buffer field that a profile needs.
class Message {
 public:
  Message& Add(int field, uint64_t value) {
    Varint(field << 3);
    Varint(value);
    return *this;
  }
  Message& Add(int field, std::string_view bytes) {
    Varint(field << 3 | 2);
    Varint(bytes.size());
    bytes_ += bytes;
    return *this;
  }
  Message& Add(int field, const Message& message) { return Add(field, message.bytes_); }

  std::string& bytes() { return bytes_; }

 private:
  void Varint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }

  std::string bytes_;
};

// The fields of each message, from pprof's profile.proto.
enum ProfileField : uint8_t {
  kSampleType = 1,
  kSample,
  kMapping,
  kLocation,
  kFunction,
  kString,
  kDefaultSampleType = 14
};
enum ValueTypeField : uint8_t { kType = 1, kUnit };
enum SampleField : uint8_t { kLocationId = 1, kValue, kLabel };
enum LabelField : uint8_t { kLabelKey = 1, kLabelText };
enum MappingField : uint8_t { kMappingLimit = 3, kMappingFile = 5, kHasFunctions = 7 };
enum LocationField : uint8_t { kMappingId = 2, kAddress, kLine };
enum LineField : uint8_t { kFunctionId = 1, kLineNumber };
enum FunctionField : uint8_t { kName = 2, kSourceFile = 4 };
constexpr int kId = 1;

// The fields of a message may come in any order, so each is written as soon as it is known.
class ProfileWriter {
 public:
  explicit ProfileWriter(std::span<const KnownPlace* const> places) : places_(places) {}

  absl::Status Run(std::span<const Stack> stacks, StackWeight shown, bool has_one_period,
                   Write write) {
    constexpr std::string_view kTypes[] = {"samples", "miss_latency"};
    const std::string_view units[] = {has_one_period ? "count" : "events",
                                      has_one_period ? "cycles" : "weighted_cycles"};
    Text("");
    for (const int i : {0, 1}) {
      profile_.Add(kSampleType, Message().Add(kType, Text(kTypes[i])).Add(kUnit, Text(units[i])));
    }
    // pprof takes the first mapping for the program.
    const auto in_user_code = std::ranges::find_if(stacks, [&](const Stack& stack) {
      return PlaceOf(stack.frames[0]).function->binary->starts_with('/');
    });
    if (in_user_code != stacks.end()) LocationOf(PlaceOf(in_user_code->frames[0]));
    Message sample;
    for (const Stack& stack : stacks) {
      sample.bytes().clear();
      for (const Frame frame : stack.frames) {
        sample.Add(kLocationId, LocationOf(PlaceOf(frame)));
      }
      for (const Weight weight : stack.weights) sample.Add(kValue, static_cast<uint64_t>(weight));
      sample.Add(kLabel,
                 Message().Add(kLabelKey, Text("comm")).Add(kLabelText, Text(*stack.thread_name)));
      profile_.Add(kSample, sample);
      PMUKIT_RETURN_IF_ERROR(WriteIfLong(profile_.bytes(), write));
    }
    return write(
        profile_.Add(kDefaultSampleType, Text(kTypes[static_cast<size_t>(shown)])).bytes());
  }

 private:
  const KnownPlace& PlaceOf(Frame frame) const { return *places_[frame]; }

  uint64_t Text(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text, texts_.size());
    if (is_new) profile_.Add(kString, text);
    return entry->second;
  }

  // Numbers things from 1, and writes each as it first comes.
  template <typename Key>
  uint64_t IdOf(absl::flat_hash_map<Key, uint64_t>& ids, const Key& key, int field, auto describe) {
    const auto [entry, is_new] = ids.try_emplace(key, ids.size() + 1);
    if (is_new) {
      Message message;
      describe(message.Add(kId, entry->second));
      profile_.Add(field, message);
    }
    return entry->second;
  }

  Message LineOf(const KnownPlace& frame) {
    const std::string_view file = frame.line != nullptr ? frame.line->file() : "";
    const uint64_t function =
        IdOf(functions_, {frame.function, file}, kFunction, [&](Message& one) {
          one.Add(kName, Text(*frame.function->name)).Add(kSourceFile, Text(file));
        });
    return Message()
        .Add(kFunctionId, function)
        .Add(kLineNumber, frame.line != nullptr ? frame.line->number : 0);
  }

  // It has a line for its function, and for each that this is inlined into.
  uint64_t LocationOf(const KnownPlace& known) {
    return IdOf(locations_, &known, kLocation, [&](Message& location) {
      const std::string* const binary = known.function->binary;
      const uint64_t mapping = IdOf(mappings_, binary, kMapping, [&](Message& one) {
        one.Add(kMappingLimit, UINT64_MAX).Add(kMappingFile, Text(*binary)).Add(kHasFunctions, 1);
      });
      location.Add(kMappingId, mapping).Add(kAddress, known.first.address);
      for (const KnownPlace* frame = &known; frame != nullptr; frame = frame->outer()) {
        location.Add(kLine, LineOf(*frame));
      }
    });
  }

  const std::span<const KnownPlace* const> places_;
  Message profile_;
  absl::flat_hash_map<std::string_view, uint64_t> texts_;
  absl::flat_hash_map<const KnownPlace*, uint64_t> locations_;
  absl::flat_hash_map<const std::string*, uint64_t> mappings_;
  absl::flat_hash_map<std::pair<const Function*, std::string_view>, uint64_t> functions_;
};

}  // namespace

absl::Status WritePprof(std::vector<Stack> stacks, std::span<const KnownPlace* const> places,
                        StackWeight shown, bool has_one_period, Write write) {
  std::ranges::sort(stacks, {}, &Stack::first);
  return ProfileWriter(places).Run(stacks, shown, has_one_period, write);
}

}  // namespace pmukit::ibs::internal
