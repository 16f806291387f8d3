// `plan` and `check`.

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ebb/alternatives.h"
#include "pmukit/ebb/catalog.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/perf_event.h"
#include "pmukit/ebb/plan.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/short_period.h"
#include "pmukit/tools/cli/plan_facts.h"
#include "pmukit/tools/ebb/catalog_arguments.h"
#include "pmukit/tools/ebb/commands.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::RowBuilder;
using internal::Table;

absl::Status InEvent(size_t index, const absl::Status& status) {
  return {status.code(), absl::StrCat("event ", index + 1, ": ", status.message())};
}

class ExcludeArgument {
 public:
  explicit ExcludeArgument(std::set<std::string> usual) : names_(std::move(usual)) {}

  void Declare(Arguments& arguments) {
    arguments.AddChoices({"--exclude", "Where not to count"},
                         {"user", "kernel", "hv", "idle", "none"}, names_);
  }

  absl::StatusOr<ebb::Exclude> Parse() const {
    if (names_.contains("none") && names_.size() > 1) {
      return WrongUsage("--exclude: 'none' must stand alone");
    }
    return ebb::Exclude{names_.contains("user"), names_.contains("kernel"), names_.contains("hv"),
                        names_.contains("idle")};
  }

 private:
  std::set<std::string> names_;
};

struct CodeCells {
  Cell asked = {};
  Cell alternative = {};
  Cell both = {};  // For text.
};

CodeCells CodeCellsOf(const ebb::PlannedCounter& planned, std::span<const ebb::Counter> requests) {
  if (!planned.request) return {};
  const ebb::Event asked = requests[*planned.request].event;
  const std::optional<uint64_t> other =
      ebb::internal::AlternativeTaken(asked, planned.counter.event);
  if (!other) return {.asked = Hex(asked.code)};
  return {Hex(asked.code), Hex(*other), absl::StrCat(Hex(*other), " for ", Hex(asked.code))};
}

class PlanCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add(
        {"EVENT",
         "NAME or CODE, then /CONFIG1 and :PERIOD if wanted; without a period it only counts", "",
         true},
        texts_);
    catalog_.Declare(arguments, std::nullopt);
    exclude_.Declare(arguments);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Cpu cpu, catalog_.Cpu());
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Catalog catalog, catalog_.Catalog(cpu, console));
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Exclude exclude, exclude_.Parse());
    if (exclude.user && exclude.kernel && exclude.hypervisor) {
      console.Warn({"--exclude leaves nowhere to count"});
    }
    std::vector<ebb::Counter> requests;
    for (const std::string& text : texts_) {
      const absl::StatusOr<ebb::Counter> request = catalog.ParseCounter(text);
      if (!request.ok()) return InEvent(requests.size(), request.status());
      requests.push_back(*request);
    }
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Plan plan, MakePlan(cpu, requests));
    WarnOfShortPeriods(plan, console);
    RowBuilder groups("groups");
    for (size_t i = 0; i < plan.groups.size(); ++i) {
      groups.Next()
          .Add("group", "Group", i + 1)
          .Add("why_apart", "Apart from group 1 because",
               Cell::UnlessEmpty(plan.groups[i].why_apart))
          .AddInner("events", "Events", Inner(EventsOf(plan.groups[i], requests, exclude)));
    }
    Document document = {{{"cpu", "CPU", NameOf(cpu)},
                          {"exclude", "Exclude", NamesOf(exclude)},
                          {"group_count", "Groups", plan.groups.size()}},
                         {groups.Take()},
                         "groups.events"};
    AddLowerBound(plan.groups.size(), plan.lower_bound, document);
    return document;
  }

  Table EventsOf(const ebb::PlannedGroup& group, const std::vector<ebb::Counter>& requests,
                 ebb::Exclude exclude) const {
    RowBuilder rows;
    for (const ebb::PlannedCounter& planned : group.counters) {
      const std::optional<ebb::Period> period = planned.counter.period;
      const perf_event_attr attr =
          ToAttr(planned.counter.event, &planned == group.counters.data(), exclude);
      const CodeCells codes = CodeCellsOf(planned, requests);
      rows.Next()
          .Add("name", "Event", NameOfRequest(planned.request))
          .Add("", "Alternative code", codes.both)
          .Add("pmc", "PMC", planned.pmc)
          .Add("period", "Period", period ? period->events() : Cell())
          .Add("preload", "Preload", Hex(period ? period->preload() : 0, 32))
          .Add("attr.type", "", attr.type)
          .Add("attr.config", "config", Hex(attr.config, 64))
          .Add("attr.config1", "config1", Hex(attr.config1, 64))
          .Add("attr.pinned", "pinned", attr.pinned != 0)
          .Add("attr.exclusive", "exclusive", attr.exclusive != 0)
          .Add("attr.disabled", "disabled", attr.disabled != 0)
          .Add("attr.exclude_user", "", attr.exclude_user != 0)
          .Add("attr.exclude_kernel", "", attr.exclude_kernel != 0)
          .Add("attr.exclude_hv", "", attr.exclude_hv != 0)
          .Add("attr.exclude_idle", "", attr.exclude_idle != 0)
          .Add("code", "", codes.asked)
          .Add("alternative_code", "", codes.alternative);
    }
    return rows.Take();
  }

  // It is no error, since a program may have a handler of its own.
  void WarnOfShortPeriods(const ebb::Plan& plan, Console& console) const {
    std::set<size_t> too_short;
    for (const ebb::PlannedGroup& group : plan.groups) {
      for (const auto& [request, pmc, counter] : group.counters) {
        if (request && ebb::internal::IsTooShort(counter.event, counter.period)) {
          too_short.insert(*request);
        }
      }
    }
    for (const size_t index : too_short) {
      console.Warn({absl::StrCat("event ", index + 1, " (", NameOfRequest(index), ") ",
                                 ebb::internal::WhyTooShort(), "; the runtime refuses it")});
    }
  }

  std::string NameOfRequest(std::optional<size_t> index) const {
    return index ? texts_[*index].substr(0, texts_[*index].find(':')) : "(PMC4 companion)";
  }

  static std::vector<std::string> NamesOf(ebb::Exclude exclude) {
    std::vector<std::string> names = {exclude.user ? "user" : "", exclude.kernel ? "kernel" : "",
                                      exclude.hypervisor ? "hv" : "", exclude.idle ? "idle" : ""};
    std::erase(names, "");
    return names;
  }

  std::vector<std::string> texts_;
  CatalogArguments catalog_;
  ExcludeArgument exclude_{{"kernel", "hv", "idle"}};
};

class CheckCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"CODE", "Raw codes, each with /CONFIG1 if wanted, leader first", "", true},
                  texts_);
    arguments.Add({"--cpu", kCpuHelp, "NAME", true}, cpu_);
    exclude_.Declare(arguments);
    arguments.Add({"--bare-metal", "Linux is the hypervisor, not a guest or partition"},
                  bare_metal_);
  }

  absl::StatusOr<Document> MakeDocument(Console& /*console*/) override {
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Cpu cpu, ebb::ParseCpu(*cpu_));
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Exclude exclude, exclude_.Parse());
    std::vector<ebb::Event> events;
    for (const std::string& text : texts_) {
      const absl::StatusOr<ebb::Event> event = ebb::ParseEvent(text);
      if (!event.ok()) return InEvent(events.size(), event.status());
      events.push_back(*event);
    }
    const Packed<ebb::Group, ebb::Refusal> group = PackGroup(
        cpu, events, exclude, bare_metal_ ? ebb::Platform::kBareMetal : ebb::Platform::kGuest);
    if (!group.ok()) return ToStatus(group.refusal(), cpu, events);
    return Document{{
        {"cpu", "CPU", NameOf(cpu)},
        {"pmcs", "PMCs",
         std::vector<int64_t>(group->pmcs.data(), group->pmcs.data() + events.size())},
        {"mmcr0", "MMCR0", Hex(group->mmcr0, 64)},
        {"mmcr1", "MMCR1", Hex(group->mmcr1, 64)},
        {"mmcr2", "MMCR2", Hex(group->mmcr2, 64)},
        {"mmcra", "MMCRA", Hex(group->mmcra, 64)},
        {"mmcr3", "MMCR3", Hex(group->mmcr3, 64)},
    }};
  }

  std::vector<std::string> texts_;
  std::optional<std::string> cpu_;
  ExcludeArgument exclude_{{"none"}};
  bool bare_metal_ = false;
};

}  // namespace

Verb EbbPlanVerb() {
  return {"plan", "Choose counters and groups, and give each perf_event_attr and preload",
          "--cpu power9 cycles:1000000 PM_LD_MISS_L1:5000 instructions",
          std::make_shared<PlanCommand>()};
}

Verb EbbCheckVerb() {
  return {"check", "Say what Linux makes of a group of raw codes, or why it refuses",
          "--cpu power9 --exclude kernel,hv,idle 0x800000000001001e 0x80000000000500fa",
          std::make_shared<CheckCommand>()};
}

}  // namespace pmukit::cli
