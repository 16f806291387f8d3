#include "pmukit/ibs/annotate/annotate.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/annotate/function_samples.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs {
namespace internal {
namespace {

using pmukit::internal::Listing;
using pmukit::internal::PlainText;

// An instruction, and where its source is.
struct Row {
  AnnotatedInstruction instruction;
  std::string directory = {};
  pmukit::internal::SourceLine line = {};
};
using Rows = std::map<uint64_t, Row>;  // By offset.

// Listings may overlap, where a symbol lies inside a function that has none.
void AddCode(const Listing& listing, BinaryNames& binary, Rows& rows) {
  for (const auto& [offset, address, text, line] : listing.entries) {
    const auto [row, is_new] = rows.try_emplace(
        offset, Row{{address, PlainText(text), PlainText(line.Text())}, listing.directory, line});
    if (!is_new) continue;
    AnnotatedInstruction& one = row->second.instruction;
    const Access access = binary.data() != nullptr ? binary.data()->AccessAt(offset) : Access();
    if (access.type == nullptr) {
      one.why_no_type = WordsFor(access.attribution).text;
      continue;
    }
    one.type = access.type->name;
    one.member = access.member.text;
    one.array = access.array;
    one.type_fingerprint = access.type->fingerprint;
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
  one.samples += site.samples;
  one.period += site.period;
  one.waiting += site.waiting;
  if (one.why_no_type.empty() && site.attribution && site.attribution != Attribution::kTyped) {
    one.why_no_type = WordsFor(*site.attribution).text;
  }
  if (site.memory != nullptr) AddMemory(*site.memory, one);
  if (site.branches != nullptr) one.mispredicted = site.branches->tally.count(Flag::kMispredicted);
  // A sample's data address and width may know better than the code alone.
  if (site.commonest_data == nullptr && (site.memory == nullptr || site.samples == 0)) return;
  const DataNames data = site.commonest_data != nullptr ? site.commonest_data->data() : DataNames();
  one.type = data.type != nullptr ? *data.type : "";
  one.member = data.member != nullptr ? *data.member : "";
  one.array = data.array != nullptr ? *data.array : "";
  one.type_fingerprint =
      data.type != nullptr ? site.commonest_data->data_site->type->fingerprint : 0;
}

void AddSources(const Provenance& binary, const std::string& capture, SourceFiles& sources,
                Rows& rows) {
  const SourceFiles::Maker maker = {binary.owners, {binary.path, capture}};
  for (auto& [offset, row] : rows) {
    if (row.line.number == 0) continue;
    row.instruction.source = sources.LineOf(maker, row.directory, row.line.file, row.line.number,
                                            row.instruction.samples);
  }
}

}  // namespace

AnnotatedFunction ListingOf(const Analysis& analysis, const FunctionSamples& samples,
                            SourceFiles* sources, std::mutex* turn) {
  const Function& function = *samples.function;
  const MappedBinary* const mapped = samples.binary;
  const bool is_file = mapped != nullptr && mapped->binary.kind == Binary::Kind::kFile;
  const std::shared_ptr<BinaryNames> binary =
      NamesOf(is_file ? mapped : nullptr, analysis.symbols());
  Rows rows;
  std::optional<uint64_t> bias;
  uint64_t listed_to = 0;
  for (const auto& [offset, site] : samples.sites) {
    if (offset >= listed_to) {
      const Listing listing = binary->ListingAt(offset);
      AddCode(listing, *binary, rows);
      if (!listing.entries.empty()) {
        listed_to = binary->FunctionAt(offset).end;
        bias = listing.entries.front().address - listing.entries.front().offset;
      }
    }
    // A sample at which no instruction starts still counts.
    const bool steps_back = samples.must_step_back && binary->data() != nullptr;
    const uint64_t distance = steps_back ? binary->data()->WaiterAt(offset).distance : 0;
    const Row alone = {{(bias ? offset + *bias : site.address) + distance}};
    AddSamples(site, rows.try_emplace(offset + distance, alone).first->second.instruction);
  }
  if (sources != nullptr) {
    const auto lock = turn != nullptr ? std::unique_lock(*turn) : std::unique_lock<std::mutex>();
    AddSources(binary->provenance(), analysis.origins().front().name, *sources, rows);
  }
  AnnotatedFunction listed = {*function.name, *function.binary, samples.samples, samples.period,
                              samples.miss_latency};
  for (auto& [offset, row] : rows) listed.instructions.push_back(std::move(row.instruction));
  return listed;
}

}  // namespace internal

absl::StatusOr<std::vector<AnnotatedFunction>> Annotate(const Analysis& analysis,
                                                        SourceFiles* sources, size_t most,
                                                        size_t jobs) {
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<internal::FunctionSamples> sampled,
                          internal::SamplesByFunction(analysis));
  std::vector<AnnotatedFunction> functions(std::min(most, sampled.size()));
  const bool is_concurrent = analysis.symbols() != nullptr && analysis.symbols()->is_concurrent();
  std::mutex turn;
  PMUKIT_RETURN_IF_ERROR(pmukit::internal::RunInParallel(
      is_concurrent ? std::min(jobs, pmukit::internal::kMostJobs) : 1, functions.size(),
      [&](size_t i) { functions[i] = ListingOf(analysis, sampled[i], sources, &turn); }));
  return functions;
}

}  // namespace pmukit::ibs
