#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/types/span.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/analysis/facts.h"
#include "pmukit/ibs/analysis/sample_stream.h"
#include "pmukit/ibs/analysis/stacks.h"

namespace pmukit::ibs {
namespace {

using internal::Stack;

// The format has no escapes.
std::string Frame(const std::string& name) {
  return absl::StrReplaceAll(pmukit::internal::Printable(name), {{";", ":"}});
}

std::string Folded(std::span<const Stack> stacks, StackWeight weight) {
  std::map<std::string, uint64_t> sums;
  for (const Stack& stack : stacks) {
    const uint64_t value = stack.weights[static_cast<size_t>(weight)];
    if (value == 0) continue;
    std::string line = Frame(*stack.thread_name);
    for (size_t i = stack.sites.size(); i-- > 0;) {
      absl::StrAppend(&line, ";", Frame(*stack.sites[i]->function->name));
    }
    sums[line] += value;
  }
  std::string text;
  for (const auto& [line, sum] : sums) absl::StrAppend(&text, line, " ", sum, "\n");
  return text;
}

}  // namespace

absl::Status ExportStacks(Capture& capture, const Selection& selection, StackFormat format,
                          StackWeight weight,
                          absl::FunctionRef<absl::Status(std::string_view)> write) {
  internal::SampleStream stream(selection, format == StackFormat::kPprof,
                                internal::SampleStream::More::kCallers);
  std::vector<Stack> stacks;
  // The views are of the stacks' own vectors, whose items stay in place when `stacks` grows.
  absl::flat_hash_map<std::pair<const std::string*, absl::Span<const Site* const>>, size_t> indexes;
  std::vector<const Site*> sites;
  const auto add = [&](size_t /*worker*/, const internal::LocatedBatch& batch) {
    for (const internal::Located& sample : batch.samples) {
      sites.assign(1, sample.site);
      sites.insert(sites.end(), batch.MoreOf(sample).begin(), batch.MoreOf(sample).end());
      auto found = indexes.find({sample.thread->name, sites});
      if (found == indexes.end()) {
        stacks.push_back({sample.thread->name, sites});
        found = indexes.try_emplace({sample.thread->name, stacks.back().sites}, stacks.size() - 1)
                    .first;
      }
      auto& [samples, latency] = stacks[found->second].weights;
      ++samples;
      latency += FactsOf(*sample.raw, batch.raw.cpu).Get(Latency::kDcMiss).value_or(0);
    }
    return absl::OkStatus();
  };
  PMUKIT_RETURN_IF_ERROR(stream.Read(capture, [](size_t, const internal::LocatedBatch&) {}, add));
  return write(format == StackFormat::kPprof ? PprofProfile(stacks, weight)
                                             : Folded(stacks, weight));
}

}  // namespace pmukit::ibs
