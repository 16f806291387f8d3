#include "pmukit/ibs/testing/capture_writer.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::RecordBytes;
using perfdata::test::SizedText;
using perfdata::test::U32;
using perfdata::test::Words;

constexpr uint32_t kFetchType = 10;
constexpr uint32_t kOpType = 11;
constexpr uint64_t kClockId = 503;
constexpr uint64_t kUserRegisters = 0xff01ff;
constexpr uint64_t kSampleType = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                 PERF_SAMPLE_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
                                 PERF_SAMPLE_RAW;

uint64_t IdOf(Pmu pmu) { return pmu == Pmu::kOp ? 501 : 502; }

uint64_t PidAndTid(const Moment& moment) {
  return moment.pid | uint64_t{moment.pid + moment.cpu} << 32;
}

std::string Terminated(const std::string& text) {
  return text + std::string(8 - (text.size() % 8), '\0');
}

// The kernel's names for what ibs_op can do.
std::string OpPmuCaps(Caps caps) {
  const std::pair<const char*, bool> known[] = {
      {"zen4_ibs_extensions", caps.Get<"Zen4">()},  {"ldlat", caps.Get<"OpLdLat">()},
      {"dtlb_pgsize", caps.Get<"OpDtlbPgSize">()},  {"strmst", caps.Get<"StrmStRmtSocket">()},
      {"rmtsocket", caps.Get<"StrmStRmtSocket">()},
  };
  uint32_t count = 0;
  std::string pairs;
  for (const auto& [name, present] : known) {
    if (!present) continue;
    absl::StrAppend(&pairs, SizedText(name), SizedText("1"));
    ++count;
  }
  return absl::StrCat(U32(1), U32(count), pairs, SizedText("ibs_op"));
}

}  // namespace

std::string Payload(uint32_t caps, const std::vector<uint64_t>& registers) {
  return U32(caps) + Words(registers);
}

CaptureWriter::CaptureWriter(const Machine& machine, bool call_chains)
    : caps_(machine.caps), call_chains_(call_chains) {
  const uint64_t sample_type = kSampleType | (call_chains ? PERF_SAMPLE_CALLCHAIN : 0);
  AddEvent("ibs_op//", kOpType, sample_type, {IdOf(Pmu::kOp)}).sample_period = kPeriod;
  AddEvent("ibs_fetch//", kFetchType, sample_type, {IdOf(Pmu::kFetch)}).sample_period = kPeriod;
  SetFeature(3, SizedText("synthetic"));
  SetFeature(6, SizedText("x86_64"));
  SetFeature(8, SizedText("Synthetic AMD processor: nothing here was measured"));
  SetFeature(9, SizedText(machine.cpu_id));
  SetPmuNames({{PERF_TYPE_RAW, "cpu"}, {kFetchType, "ibs_fetch"}, {kOpType, "ibs_op"}});
  if (Caps(caps_).Get<"Zen4">()) SetFeature(31, OpPmuCaps(Caps(caps_)));
}

void CaptureWriter::AddClock(bool with_registers) {
  clock_has_registers_ = with_registers;
  perf_event_attr& attr = AddEvent("cpu-clock", PERF_TYPE_SOFTWARE,
                                   (kSampleType & ~uint64_t{PERF_SAMPLE_RAW}) |
                                       (with_registers ? uint64_t{PERF_SAMPLE_REGS_USER} : 0),
                                   {kClockId});
  attr.sample_period = kPeriod;
  attr.sample_regs_user = with_registers ? kUserRegisters : 0;
}

void CaptureWriter::AddClockSample(uint64_t ip, std::map<int, uint64_t> registers,
                                   const Moment& moment) {
  constexpr int kInstructionPointer = 8;
  registers[kInstructionPointer] = ip;
  std::vector<uint64_t> words = {ip,       PidAndTid(moment), moment.time,
                                 kClockId, moment.cpu,        moment.period};
  if (clock_has_registers_) words.push_back(PERF_SAMPLE_REGS_ABI_64);
  for (int i = 0; clock_has_registers_ && i < 24; ++i) {
    if ((kUserRegisters >> i & 1) != 0) words.push_back(registers[i]);
  }
  Add(RecordBytes(PERF_RECORD_SAMPLE, Words(words), PERF_RECORD_MISC_USER));
}

void CaptureWriter::AddSample(Pmu pmu, const std::vector<uint64_t>& registers,
                              const Moment& moment) {
  AddPayload(pmu, Payload(caps_, registers), moment, registers.at(1));
}

void CaptureWriter::AddPayload(Pmu pmu, std::string_view payload, const Moment& moment,
                               uint64_t ip) {
  const int mode = ip >> 63 != 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
  const std::string entries = moment.whole_chain.empty()
                                  ? Words({PERF_CONTEXT_USER, ip}) + Words(moment.callers)
                                  : Words(moment.whole_chain);
  const std::string chain = call_chains_ ? Words({entries.size() / 8}) + entries : "";
  Add(RecordBytes(PERF_RECORD_SAMPLE,
                  absl::StrCat(Words({ip, PidAndTid(moment), moment.time, IdOf(pmu), moment.cpu,
                                      moment.period}),
                               chain, U32(payload.size()), payload),
                  mode | PERF_RECORD_MISC_EXACT_IP));
}

void CaptureWriter::AddRecord(uint32_t type, std::string_view body, const Moment& moment,
                              uint16_t misc) {
  Add(RecordBytes(
      type, absl::StrCat(body, Words({PidAndTid(moment), moment.time, IdOf(Pmu::kOp), moment.cpu})),
      misc));
}

void CaptureWriter::AddName(uint32_t tid, const std::string& name, const Moment& moment,
                            uint16_t misc) {
  AddRecord(PERF_RECORD_COMM, U32(moment.pid) + U32(tid) + Terminated(name), moment, misc);
}

void CaptureWriter::AddMapping(const Mapping& mapping, const Moment& moment) {
  AddRecord(PERF_RECORD_MMAP,
            Words({PidAndTid(moment), mapping.start, mapping.size, mapping.file_offset}) +
                Terminated(mapping.path),
            moment, PERF_RECORD_MISC_USER | (mapping.is_data ? PERF_RECORD_MISC_MMAP_DATA : 0));
}

}  // namespace pmukit::ibs::test
