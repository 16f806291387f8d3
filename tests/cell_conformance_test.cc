// Against the corpus: OProfile's catalogues, and the output of OProfile, Linux and libpfm with the
// hardware stubbed out. A value that starts with '!' is wrong or disputed, and is not compared.

#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/cell/event_names.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/oprofile/cell_masks.h"
#include "pmukit/cell/oprofile/lint.h"
#include "pmukit/cell/plan.h"
#include "pmukit/cell/signal.h"
#include "pmukit/cell/spu_interval.h"
#include "pmukit/cell/spu_trace.h"
#include "pmukit/cell/unit_mask.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/tests/corpus_table.h"

namespace pmukit::cell {
namespace {

using testing::HasSubstr;
using Texts = std::vector<std::string>;

uint64_t Number(const std::string& text) { return std::stoull(text, nullptr, 0); }
Texts Split(const std::string& text, char separator = ',') {
  return absl::StrSplit(text, separator);
}
std::string CellFolder() { return Corpus() + "/cell/oprofile-0.9.9/ppc64/cell-be"; }

void ExpectEqual(uint64_t ours, const std::string& theirs, uint64_t compared = UINT64_MAX) {
  if (theirs[0] != '!' && theirs != "-") {
    EXPECT_EQ(ours & compared, Number(theirs) & compared);
  }
}

// The word that a counter reads, and the rest of its control word.
uint64_t Meaning(uint64_t control, uint64_t group_control) {
  if (control == 0x42c00000) return control;
  return (control & 0x7fffffff) | (group_control >> (control >> 31 != 0 ? 28 : 30) & 3) << 32;
}

void ExpectSameCounters(const Run& run, const std::string& controls,
                        const std::string& group_control) {
  if (group_control[0] == '!' || controls == "-") return;
  const Texts each = Split(controls);
  for (size_t i = 0; i < each.size(); ++i) {
    EXPECT_EQ(Meaning(run.pm07_control[i], run.group_control),
              Meaning(Number(each[i]), Number(group_control)))
        << i;
  }
}

TEST(CellConformanceTest, EveryCatalogueHasItsTotals) {
  std::vector<CorpusRow> rows = CorpusTable("cell/golden_parse.tsv");
  ASSERT_EQ(rows.size(), 80);
  for (CorpusRow& row : rows) {
    SCOPED_TRACE(row["cpu"]);
    const oprofile::Catalog catalog =
        Must(oprofile::Load(absl::StrCat(Corpus(), "/cell/", row["root"], "/", row["cpu"])));
    std::map<std::string, uint64_t> totals = {{"events", catalog.events.size()},
                                              {"unit_masks", catalog.masks.size()}};
    std::set<std::string_view> names;
    for (const oprofile::Event& event : catalog.events) {
      totals["distinct_names"] += names.insert(event.name).second ? 1 : 0;
      totals["sum_event_numbers"] += event.number;
      totals["sum_minimums"] += event.minimum;
    }
    for (const oprofile::Mask& mask : catalog.masks) {
      for (const oprofile::MaskEntry& entry : mask.entries) {
        totals["mask_entries"] += 1;
        totals["named_entries"] += entry.name.empty() ? 0 : 1;
        totals["sum_entry_values"] += entry.value;
      }
    }
    for (const auto& [key, total] : totals) EXPECT_EQ(total, Number(row.at(key))) << key;
    EXPECT_EQ(names.empty() ? "-" : catalog.events.front().name, row["first_event"]);
    EXPECT_EQ(names.empty() ? "-" : catalog.events.back().name, row["last_event"]);
    EXPECT_EQ(catalog.findings.size(), row["events"] == "0" ? 1 : 0) << "only an empty one warns";
  }
}

TEST(CellConformanceTest, TheFragmentLoadsAndLintFindsTheKnownQuirks) {
  const oprofile::Catalog fragment = Must(oprofile::Load(Corpus() + "/cell/pasted_fragment"));
  EXPECT_EQ(fragment.events.size(), 95);
  EXPECT_EQ(fragment.findings.size(), 2);
  const std::vector<Finding> findings = Must(oprofile::Lint(CellFolder()));
  ASSERT_EQ(findings.size(), 27 + 1);
  EXPECT_THAT(findings.back().message, HasSubstr("duplicate of line 516"));
}

TEST(CellConformanceTest, TheBuiltInTableAgreesWithOprofile) {
  const oprofile::Catalog catalog = Must(oprofile::Load(CellFolder()));
  const EventNames built_in;
  const EventNames from_file(catalog);
  std::set<uint32_t> renamed;
  for (const oprofile::Event& event : catalog.events) {
    SCOPED_TRACE(event.number);
    const EventNames::Entry& entry =
        built_in.entries()[Must(built_in.Find(absl::StrCat(event.number)))];
    EXPECT_EQ(FindSignal(event.number)->oprofile_name, event.name);
    EXPECT_EQ(from_file.entries()[&event - catalog.events.data()].name, entry.name);
    if (entry.name != event.name) renamed.insert(event.number);
    EXPECT_EQ(entry.minimum, event.minimum);
    EXPECT_EQ(internal::DefaultMaskOf(event.number), catalog.MaskOf(event).value().default_value);
  }
  EXPECT_THAT(renamed, testing::ElementsAre(3207, 3214, 3419, 8127, 8322, 8422));
  EXPECT_EQ(Must(from_file.ParseSpec("stcx_miss_th1")).signal, 3214);
  const auto summary = [](const std::vector<oprofile::Mask>& masks) {
    std::multiset<std::string> lines;
    for (const oprofile::Mask& mask : masks) {
      for (const oprofile::MaskEntry& entry : mask.entries) {
        lines.insert(absl::StrCat(mask.name, " ", mask.default_value, " ", entry.value));
      }
    }
    return lines;
  };
  EXPECT_EQ(summary(oprofile::internal::CellMasks()), summary(catalog.masks));
}

TEST(CellConformanceTest, TheBuiltInTableAgreesWithLibpfm) {
  std::vector<CorpusRow> rows = CorpusTable("cell/golden_signals.tsv");
  ASSERT_EQ(rows.size(), 436);
  const std::map<std::string, std::string> counts = {
      {"occurrence", "edges"}, {"cumulative", "cycles"}, {"both", "either"}};
  for (CorpusRow& row : std::span(rows).subspan(1)) {
    SCOPED_TRACE(row["number"]);
    const Signal& signal = *FindSignal(Number(row["number"]));
    const Group& group = *GroupOf(signal.number);
    EXPECT_EQ(signal.libpfm_name, row["libpfm_name"]);
    EXPECT_EQ(NameOf(signal.counts), counts.at(row["count_type"]));
    ExpectEqual(group.bus_type, row["bus_type"]);
    ExpectEqual(group.ps3_group, row["ps3_lv1_group"]);
    int words = 0;
    for (const std::string& word : Split(row["bus_words"])) {
      words |= word == "-" ? 0xf : 1 << Number(word);
    }
    EXPECT_EQ(group.words, words);
  }
}

absl::StatusOr<std::vector<Event>> OprofileEvents(CorpusRow& row) {
  std::vector<Event> events;
  for (const std::string& spec : Split(row["specs"], ' ')) {
    // OProfile takes the first event of a name; we would ask which is meant.
    const auto event =
        EventNames().ParseSpec(Split(row["events"])[events.size()] + spec.substr(spec.find(':')));
    if (!event.ok()) return event.status();
    events.push_back(*event);
  }
  return events;
}

TEST(CellConformanceTest, RunsAgreeWithOprofileAndLinux) {
  const std::map<std::string, std::string> causes = {{"count_below_minimum", "minimum"},
                                                     {"invalid_unit_mask", "the mask"},
                                                     {"duplicate", "duplicate"}};
  int compared = 0;
  for (CorpusRow& row : CorpusTable("cell/golden_oprofile.tsv")) {
    SCOPED_TRACE(row["id"]);
    auto events = OprofileEvents(row);
    const absl::StatusOr<Plan> plan = events.ok() ? MakePlan(*events) : events.status();
    if (causes.contains(row["verdict"])) {
      EXPECT_THAT(ErrorOf(plan), HasSubstr(causes.at(row["verdict"])));
    } else if (row["verdict"] == "no_counter" || row["verdict"] == "!ok") {
      EXPECT_GT(Must(plan).runs.size(), 1);
    }
    if (row["verdict"] != "ok") continue;  // The rest is OProfile's policy, not the hardware's.
    ++compared;
    ASSERT_EQ(Must(plan).runs.size(), 1);
    const cell::Run& run = plan->runs[0].run;
    ExpectSameCounters(run, row["pm07_control"], row["group_control"]);
    // Linux forgets the count mode of SPU events, and gives a type only to the words that it reads.
    ExpectEqual(run.pm_control, row["pm_control"], row["mode"] == "spu_event" ? ~0xc0000U : ~0U);
    const bool upper_half_only =
        run.route_count > 0 && run.routes[0].group / 10 == 7 && run.group_control >> 30 & 1;
    ExpectEqual(run.debug_bus_control, row["debug_bus_control"],
                upper_half_only ? 0x33000000 : ~0U);
    ExpectEqual(run.pm_status, row["pm_status"]);
    ExpectEqual(run.pm_interval, row["pm_interval"]);
    for (size_t i = 0; i < events->size(); ++i) {
      ExpectEqual(run.reset[i], Split(row["reset_values"])[i]);
    }
    std::set<std::string> routes;
    for (Route route : run.routing()) {
      if (route.group == 43) route.spe = 0;  // Linux starts by tracing SPE 0, whichever it counts.
      routes.insert(ToString(route));
    }
    const Texts theirs = row["routing"] == "-" ? Texts() : Split(row["routing"]);
    EXPECT_EQ(routes, std::set(theirs.begin(), theirs.end()));
    for (Event& event : *events) event.signal = OnThread1(event.signal);
    ExpectSameCounters(*PackRun(*events), row["pm07_control_thread1"], row["group_control"]);
  }
  EXPECT_EQ(compared, 60);
}

TEST(CellConformanceTest, RunsAgreeWithLibpfm) {
  int compared = 0;
  for (CorpusRow& row : CorpusTable("cell/golden_libpfm.tsv")) {
    SCOPED_TRACE(row["id"]);
    const Width width = row["width"] == "16" ? Width::k16 : Width::k32;
    std::vector<Event> events;
    for (const std::string& text : Split(row["events"], ' ')) {
      const Texts parts = Split(text, ':');
      Event& event =
          events.emplace_back(Must(EventNames().ParseSpec(parts[0] + ":::" + row["kernel_user"])));
      event.spe = Number(parts[1]);
      event.positive = parts[2] == "1";
    }
    // libpfm takes both halves of a pair for one word.
    ASSERT_EQ(PackRun(events, width).ok(),
              row["verdict"] == "ok" && !absl::StrContains(row["flags"], "L2"));
    if (row["verdict"] != "ok" || row["flags"] != "-") continue;
    ++compared;
    for (size_t i = 0; i < events.size(); ++i) {
      if (events[i].signal != kCycles) events[i].word = Number(Split(row["bus_words"])[i]);
    }
    const cell::Run run = *PackRun(events, width);
    ExpectSameCounters(run, row["pm07_control"], row["group_control"]);
    ExpectEqual(run.pm_control, row["pm_control"]);
    // libpfm gives a type only to the first word of a pair, and a constant to the lanes.
    ExpectEqual(run.debug_bus_control, row["debug_bus_control"],
                absl::StrContains(row["events"], "7110:") ? 0xcc000000 : 0xff000000);
  }
  EXPECT_EQ(compared, 45);
}

TEST(CellConformanceTest, IntervalsAndRecordsAgreeWithLinux) {
  std::vector<CorpusRow> intervals = CorpusTable("cell/golden_lfsr.tsv");
  std::vector<CorpusRow> records = CorpusTable("cell/golden_trace.tsv");
  ASSERT_EQ(intervals.size() + records.size(), 21 + 9);
  for (CorpusRow& row : intervals) {
    ExpectEqual(SpuIntervalFor(Number(row["count"])).cycles, row["steps_to_end"]);
    ExpectEqual(SpuIntervalFor(Number(row["count"])).firmware_argument(), row["firmware_argument"]);
  }
  for (CorpusRow& row : records) {
    const TraceRecord record = {Number(row["bits_0_63"]), Number(row["bits_64_127"])};
    for (size_t spu = 0; spu < 8; ++spu) {
      ExpectEqual(record.pcs()[spu], Split(row["spu_cycles_pcs"])[spu]);
    }
    ExpectEqual(record.event_pc(), row["spu_event_pc"]);
  }
}

}  // namespace
}  // namespace pmukit::cell
