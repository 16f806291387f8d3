#include "pmukit/ibs/annotate/lister.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/data/binary_data.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Listing;
using pmukit::internal::PlainText;
using Instructions = std::map<uint64_t, AnnotatedInstruction>;  // By offset.

void AddCode(const Listing& listing, BinaryNames& binary, std::span<const std::string> made,
             SourceFiles* sources, Instructions& instructions) {
  for (const auto& [offset, address, text, line] : listing.entries) {
    AnnotatedInstruction& one =
        instructions[offset] = {address, PlainText(text), PlainText(line.Text())};
    if (sources != nullptr && line.number != 0)
      one.source = sources->LineOf(listing.directory, line.file, line.number, made);
    const Access access = binary.data() != nullptr ? binary.data()->AccessAt(offset) : Access();
    if (access.type == nullptr) continue;
    one.type = access.type->name;
    one.member = access.member.text;
  }
}

void AddMemory(const Group& group, AnnotatedInstruction& one) {
  one.miss_latency = group.tally.weighted_latency();
  one.load_misses = group.tally.histogram(Latency::kDcMiss).count();
  one.mean_latency = group.tally.histogram(Latency::kDcMiss).mean();
  const auto commonest =
      std::ranges::max_element(group.samples_by_level) - group.samples_by_level.begin();
  one.main_level = group.MainLevel() ? group.MainLevel()->first : static_cast<Level>(commonest);
}

void AddSamples(const SiteSamples& site, AnnotatedInstruction& one) {
  one.samples = site.samples;
  one.period = site.period;
  if (site.memory != nullptr) AddMemory(*site.memory, one);
  if (site.branches != nullptr) one.mispredicted = site.branches->tally.count(Flag::kMispredicted);
  // A sample's data address and width may know better than the code alone.
  if (site.commonest_data == nullptr && site.memory == nullptr) return;
  const DataNames data = site.commonest_data != nullptr ? site.commonest_data->data() : DataNames();
  one.type = data.type != nullptr ? *data.type : "";
  one.member = data.member != nullptr ? *data.member : "";
}

}  // namespace

AnnotatedFunction ListingOf(const Analysis& analysis, const FunctionSamples& samples,
                            SourceFiles* sources) {
  const Function& function = *samples.function;
  const MappedBinary* const mapped = analysis.namer().BinaryOf(&function);
  const bool is_file = mapped != nullptr && mapped->binary.kind == Binary::Kind::kFile;
  const std::shared_ptr<BinaryNames> binary = analysis.namer().Load(is_file ? mapped : nullptr);
  // The binary may have been built again since, and its code read from perf's copy.
  const std::string made[] = {*function.binary, analysis.origins().front().name};
  Instructions instructions;
  std::optional<uint64_t> bias;
  uint64_t listed_to = 0;
  for (const auto& [offset, site] : samples.sites) {
    if (offset >= listed_to) {
      const Listing listing = binary->ListingAt(offset);
      AddCode(listing, *binary, made, sources, instructions);
      if (!listing.entries.empty()) {
        listed_to = binary->FunctionAt(offset).end;
        bias = listing.entries.front().address - listing.entries.front().offset;
      }
    }
    // A sample at which no instruction starts still counts.
    AddSamples(
        site,
        instructions.try_emplace(offset, AnnotatedInstruction{bias ? offset + *bias : site.address})
            .first->second);
  }
  AnnotatedFunction listed = {*function.name, *function.binary, samples.samples, samples.period,
                              samples.miss_latency};
  for (auto& [offset, one] : instructions) listed.instructions.push_back(std::move(one));
  return listed;
}

}  // namespace pmukit::ibs::internal
