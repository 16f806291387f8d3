#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "pmukit/common/text/utf8.h"
#include "pmukit/ibs/analysis/stacks.h"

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

  std::string Take() { return std::move(bytes_); }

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

class ProfileBuilder {
 public:
  std::string Build(std::span<const Stack> stacks, StackWeight shown) {
    constexpr std::string_view kTypes[] = {"samples", "miss_latency"};
    constexpr std::string_view kUnits[] = {"count", "cycles"};
    Text("");
    for (const int i : {0, 1}) {
      profile_.Add(kSampleType, Message().Add(kType, Text(kTypes[i])).Add(kUnit, Text(kUnits[i])));
    }
    // pprof takes the first mapping for the program.
    const auto in_user_code = std::ranges::find_if(stacks, [](const Stack& stack) {
      return stack.sites[0]->function->binary->starts_with('/');
    });
    if (in_user_code != stacks.end()) LocationOf(in_user_code->sites[0]);
    for (const Stack& stack : stacks) {
      Message sample;
      for (const Site* const site : stack.sites) sample.Add(kLocationId, LocationOf(site));
      for (const uint64_t weight : stack.weights) sample.Add(kValue, weight);
      profile_.Add(
          kSample,
          sample.Add(
              kLabel,
              Message().Add(kLabelKey, Text("comm")).Add(kLabelText, Text(*stack.thread_name))));
    }
    return profile_.Add(kDefaultSampleType, Text(kTypes[static_cast<size_t>(shown)])).Take();
  }

 private:
  uint64_t Text(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text, texts_.size());
    if (is_new) profile_.Add(kString, pmukit::internal::ValidUtf8(text));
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

  uint64_t LocationOf(const Site* site) {
    return IdOf(locations_, site, kLocation, [&](Message& location) {
      const std::string_view place = site->line != nullptr ? std::string_view(*site->line) : ":0";
      const std::string_view file = place.substr(0, place.rfind(':'));
      uint64_t line = 0;
      if (!absl::SimpleAtoi(place.substr(place.rfind(':') + 1), &line)) line = 0;
      const uint64_t mapping = IdOf(mappings_, site->function->binary, kMapping, [&](Message& one) {
        one.Add(kMappingLimit, UINT64_MAX)
            .Add(kMappingFile, Text(*site->function->binary))
            .Add(kHasFunctions, 1);
      });
      const uint64_t function =
          IdOf(functions_, {site->function, file}, kFunction, [&](Message& one) {
            one.Add(kName, Text(*site->function->name)).Add(kSourceFile, Text(file));
          });
      location.Add(kMappingId, mapping)
          .Add(kAddress, site->address)
          .Add(kLine, Message().Add(kFunctionId, function).Add(kLineNumber, line));
    });
  }

  Message profile_;
  absl::flat_hash_map<std::string_view, uint64_t> texts_;
  absl::flat_hash_map<const Site*, uint64_t> locations_;
  absl::flat_hash_map<const std::string*, uint64_t> mappings_;
  absl::flat_hash_map<std::pair<const Function*, std::string_view>, uint64_t> functions_;
};

}  // namespace

std::string PprofProfile(std::span<const Stack> stacks, StackWeight shown) {
  return ProfileBuilder().Build(stacks, shown);
}

}  // namespace pmukit::ibs::internal
