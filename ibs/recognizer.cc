#include "pmukit/ibs/recognizer.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/payload.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "re2/re2.h"

namespace pmukit::ibs::internal {
namespace {

// Empty unless the id is that of an AMD or Hygon CPU.
std::optional<Cpu> ParseCpuId(const std::string& cpu_id) {
  static constexpr LazyRE2 kPattern = {R"(^(?:AuthenticAMD|HygonGenuine),(\d+),(\d+))"};
  int family = 0;
  int model = 0;
  if (!RE2::PartialMatch(cpu_id, *kPattern, &family, &model)) return std::nullopt;
  return Cpu::FromId(family, model);
}

// The kernel serves precise cycles and ops, such as cycles:p, with ibs_op.
bool MayBeForwarded(const perf_event_attr& attr, const perfdata::Header& header, bool is_amd) {
  return (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_RAW) &&
         (is_amd || (header.cpu_id.empty() && attr.precise_ip != 0));
}

}  // namespace

Recognizer::Recognizer(std::string input_name, std::optional<Generation> chosen_cpu)
    : input_name_(std::move(input_name)), diagnostics_(input_name_), chosen_cpu_(chosen_cpu) {
  if (chosen_cpu) cpu_ = Cpu::Exactly(*chosen_cpu);
}

void Recognizer::ReadHeader(const perfdata::Header& header) {
  if (header.cpu_id != cpu_id_ || header.pmu_names.size() != pmu_name_count_) roles_.clear();
  if (roles_.size() == header.events.size()) return;
  cpu_id_ = header.cpu_id;
  pmu_name_count_ = header.pmu_names.size();
  const std::optional<Cpu> amd = ParseCpuId(cpu_id_);
  recorded_cpu_ = amd.value_or(Cpu()).generation();
  if (!chosen_cpu_) cpu_ = amd.value_or(Cpu());

  while (roles_.size() < header.events.size()) {
    const perf_event_attr& attr = header.events[roles_.size()].attr;
    Role& role = roles_.emplace_back();
    const auto named = header.pmu_names.find(attr.type);
    const bool has_name = named != header.pmu_names.end();
    for (const Pmu pmu : {Pmu::kOp, Pmu::kFetch}) {
      if (has_name && named->second == NameOf(pmu)) role.pmu = pmu;
    }
    role.has_raw = (attr.sample_type & PERF_SAMPLE_RAW) != 0;
    role.judged_by_shape = role.has_raw && ((!has_name && attr.type >= PERF_TYPE_MAX) ||
                                            MayBeForwarded(attr, header, amd.has_value()));
  }
}

std::string_view Recognizer::CheckedPayload(const perfdata::Record& record, Role& role) {
  const std::string_view payload = perfdata::Sample(record).raw();
  const uint64_t offset = record.offset;
  if (!role.pmu && role.judged_by_shape) role.pmu = RecognizePayload(payload);
  if (!role.pmu) {
    role.showed_other_shape = true;
    return {};
  }
  if (payload.size() < LeastPayloadSize(*role.pmu)) {
    diagnostics_.Warn(offset, "an IBS sample has too few registers, and is not decoded");
    return {};
  }
  const Caps caps = PayloadReader(payload).caps();
  if (!first_caps_) first_caps_ = caps;
  if (caps != first_caps_) {
    diagnostics_.Warn(offset,
                      "an IBS sample's caps word differs from the first one's, so one of them "
                      "may be damaged");
  } else if (payload.size() > AnnouncedPayloadSize(*role.pmu, caps)) {
    diagnostics_.Warn(offset,
                      "an IBS sample has more registers than its caps word announces; the extra "
                      "ones are not decoded");
  } else {
    role.sound_start = payload.size() | uint64_t{caps.raw()} << 32;
  }
  return payload;
}

[[gnu::flatten]] void Recognizer::Recognize(const perfdata::Header& header,
                                            const std::vector<perfdata::Record>& records,
                                            std::vector<RawSample>& samples) {
  ReadHeader(header);
  samples.resize(records.size());
  RawSample* sample = samples.data();
  Role* const roles = roles_.data();
  for (const perfdata::Record& record : records) {
    if (!record.is_sample()) continue;
    Role& role = roles[record.event->index];
    const char* raw = record.data;
    if (role.sound_start != 0) [[likely]] {
      raw += record.event->layout.Start(perfdata::SampleField::kRaw, record.bytes());
    }
    if (role.sound_start != 0 && pmukit::internal::LoadLittle<uint64_t>(raw) == role.sound_start) {
      [[likely]] { sample->payload = {raw + 4, static_cast<uint32_t>(role.sound_start)}; }
    } else {
      sample->payload = role.has_raw ? CheckedPayload(record, role) : std::string_view();
    }
    sample->record = &record;
    sample->pmu = role.pmu;
    ++sample;
  }
  samples.resize(sample - samples.data());
}

std::optional<RawSample> Recognizer::IfUsual(const perfdata::Record& record) const {
  if (record.event->index >= roles_.size()) return std::nullopt;
  const Role& role = roles_[record.event->index];
  if (!role.has_raw || (!role.pmu && !role.judged_by_shape))
    return RawSample{&record, role.pmu, {}};
  const std::string_view payload = perfdata::Sample(record).raw();
  const bool is_sound =
      role.sound_start != 0 && payload.size() >= 4 &&
      pmukit::internal::LoadLittle<uint64_t>(payload.data() - 4) == role.sound_start;
  return is_sound ? std::optional(RawSample{&record, role.pmu, payload}) : std::nullopt;
}

std::optional<Pmu> Recognizer::PmuOf(const perfdata::Event& event) const {
  return event.index < roles_.size() ? roles_[event.index].pmu : std::nullopt;
}

bool Recognizer::may_find_payloads() const {
  return std::ranges::any_of(roles_, [](const Role& role) {
    return role.has_raw && (role.pmu || (role.judged_by_shape && !role.showed_other_shape));
  });
}

std::vector<std::string> Recognizer::warnings() const {
  std::vector<std::string> messages = diagnostics_.warnings();
  if (!first_caps_) return messages;
  if (!cpu_.generation()) {
    messages.push_back(absl::StrCat(
        input_name_,
        ": no known CPU id is recorded, so the samples are read by their caps word alone; errata "
        "need --cpu (zen3, the EPYC 7003, has some)"));
  }
  const Generation by_caps = GenerationOfCaps(*first_caps_);
  if (chosen_cpu_ && recorded_cpu_ && chosen_cpu_ != recorded_cpu_) {
    messages.push_back(absl::StrCat(input_name_, ": read as ", NameOf(*chosen_cpu_),
                                    " as asked, though its CPU id says ", NameOf(*recorded_cpu_)));
  } else if (chosen_cpu_ && GenerationOfCaps(UsualCaps(*chosen_cpu_)) != by_caps) {
    messages.push_back(absl::StrCat(
        input_name_, ": read as ", NameOf(*chosen_cpu_), " as asked, though the caps word ",
        pmukit::internal::Hex(first_caps_->raw(), 32), " is that of ", NameOf(by_caps)));
  }
  return messages;
}

}  // namespace pmukit::ibs::internal
