#include "pmukit/cell/event_names.h"

#include "absl/strings/ascii.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/misnomers.h"
#include "pmukit/cell/signal.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/text/names.h"

namespace pmukit::cell {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Event Spec(std::string_view text) { return Must(EventNames().ParseSpec(text)); }
std::string Error(std::string_view text, Width width = Width::k32) {
  return ErrorOf(EventNames().ParseSpec(text, width));
}

TEST(EventNamesTest, ReachesEventsInEveryWay) {
  for (const char* text :
       {"8328", "0x2088", "Data_PLG@83", " data_plg @ 83 ", "BIF_IOIF0_DATA_PLG_2"}) {
    EXPECT_EQ(Spec(text).signal, 8328) << text;
  }
  EXPECT_EQ(Spec("Type_A_Transfer").signal, 8118);
  EXPECT_EQ(Spec("WDA_DTRC_TRCGRPF(9)").signal, 6409);
  EXPECT_EQ(Spec("0").signal, kCycles);
  EXPECT_THAT(Error("Data_PLG"), AllOf(HasSubstr("8116"), HasSubstr("8328"), HasSubstr("8428")));
  EXPECT_THAT(Error("DL1_Mis"), HasSubstr("did you mean DL1_Miss"));
  EXPECT_THAT(Error("DL1_Miss@21"), HasSubstr("group 21 has no event"));
}

TEST(EventNamesTest, ShowsRightNamesAndTakesTheWrongOnes) {
  const std::tuple<uint32_t, const char*, const char*> cases[] = {
      {3207, "larx_miss_th1", "L2_LWARX_LDARX_MISS_TH0"},
      {3214, "stcx_miss_th1", "L2_STWCX_STDCX_MISS_TH0"},
      {3419, "STCX_MISS_TH2", "L2_STWCX_STDCX_MISS_TH1"},
      {8127, "lnog_env_sent", "long_env_sent"},
      {8322, "cmd_credit_only_PLG@83", "BIF_IOIF0_DATA_CREDIT_ONLY_PLG_2"},
      {8422, "cmd_credit_only_plg@84", "BIF_IOIF1_DATA_CREDIT_ONLY_PLG_2"}};
  const EventNames names;
  for (const auto& [number, wrong, right] : cases) {
    EXPECT_EQ(FindSignal(number)->name(), right);
    EXPECT_EQ(Spec(wrong).signal, number);
    EXPECT_EQ(Spec(right).signal, number);
    EXPECT_THAT(internal::MisnomerWarnings(names, wrong), ElementsAre(HasSubstr(right)));
    EXPECT_THAT(internal::MisnomerWarnings(names, right), ElementsAre());
  }
  EXPECT_THAT(Error("cmd_credit_only_PLG"), AllOf(HasSubstr("8322"), HasSubstr("8422")));
  EXPECT_EQ(Spec("Cmd_Credit_Only_PLG").signal, 8120);
  EXPECT_THAT(internal::MisnomerWarnings(names, "Cmd_Credit_Only_PLG"), ElementsAre());
}

TEST(EventNamesTest, ANameOfTwoSignalsGoesToTheOneThatItDescribes) {
  EXPECT_EQ(FindSignal(2221)->name(), "L1_DCACHE_MISS_TH1");
  EXPECT_EQ(Spec("l1_dcache_miss_th1").signal, 2221);
  EXPECT_EQ(Spec("DATA_ERAT_MISS_TH1").signal, 2218);
  EXPECT_EQ(Spec("data_erat_miss_th1@22").signal, 2218);
  EXPECT_THAT(internal::MisnomerWarnings(EventNames(), "DATA_ERAT_MISS_TH1:10000"),
              ElementsAre(AllOf(HasSubstr("2218"), HasSubstr("L1_DCACHE_MISS_TH1 (2221"))));
}

TEST(EventNamesTest, NoRightNameTakesOverAnOldOne) {
  for (const internal::Misnomer& misnomer : internal::kMisnomers) {
    for (const Signal& signal : AllSignals()) {
      if (signal.number == misnomer.number) continue;
      EXPECT_FALSE(pmukit::internal::SameName(misnomer.right, signal.oprofile_name) ||
                   pmukit::internal::SameName(misnomer.right, signal.libpfm_name))
          << signal.number;
    }
  }
}

TEST(EventNamesTest, NoNameHasAnotherThreadThanItsDescription) {
  for (const Signal& signal : AllSignals()) {
    const std::string name = absl::AsciiStrToLower(signal.name());
    if (name.size() < 4 || name.substr(name.size() - 4, 3) != "_th") continue;
    EXPECT_THAT(std::string(signal.description), HasSubstr(std::string("thread ") + name.back()))
        << name;
  }
}

TEST(EventNamesTest, ReadsEveryField) {
  EXPECT_EQ(Spec("lcl_strg_bsy:0x2710:0x6140:0:1"),
            (Event{4105, 10000, false, false, 6, 2, CountMode::kProblem}));
  EXPECT_EQ(Spec("lcl_strg_bsy:10000:edges,Negative,SPE6+word2:0"),
            Spec("lcl_strg_bsy:0x2710:0x6140:0:1"));
  EXPECT_EQ(Spec("Branch_Commit::::"), (Event{.signal = 2100, .cycles = false}));
  EXPECT_EQ(Spec("7109::0xc3").word, 2);
  EXPECT_EQ(Spec("4359::0x167").word, 2);
  EXPECT_EQ(Spec("5200::0x3042").spe, 3);
  EXPECT_EQ(Spec("CYCLES::0:0:0").mode, CountMode::kHypervisor);
  EXPECT_EQ(Spec("CYCLES::0:1:0").mode, CountMode::kSupervisor);
}

TEST(EventNamesTest, RefusesMeaninglessMasksAndCounts) {
  for (const char* mask :
       {"0", "0x1", "0x22", "0x33", "0x43", "0x2b", "0x1023", "0x123", "0x27", "0x100000023"}) {
    EXPECT_THAT(Error(std::string("DL1_Miss:10000:") + mask), HasSubstr("the default is 0x23"))
        << mask;
  }
  EXPECT_THAT(Error("DL1_Miss::edges"), HasSubstr("some of cycles, positive"));
  EXPECT_THAT(Error("DL1_Miss::word0,word1"), HasSubstr("both word0 and word1"));
  EXPECT_THAT(Error("CYCLES::1"), HasSubstr("mean nothing"));
  EXPECT_THAT(Error("DL1_Miss:9999"), HasSubstr("minimum of 10000"));
  EXPECT_THAT(Error("DL1_Miss:4294977296"), HasSubstr("above 4294967295"));
  EXPECT_THAT(Error("DL1_Miss:-1"), HasSubstr("'-1' is not"));
  EXPECT_THAT(Error("DL1_Miss:::2"), HasSubstr("0 or 1"));
  EXPECT_THAT(Error("DL1_Miss:::::"), HasSubstr("no further field"));
  EXPECT_EQ(Error("CYCLES:60000", Width::k16), "OK");
  EXPECT_EQ(Error("SPU_CYCLES:600000", Width::k16), "OK");
}

}  // namespace
}  // namespace pmukit::cell
