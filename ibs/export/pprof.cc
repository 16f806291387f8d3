#include "pmukit/ibs/export/pprof.h"

#include <algorithm>
#include <deque>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/gzip_writer.h"
#include "pmukit/ibs/export/code_identity.h"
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
enum MappingField : uint8_t {
  kMappingStart = 2,
  kMappingLimit,
  kFileOffset,
  kMappingFile,
  kBuildId,
  kHasFunctions,
  kHasFileNames,
  kHasLineNumbers
};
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

// Null for code that comes from no file, such as a JIT's.
const CodeSegment* SegmentOf(const Place& place) {
  if (place.binary == nullptr) return nullptr;
  const std::vector<CodeSegment>& segments = place.binary->segments;
  const auto found =
      std::ranges::find_if(segments, [&](const CodeSegment& one) { return one.Has(place.offset); });
  return found != segments.end() ? &*found : nullptr;
}

// The fields of a message may come in any order, so each is written as soon as it is known.
class ProfileWriter {
 public:
  ProfileWriter(std::span<const KnownPlace* const> places, SymbolSource* symbols,
                pmukit::internal::WriteBytes write)
      : places_(places), symbols_(symbols), out_(write) {
    for (const KnownPlace* const known : places) {
      if (known == nullptr) continue;
      Extent& extent = extents_[{known->function->binary, SegmentOf(known->place)}];
      extent.first = std::min(extent.first, known->first.address);
      extent.last = std::max(extent.last, known->first.address);
      extent.has_lines |= known->line != nullptr;
    }
  }

  absl::Status Run(std::span<const Stack> stacks, StackWeight shown, bool has_one_period) {
    constexpr std::string_view kTypes[] = {"samples", "miss_latency"};
    const std::string_view units[] = {has_one_period ? "count" : "events",
                                      has_one_period ? "cycles" : "weighted_cycles"};
    Text("");
    for (const int i : {0, 1}) {
      const uint64_t type = Text(kTypes[i]);
      AddPair(profile_, kSampleType, type, Text(units[i]));
    }
    if (const KnownPlace* const program = PlaceInProgram(stacks)) AddProgram(*program);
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
  using MappingKey = std::pair<const std::string*, const CodeSegment*>;
  // Of the places in one mapping.
  struct Extent {
    uint64_t first = UINT64_MAX;
    uint64_t last = 0;
    bool has_lines = false;
  };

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

  // In the file with the most samples, where a library counts only if there is no program.
  const KnownPlace* PlaceInProgram(std::span<const Stack> stacks) const {
    absl::flat_hash_map<const std::string*, Weight> samples;
    const KnownPlace* best = nullptr;
    std::pair<bool, Weight> best_rank;
    for (const Stack& stack : stacks) {
      const KnownPlace* const known = places_[stack.frames[0]];
      const std::string& path = *known->function->binary;
      if (SegmentOf(known->place) == nullptr ||
          known->place.binary->binary.kind != Binary::Kind::kFile || !path.starts_with('/'))
        continue;
      const bool is_library = path.ends_with(".so") || absl::StrContains(path, ".so.");
      const std::pair rank = {!is_library, samples[&path] += stack.weights[0]};
      if (best == nullptr || rank > best_rank) std::tie(best, best_rank) = std::pair(known, rank);
    }
    return best;
  }

  // pprof takes the first mapping for the program. It gets the addresses that its linker gave it,
  // since older versions of `go tool pprof` disassemble at no others.
  void AddProgram(const KnownPlace& known) {
    const pmukit::internal::Image image = DataOf(known.place.binary, symbols_)->image();
    if (image.start < image.end) program_ = {known.function->binary, image.code_bias};
    LocationOf(known);
  }

  uint64_t StartOf(const KnownPlace& known, const CodeSegment& segment) const {
    return known.function->binary == program_.path ? segment.offset + program_.bias : segment.start;
  }

  // The file that gave the names knows its id even where the capture does not.
  std::string_view IdOfBuild(const MappedBinary* binary) {
    const std::string& own =
        build_ids_.emplace_back(NamesOf(binary, symbols_)->provenance().build_id);
    return own.empty() ? BuildIdOf(binary) : own;
  }

  uint64_t MappingOf(const KnownPlace& known, const CodeSegment* segment) {
    const MappingKey key = {known.function->binary, segment};
    return IdOf(mappings_, key, kMapping, [&](pbf_writer& mapping) {
      const Extent& extent = extents_[key];
      const uint64_t start = segment != nullptr ? StartOf(known, *segment) : extent.first;
      const uint64_t size = segment != nullptr ? segment->size : extent.last - extent.first + 1;
      const MappedBinary* const binary = known.place.binary;
      mapping.add_uint64(kMappingStart, start);
      mapping.add_uint64(kMappingLimit, start + std::min(size, ~start));
      if (segment != nullptr && binary->binary.kind == Binary::Kind::kFile) {
        mapping.add_uint64(kFileOffset, segment->offset);
      }
      mapping.add_uint64(kMappingFile, Text(*known.function->binary));
      mapping.add_uint64(kBuildId, Text(IdOfBuild(binary)));
      mapping.add_bool(kHasFunctions, true);
      mapping.add_bool(kHasFileNames, extent.has_lines);
      mapping.add_bool(kHasLineNumbers, extent.has_lines);
    });
  }

  // It has a line for its function, and for each that this is inlined into.
  uint64_t LocationOf(const KnownPlace& known) {
    return IdOf(locations_, &known, kLocation, [&](pbf_writer& location) {
      const CodeSegment* const segment = SegmentOf(known.place);
      location.add_uint64(kMappingId, MappingOf(known, segment));
      // Processes load a file at different addresses, but it has one mapping here.
      location.add_uint64(kAddress, segment != nullptr ? known.place.offset - segment->offset +
                                                             StartOf(known, *segment)
                                                       : known.first.address);
      for (const KnownPlace* frame = &known; frame != nullptr; frame = frame->outer()) {
        AddPair(location, kLine, FunctionOf(*frame),
                frame->line != nullptr ? frame->line->number : 0);
      }
    });
  }

  const std::span<const KnownPlace* const> places_;
  SymbolSource* const symbols_;
  struct {
    const std::string* path = nullptr;
    uint64_t bias = 0;  // An address, less its offset in the file.
  } program_;
  pmukit::internal::BufferedWriter out_;
  std::string fields_;  // Of the profile, since the last sample.
  pbf_writer profile_{fields_};
  absl::flat_hash_map<std::string_view, uint64_t> texts_;
  absl::flat_hash_map<const KnownPlace*, uint64_t> locations_;
  absl::flat_hash_map<MappingKey, uint64_t> mappings_;
  absl::flat_hash_map<MappingKey, Extent> extents_;
  std::deque<std::string> build_ids_;  // `texts_` has views of them.
  absl::flat_hash_map<std::pair<const Function*, std::string_view>, uint64_t> functions_;
};

}  // namespace

absl::Status WritePprof(std::vector<Stack> stacks, std::span<const KnownPlace* const> places,
                        StackWeight shown, bool has_one_period, SymbolSource* symbols,
                        pmukit::internal::WriteBytes write) {
  std::ranges::sort(stacks, {}, &Stack::first);
  pmukit::internal::GzipWriter gzip(write);
  const auto compress = [&](std::string_view bytes) { return gzip.Write(bytes); };
  PMUKIT_RETURN_IF_ERROR(
      ProfileWriter(places, symbols, compress).Run(stacks, shown, has_one_period));
  return gzip.Finish();
}

}  // namespace pmukit::ibs::internal
