#include "pmukit/ibs/export/pprof.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "protozero/pbf_writer.hpp"

namespace pmukit::ibs::internal {
namespace {

using protozero::pbf_writer;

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
enum SampleField : uint8_t { kLocationId = 1, kValue, kLabel };
enum MappingField : uint8_t { kMappingLimit = 3, kMappingFile = 5, kHasFunctions = 7 };
enum LocationField : uint8_t { kMappingId = 2, kAddress, kLine };
enum FunctionField : uint8_t { kName = 2, kSourceFile = 4 };
constexpr int kId = 1;

// A message whose fields 1 and 2 are numbers: a type and its unit, a label's key and text, or a
// line's function and number.
void AddPair(pbf_writer& parent, int field, uint64_t first, uint64_t second) {
  pbf_writer pair(parent, field);
  pair.add_uint64(1, first);
  pair.add_uint64(2, second);
}

// The fields of a message may come in any order, so each is written as soon as it is known.
class ProfileWriter {
 public:
  ProfileWriter(std::span<const KnownPlace* const> places, pmukit::internal::WriteBytes write)
      : places_(places), out_(write) {}

  absl::Status Run(std::span<const Stack> stacks, StackWeight shown, bool has_one_period) {
    constexpr std::string_view kTypes[] = {"samples", "miss_latency"};
    const std::string_view units[] = {has_one_period ? "count" : "events",
                                      has_one_period ? "cycles" : "weighted_cycles"};
    Text("");
    for (const int i : {0, 1}) {
      const uint64_t type = Text(kTypes[i]);
      AddPair(profile_, kSampleType, type, Text(units[i]));
    }
    // pprof takes the first mapping for the program.
    const auto in_user_code = std::ranges::find_if(stacks, [&](const Stack& stack) {
      return places_[stack.frames[0]]->function->binary->starts_with('/');
    });
    if (in_user_code != stacks.end()) LocationOf(*places_[in_user_code->frames[0]]);
    std::string bytes;
    for (const Stack& stack : stacks) {
      bytes.clear();
      pbf_writer sample(bytes);
      for (const Frame frame : stack.frames)
        sample.add_uint64(kLocationId, LocationOf(*places_[frame]));
      for (const Weight weight : stack.weights)
        sample.add_uint64(kValue, static_cast<uint64_t>(weight));
      const uint64_t key = Text("comm");
      AddPair(sample, kLabel, key, Text(*stack.thread_name));
      profile_.add_message(kSample, bytes);
      out_.Add(fields_);
      fields_.clear();
      if (!out_.ok()) break;
    }
    profile_.add_uint64(kDefaultSampleType, Text(kTypes[static_cast<size_t>(shown)]));
    out_.Add(fields_);
    return out_.Flush();
  }

 private:
  uint64_t Text(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text, texts_.size());
    if (is_new) profile_.add_string(kString, text.data(), text.size());
    return entry->second;
  }

  // Numbers things from 1, and writes each as it first comes.
  template <typename Key>
  uint64_t IdOf(absl::flat_hash_map<Key, uint64_t>& ids, const Key& key, int field, auto describe) {
    const auto [entry, is_new] = ids.try_emplace(key, ids.size() + 1);
    if (is_new) {
      std::string bytes;
      pbf_writer message(bytes);
      message.add_uint64(kId, entry->second);
      describe(message);
      profile_.add_message(field, bytes);
    }
    return entry->second;
  }

  uint64_t FunctionOf(const KnownPlace& frame) {
    const std::string_view file = frame.line != nullptr ? frame.line->file() : "";
    return IdOf(functions_, {frame.function, file}, kFunction, [&](pbf_writer& function) {
      function.add_uint64(kName, Text(*frame.function->name));
      function.add_uint64(kSourceFile, Text(file));
    });
  }

  // It has a line for its function, and for each that this is inlined into.
  uint64_t LocationOf(const KnownPlace& known) {
    return IdOf(locations_, &known, kLocation, [&](pbf_writer& location) {
      const std::string* const binary = known.function->binary;
      location.add_uint64(kMappingId, IdOf(mappings_, binary, kMapping, [&](pbf_writer& mapping) {
                            mapping.add_uint64(kMappingLimit, UINT64_MAX);
                            mapping.add_uint64(kMappingFile, Text(*binary));
                            mapping.add_bool(kHasFunctions, true);
                          }));
      location.add_uint64(kAddress, known.first.address);
      for (const KnownPlace* frame = &known; frame != nullptr; frame = frame->outer()) {
        AddPair(location, kLine, FunctionOf(*frame),
                frame->line != nullptr ? frame->line->number : 0);
      }
    });
  }

  const std::span<const KnownPlace* const> places_;
  pmukit::internal::BufferedWriter out_;
  std::string fields_;  // Of the profile, since the last sample.
  pbf_writer profile_{fields_};
  absl::flat_hash_map<std::string_view, uint64_t> texts_;
  absl::flat_hash_map<const KnownPlace*, uint64_t> locations_;
  absl::flat_hash_map<const std::string*, uint64_t> mappings_;
  absl::flat_hash_map<std::pair<const Function*, std::string_view>, uint64_t> functions_;
};

}  // namespace

absl::Status WritePprof(std::vector<Stack> stacks, std::span<const KnownPlace* const> places,
                        StackWeight shown, bool has_one_period,
                        pmukit::internal::WriteBytes write) {
  std::ranges::sort(stacks, {}, &Stack::first);
  return ProfileWriter(places, write).Run(stacks, shown, has_one_period);
}

}  // namespace pmukit::ibs::internal
