#include "pmukit/ibs/tally/stack_tally.h"

#include "pmukit/ibs/stream/decoder.h"

namespace pmukit::ibs::internal {

void StackTally::Add(const Placer& placer, const EventKind& event) {
  for (const KnownPlace* const known : placer.named().subspan(frame_of_.size())) {
    frame_of_.push_back(rename_ != nullptr  ? IdOf(rename_(known->function->name, *names_))
                        : known->is_outer() ? kNoFrame
                                            : known->id);
  }
  thread_names_.clear();
  for (const Context& context : placer.batch().contexts) {
    const std::string* const name = context.thread.name;
    thread_names_.push_back(rename_ != nullptr ? rename_(name, *names_) : name);
  }
  for (const PlacedSample& sample : placer.samples()) {
    const std::span<const uint32_t> stack = placer.StackOf(sample);
    frames_.resize(stack.size());
    for (size_t i = 0; i < stack.size(); ++i) frames_[i] = frame_of_[stack[i]];
    if (rename_ == nullptr) std::erase(frames_, kNoFrame);
    const uint64_t latency =
        sample.is_member() ? 0 : MissLatencyOf(*sample.raw, placer.batch().raw.cpu);
    table.Add({{sample.period, Weight{sample.period} * latency},
               thread_names_[sample.context],
               frames_,
               sample.moment,
               event.id});
  }
}

}  // namespace pmukit::ibs::internal
