#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/event_names.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/aie/trace/designs/meaning.h"

namespace pmukit::aie::trace::internal {
namespace {

using aie::internal::EventName;
using Severity = Finding::Severity;
using Word = Configuration::Word;

// The last moment at which each event can be raised, as the order of a write.
class Triggers {
 public:
  static constexpr size_t kNever = 0;
  static constexpr size_t kAnyTime = SIZE_MAX;

  explicit Triggers(const Configuration& configuration) : configuration_(configuration) {
    // One line can drive another, so this goes on until nothing changes.
    std::array<size_t, kBroadcastLines> before;
    do {
      before = lines_;
      for (const auto& [site, line] : configuration.broadcasters()) {
        lines_[line] =
            std::max(lines_[line], LastTime(site, configuration.BroadcastAt(site, line)));
      }
    } while (lines_ != before);
  }

  size_t LastTime(Site site, int event) const {
    const Device device = configuration_.array().device;
    const std::string_view name = EventName(device, site.module, event);
    if (event == 0 || name.empty()) return kNever;
    const size_t generated = configuration_.GeneratedAt(site, event);
    if (const auto line = BroadcastLineOf(device, site.module, event)) {
      return std::max(generated, lines_[*line]);
    }
    return name.starts_with("USER_EVENT_") ? generated : kAnyTime;
  }

 private:
  const Configuration& configuration_;
  std::array<size_t, kBroadcastLines> lines_ = {};
};

class UnitChecker {
 public:
  UnitChecker(const Configuration& configuration, const Triggers& triggers, Site site,
              std::vector<Finding>& findings)
      : configuration_(configuration),
        triggers_(triggers),
        site_(site),
        at_(site.module),
        setup_(SetupAt(configuration, site)),
        control_(Read(at_.control0())),
        findings_(findings) {}

  void Check() {
    const int column = setup_.unplaced ? setup_.unplaced->column.value_or(0) : site_.tile.column;
    if (column >= configuration_.array().columns || site_.tile.row >= configuration_.array().rows) {
      Add(Severity::kError, control_, "the array has no such tile");
    }
    if (!control_.unknown) CheckMode();
    if (!control_.unknown && configuration_.shows_triggers) CheckTriggers();
    CheckEvents();
    CheckPackets();
  }

 private:
  Word Read(uint32_t offset) const { return configuration_.Read(site_.tile, offset); }

  // A register that was never written has no line, so the unit's first write stands in.
  void Add(Severity severity, const Word& word, std::string_view message) {
    const size_t line =
        word.order != 0
            ? word.line
            : std::max({control_.line, Read(at_.events(0)).line, Read(at_.events(4)).line});
    findings_.push_back(
        {severity, line, absl::StrCat(configuration_.NameOf(site_), ": ", message)});
  }

  void CheckMode() {
    const uint32_t mode = Control0(control_.value).Get<"Mode">();
    const bool has_execution = configuration_.array().device != Device::kAie2ps;
    if (mode == 0 || (mode == 1 && site_.module == Module::kCore)) return;
    if (mode >= std::size(kModes)) {
      Add(Severity::kError, control_, absl::StrCat("there is no trace mode ", mode));
    } else if (site_.module != Module::kCore || !has_execution) {
      Add(Severity::kError, control_,
          absl::StrCat("this module lacks ", kModes[mode].name, " mode",
                       site_.module == Module::kCore ? "" : "; only a core has a choice of mode"));
    } else {
      Add(Severity::kWarning, control_,
          "execution mode has no public description, so pmukit cannot decode it");
    }
  }

  std::string WhyNever(int event) const {
    const std::string name = MeaningOf(configuration_, site_, event).event.hardware_name;
    const auto line = BroadcastLineOf(configuration_.array().device, site_.module, event);
    return line ? absl::StrCat(name, ": no event that is raised drives broadcast line ", *line)
                : name;
  }

  void CheckTriggers() {
    const int start = Control0(control_.value).Get<"Start">();
    const int stop = Control0(control_.value).Get<"Stop">();
    const size_t start_time = triggers_.LastTime(site_, start);
    if (start == 0) {
      Add(Severity::kError, control_, "it has no start event, so its trace will be empty");
    } else if (start_time == Triggers::kNever) {
      Add(Severity::kError, control_, "nothing raises its start event, " + WhyNever(start));
    } else if (start_time < control_.order) {
      Add(Severity::kError, control_, "its start event is raised only before the unit is set up");
    } else if (const Meaning meaning = MeaningOf(configuration_, site_, start);
               !meaning.flaw.empty()) {
      Add(meaning.never_fires ? Severity::kError : meaning.severity, control_,
          "its start event may never come: " + meaning.flaw);
    }
    constexpr std::string_view kUnflushed = "; its last events may never leave the unit";
    if (stop == 0) {
      Add(Severity::kWarning, control_, absl::StrCat("it has no stop event", kUnflushed));
    } else if (stop == start) {
      Add(Severity::kError, control_, "its start and stop events are the same");
    } else if (const size_t stop_time = triggers_.LastTime(site_, stop);
               stop_time >= control_.order && stop_time < start_time &&
               start_time != Triggers::kAnyTime) {
      Add(Severity::kWarning, control_,
          absl::StrCat("its stop event is raised only before its start", kUnflushed));
    } else if (stop_time < control_.order) {
      Add(Severity::kWarning, control_,
          absl::StrCat("nothing raises its stop event, ", WhyNever(stop), kUnflushed));
    }
  }

  void CheckEvents() {
    std::map<std::string, int> positions;
    bool marks[2] = {};
    bool can_fire = false;
    for (int position = 0; position < kPositions; ++position) {
      if (!setup_.events[position]) continue;
      const TracedEvent& event = *setup_.events[position];
      const Word word = Read(at_.events(position));
      const std::string subject = absl::StrCat("position ", position, " has ", event.hardware_name);
      const Meaning meaning = MeaningOf(configuration_, site_, event.number);
      const auto [first, is_new] = positions.try_emplace(event.name, position);
      if (!meaning.flaw.empty()) {
        Add(meaning.severity, word, absl::StrCat(subject, ", but ", meaning.flaw));
      } else if (configuration_.shows_triggers &&
                 triggers_.LastTime(site_, event.number) == Triggers::kNever) {
        Add(Severity::kWarning, word, absl::StrCat(subject, ", which nothing raises"));
      } else if (!is_new) {
        Add(Severity::kWarning, word,
            absl::StrCat("positions ", first->second, " and ", position, " both trace ",
                         event.name));
      }
      can_fire |= !meaning.never_fires;
      marks[0] |= event.signal == Signal::kInstructionEvent0;
      marks[1] |= event.signal == Signal::kInstructionEvent1;
    }
    if (!can_fire && setup_.mode != Mode::kExecution && !Read(at_.events(0)).unknown) {
      Add(Severity::kError, Read(at_.events(0)),
          positions.empty() ? "it traces no event" : "none of its events can fire");
    }
    if (marks[0] != marks[1]) {
      Add(Severity::kNote, Read(at_.events(0)),
          "calls are timed only with both INSTR_EVENT_0 and INSTR_EVENT_1");
    }
  }

  void CheckPackets() {
    const Word packet = Read(at_.control1());
    const Word of_core = Read(TraceRegisters(Module::kCore).control1());
    const Word core_control = Read(TraceRegisters(Module::kCore).control0());
    if (site_.module == Module::kMemory && core_control.value != 0 && !packet.unknown &&
        !of_core.unknown &&
        Control1(packet.value).Get<"Type">() == Control1(of_core.value).Get<"Type">()) {
      Add(Severity::kError, packet,
          "its packets have the core's type, so the two traces cannot be told apart");
    }
    if (configuration_.unrouted.contains(site_)) {
      Add(Severity::kError, control_,
          "no flow leads from its Trace port, so its packets reach no buffer");
    }
  }

  const Configuration& configuration_;
  const Triggers& triggers_;
  Site site_;
  TraceRegisters at_;
  UnitSetup setup_;
  Word control_;
  std::vector<Finding>& findings_;
};

// The compiler refuses these in aie.trace ops, which MlirDevice checks. Among register writes they
// work, but only if both units' packets take one route.
void CheckPacketIds(const Configuration& configuration, std::vector<Finding>& findings) {
  std::map<int, Site> owners;
  for (const Site site : configuration.units()) {
    const Word packet = configuration.Read(site.tile, TraceRegisters(site.module).control1());
    if (packet.unknown || Control1(packet.written).Get<"Id">() == 0) continue;
    const auto [owner, is_new] = owners.try_emplace(Control1(packet.value).Get<"Id">(), site);
    if (is_new) continue;
    findings.push_back({Severity::kWarning, packet.line,
                        absl::StrCat(configuration.NameOf(site), ": its packet id, ", owner->first,
                                     ", is also that of ", configuration.NameOf(owner->second),
                                     ", so no switch can route the two apart")});
  }
}

}  // namespace

std::vector<Finding> Check(const Configuration& configuration) {
  std::vector<Finding> findings = configuration.findings;
  const Triggers triggers(configuration);
  for (const Site site : configuration.units())
    UnitChecker(configuration, triggers, site, findings).Check();
  if (configuration.checks_packet_ids) CheckPacketIds(configuration, findings);
  return findings;
}

}  // namespace pmukit::aie::trace::internal
