#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/analysis/facts.h"
#include "pmukit/ibs/analysis/sample_stream.h"
#include "pmukit/ibs/export/folded.h"
#include "pmukit/ibs/export/pprof.h"
#include "pmukit/ibs/export/stack_table.h"

namespace pmukit::ibs {
namespace {

using internal::Frame;
using internal::KnownPlace;
using internal::PlacedSample;
using internal::Placer;

// One worker's stacks. Places are named as they come, so that folded stacks, which show only
// functions, are not kept apart by their instructions.
class alignas(64) StackWorker {
 public:
  StackWorker(StackFormat format, internal::NamePool& names)
      : is_folded_(format == StackFormat::kFolded), names_(names) {}

  absl::Status Add(Placer& placer) {
    PMUKIT_ASSIGN_OR_RETURN(const std::span<KnownPlace* const> named, placer.NamedPlaces());
    for (const KnownPlace* const known : named.subspan(codes_.size())) {
      codes_.push_back({known->function, is_folded_ ? Frame(Shown(known->function->name)) : known});
    }
    thread_names_.clear();
    for (const internal::Context& context : placer.batch().contexts) {
      thread_names_.push_back(Shown(context.thread.name));
    }
    const std::span<const PlacedSample> samples = placer.samples();
    for (size_t i = 0; i < samples.size(); ++i) {
      if (i + 8 < samples.size()) __builtin_prefetch(&codes_[samples[i + 8].place]);
      AddSample(placer, samples[i]);
    }
    return absl::OkStatus();
  }

  internal::StackTable& table() { return table_; }

 private:
  struct Code {
    const Function* function;
    Frame frame;
  };

  const std::string* Shown(const std::string* name) {
    return is_folded_ ? internal::FoldedName(name, names_) : name;
  }

  // A chain starts where the interrupt came, which for IBS is a little after the sample's own
  // address.
  void AddSample(const Placer& placer, const PlacedSample& sample) {
    std::span<const uint32_t> chain = placer.MoreOf(sample);
    const Code& own = codes_[sample.place];
    if (!chain.empty() && codes_[chain.front()].function == own.function) chain = chain.subspan(1);
    frames_.resize(1 + chain.size());
    frames_[0] = own.frame;
    for (size_t i = 0; i < chain.size(); ++i) frames_[1 + i] = codes_[chain[i]].frame;
    const uint64_t latency =
        FactsOf(*sample.raw, placer.batch().raw.cpu).Get(Latency::kDcMiss).value_or(0);
    table_.Add({thread_names_[sample.context], frames_, {1, latency}, sample.moment});
  }

  bool is_folded_;
  internal::NamePool& names_;
  std::vector<Code> codes_;                       // By place.
  std::vector<const std::string*> thread_names_;  // By context.
  std::vector<Frame> frames_;
  internal::StackTable table_;
};

}  // namespace

absl::Status ExportStacks(Capture& capture, const Selection& selection, StackFormat format,
                          StackWeight weight,
                          absl::FunctionRef<absl::Status(std::string_view)> write) {
  return pmukit::internal::CatchOutOfMemory([&] {
    internal::SampleStream stream(selection, format == StackFormat::kPprof,
                                  Placer::More::kCallChain);
    std::vector<StackWorker> workers;
    while (workers.size() < stream.workers()) workers.emplace_back(format, stream.names());
    const auto work = [&](size_t i, Placer& placer) { return workers[i].Add(placer); };
    const auto finish = [&](const std::deque<Placer>&, const absl::Status& status) {
      PMUKIT_RETURN_IF_ERROR(status);
      internal::StackTable table = std::move(workers.front().table());
      for (; workers.size() > 1; workers.pop_back()) table.Merge(std::move(workers.back().table()));
      workers.clear();
      return format == StackFormat::kPprof ? WritePprof(table.TakeStacks(), weight, write)
                                           : WriteFolded(table.TakeStacks(), weight, write);
    };
    return stream.Read(capture, {.work = work, .finish = finish});
  });
}

}  // namespace pmukit::ibs
