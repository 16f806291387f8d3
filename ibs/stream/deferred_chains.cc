#include "pmukit/ibs/stream/deferred_chains.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "pmukit/ibs/perfdata/task_records.h"

namespace pmukit::ibs::internal {
namespace {

// A thread that sleeps in the kernel may never send its chain. Past this, the oldest go without.
constexpr size_t kMostBytesWaiting = 32 << 20;

std::optional<uint64_t> CookieOf(const RawSample& raw) {
  return perfdata::internal::DeferredCookieOf(
      perfdata::Sample(*raw.record).Bytes(perfdata::SampleField::kCallchain));
}

}  // namespace

void DeferredChains::Hold(uint64_t cookie, const RawSample& raw, const Context& context,
                          TrackedBatch::Extra extra) {
  auto copy = std::make_unique<TrackedBatch::Copy>(
      TrackedBatch::Copy{std::string(raw.record->bytes()), *raw.record, raw});
  copy->record.data = copy->bytes.data();
  copy->raw.record = &copy->record;
  if (!raw.payload.empty()) {
    copy->raw.payload =
        copy->record.bytes().substr(raw.payload.data() - raw.record->data, raw.payload.size());
  }
  bytes_ += copy->bytes.size();
  numbers_.emplace(cookie, ++count_);
  waiting_.emplace(count_, Waiting{cookie, std::move(copy), context, extra});
}

void DeferredChains::Release(uint64_t number, std::string_view user_chain, TrackedBatch& batch) {
  Waiting one = std::move(waiting_.extract(number).mapped());
  numbers_.erase({one.cookie, number});
  bytes_ -= one.sample->bytes.size();
  batch.raw.samples.push_back(one.sample->raw);
  batch.context_of.push_back(batch.contexts.size());
  batch.contexts.push_back(std::move(one.context));
  batch.extras.push_back({one.extra.member, one.extra.count, user_chain});
  batch.copies.push_back(std::move(one.sample));
}

void DeferredChains::Join(TrackedBatch& batch) {
  const auto defers = [](const RawSample& raw) { return CookieOf(raw).has_value(); };
  if (waiting_.empty() && std::ranges::none_of(batch.raw.samples, defers)) return;
  const std::vector<RawSample> samples = std::exchange(batch.raw.samples, {});
  const std::vector<uint32_t> context_of = std::exchange(batch.context_of, {});
  const std::vector<TrackedBatch::Extra> extras = std::exchange(batch.extras, {});
  size_t next = 0;
  for (const perfdata::Record& record : batch.raw.records.records) {
    if (record.is_sample()) {
      // The members of a group share their leader's record.
      for (; next < samples.size() && samples[next].record == &record; ++next) {
        const TrackedBatch::Extra extra = extras.empty() ? TrackedBatch::Extra() : extras[next];
        if (const std::optional<uint64_t> cookie = CookieOf(samples[next])) {
          Hold(*cookie, samples[next], batch.contexts[context_of[next]], extra);
        } else {
          batch.raw.samples.push_back(samples[next]);
          batch.context_of.push_back(context_of[next]);
          batch.extras.push_back(extra);
        }
      }
      while (bytes_ > kMostBytesWaiting) Release(waiting_.begin()->first, "", batch);
    } else if (record.type() == perfdata::internal::kDeferredChainRecord) {
      const auto chain = perfdata::internal::ParseDeferredChain(record);
      if (!chain) continue;
      for (auto one = numbers_.lower_bound({chain->cookie, 0});
           one != numbers_.end() && one->first == chain->cookie;) {
        Release(one++->second, chain->addresses, batch);
      }
    }
  }
}

bool DeferredChains::ReleaseAll(TrackedBatch& batch) {
  while (!waiting_.empty()) Release(waiting_.begin()->first, "", batch);
  return !batch.copies.empty();
}

}  // namespace pmukit::ibs::internal
