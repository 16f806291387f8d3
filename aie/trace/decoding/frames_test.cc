// The layers below time: files of words, packets and frames, and the encoder that writes them.

#include "pmukit/aie/trace/decoding/frames.h"

#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/decoding/packets.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using State = Packet::State;

constexpr uint32_t kHeader = 0x00220001;  // Column 1, row 2, a core, id 1.
constexpr uint32_t kFill = 0xfefefefe;

absl::StatusOr<Words> ReadWords(Input input) {
  const absl::StatusOr<Buffer> buffer = Buffer::Open(std::move(input));
  if (!buffer.ok()) return buffer.status();
  internal::WordReader reader(*buffer);
  Words words(1000);
  words.resize(reader.Read(words));
  if (!reader.status().ok()) return reader.status();
  return words;
}

absl::StatusOr<Words> ReadWords(std::string_view text) {
  return ReadWords(Input::FromView("t", text));
}

void ForEachPacket(std::string bytes, const auto& visit) {
  const Buffer buffer = Must(Buffer::Open(Input::FromBytes("t", std::move(bytes))));
  PacketReader reader(buffer);
  while (const Packet* packet = reader.Next()) visit(*packet);
}

using Stretch = std::pair<State, uint64_t>;

std::vector<Stretch> StretchesOf(std::string bytes) {
  std::vector<Stretch> found;
  ForEachPacket(std::move(bytes),
                [&](const Packet& packet) { found.emplace_back(packet.state, packet.offset); });
  return found;
}

Words Packets(int count) {
  Words words;
  while (count-- > 0)
    words.insert(words.end(), {kHeader, kFill, kFill, kFill, kFill, kFill, kFill, kFill});
  return words;
}

std::vector<Frame> Decode(const Words& words, Mode mode) {
  std::vector<Frame> frames;
  FrameDecoder decoder(mode);
  ForEachPacket(ToBytes(words), [&](const Packet& packet) {
    decoder.Decode(packet, [&](const Frame& frame, uint64_t /*offset*/) {
      if (frame.kind != Frame::Kind::kFiller) frames.push_back(frame);
    });
  });
  return frames;
}

TEST(BufferTest, ReadsEachWayOfSavingWords) {
  for (const std::string_view text : {
           "00220001\nf0000000\n00000000\n0004abcd\n",
           "00220001\nf0000000\n00000000\n0004abcd",
           "0x220001\n0xf0000000\n0x0\n0x4abcd\n\n",
           "\357\273\27700220001\r\nF0000000\r\n00000000\r\n0004ABCD\r\n",
           "Trace of run 2\n\n  00220001 \n\nf0000000\t\n# a remark\n00000000\n0004abcd\n",
           "Trace of run 2\r00220001 # a remark\rf0000000\r00000000\r0004abcd\r",
           "0X00220001, 0XF0000000, 0X00000000, 0X0004ABCD\n",
       }) {
    EXPECT_THAT(Must(ReadWords(text)), ElementsAre(kHeader, 0xf0000000, 0, 0x4abcd)) << text;
  }
  const std::string_view raw("\x01\x00\x22\x00\x00\x00\x00\xf0", 8);
  EXPECT_THAT(Must(ReadWords(raw)), ElementsAre(kHeader, 0xf0000000));
  TestPipe pipe(std::string(raw), 3);
  EXPECT_THAT(Must(ReadWords(pipe.Open())), ElementsAre(kHeader, 0xf0000000));
}

TEST(BufferTest, RefusesTextThatIsNoWords) {
  EXPECT_THAT(ErrorOf(ReadWords("title\n00220001\nf00g0000\n00000000\n")),
              testing::StartsWith("t:3: "));
  EXPECT_THAT(ErrorOf(ReadWords("00220001\n100220001\n00000000\n")),
              HasSubstr("not a 32-bit word"));
  EXPECT_THAT(ErrorOf(ReadWords("[{\"name\": 1}]\n")), HasSubstr("no line starts with a word"));
  EXPECT_THAT(ErrorOf(ReadWords("\xff\xfe"
                                "0")),
              HasSubstr("UTF-16"));
}

TEST(BufferTest, TakesOnlyHexDigitsInEachPlaceOfFullLines) {
  for (size_t place = 0; place < 17; ++place) {
    for (int c = '!'; c < 256 && place != 8; ++c) {
      if (absl::StrContains("\",;#", static_cast<char>(c))) continue;
      std::string lines = "1234abcd\nEF567890\n";
      lines[place] = static_cast<char>(c);
      const auto words = ReadWords("00220001\n00220001\n" + lines);
      ASSERT_EQ(words.ok(), absl::ascii_isxdigit(c)) << lines;
      if (!words.ok()) continue;
      EXPECT_EQ(words->at(2), std::stoul(lines, nullptr, 16));
      EXPECT_EQ(words->at(3), std::stoul(lines.substr(9), nullptr, 16));
    }
  }
}

TEST(PacketsTest, AHeaderHasOddParityAndNoSpareBit) {
  static_assert(IsHeader(kHeader) && IsHeader(0x80221002));
  static_assert(IsHeader(0x00080000));  // Row 8, which mlir-aie's parser refuses.
  static_assert(!IsHeader(0) && !IsHeader(0x00221002) && !IsHeader(0x80228001));
  EXPECT_EQ(Encode({Stop()}, {.tile = {1, 2}, .packet_type = 1, .packet_id = 2})[0], 0x80221002);
  EXPECT_EQ(Encode({Stop()}, {.tile = {35, 9}, .packet_type = 4, .packet_id = 0})[0], 0x84694000);
  EXPECT_THAT(Encode({Stop()}, {.tile = {128, 2}}), testing::IsEmpty());
}

TEST(PacketsTest, ZerosBetweenAndAfterPacketsAreSkipped) {
  Words words = Packets(2);
  words[3] = 0;
  words.insert(words.begin() + 8, 16, 0);
  words.insert(words.end(), 3, 0);
  EXPECT_THAT(StretchesOf(ToBytes(words) + '\0'),
              ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kWhole, 96)));
}

TEST(PacketsTest, DamageCostsOnePacket) {
  Words parity = Packets(3);
  parity[8] ^= 1U << 31;
  EXPECT_THAT(StretchesOf(ToBytes(parity)),
              ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kBadHeader, 32),
                          Stretch(State::kWhole, 64)));
  Words lost_word = Packets(3);
  lost_word.erase(lost_word.begin() + 10);
  EXPECT_THAT(
      StretchesOf(ToBytes(lost_word)),
      ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kCut, 32), Stretch(State::kWhole, 60)));
  Words lost_header = Packets(3);
  lost_header.erase(lost_header.begin() + 8);
  EXPECT_THAT(StretchesOf(ToBytes(lost_header)),
              ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kNoPacket, 32),
                          Stretch(State::kWhole, 60)));
  Words extra_word = Packets(3);
  extra_word.insert(extra_word.begin() + 10, kFill);
  EXPECT_THAT(StretchesOf(ToBytes(extra_word)),
              ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kNoPacket, 32),
                          Stretch(State::kWhole, 68)));
}

TEST(PacketsTest, AFileThatEndsAnywhereInAPacketHasItCut) {
  for (size_t size = 33; size < 64; ++size) {
    EXPECT_THAT(StretchesOf(ToBytes(Packets(2)).substr(0, size)),
                ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kCut, 32)))
        << size;
  }
  for (size_t size = 75; size < 143; ++size) {
    EXPECT_THAT(StretchesOf(ToText(Packets(2)).substr(0, size)),
                ElementsAre(Stretch(State::kWhole, 0), Stretch(State::kCut, 32)))
        << size;
  }
}

// The words were worked out by hand from the layouts.
TEST(FramesTest, EachFormHasItsBits) {
  const std::tuple<Mode, Frame, uint32_t> cases[] = {
      {Mode::kEventTime, Pulse(1 << 5, 9), 0x59fefefe},
      {Mode::kEventTime, Pulse(1 << 5, 0x321), 0x9721fefe},
      {Mode::kEventTime, Pulse(1 << 1, 0x2abcd), 0xa6abcdfe},
      {Mode::kEventTime, Pulse(0x81, 3), 0xc813fefe},
      {Mode::kEventTime, Pulse(0x81, 0x321), 0xd20721fe},
      {Mode::kEventTime, Pulse(0x81, 0x2abcd), 0xd606abcd},
      {Mode::kEventTime, Repeat(15), 0xeffefefe},
      {Mode::kEventTime, Repeat(1023), 0xdbfffefe},
      {Mode::kEventTime, Sync(), 0xfffefefe},
      {Mode::kEventTime, Stop(0x2abcd), 0xdc02abcd},
      {Mode::kEventPc, AtPc(0x81, 0x3abc), 0xc6043abc},
  };
  for (const auto& [mode, frame, word] : cases) {
    Words words = Packets(1);
    words[1] = word;
    EXPECT_THAT(Decode(words, mode), ElementsAre(frame)) << std::hex << word;
    EXPECT_EQ(Encode({frame}, {.tile = {1, 2}, .mode = mode}), words) << std::hex << word;
  }
  EXPECT_THAT(Encode({Start(0x123456789a), Restart(7)}, {.tile = {1, 2}, .mode = Mode::kEventPc}),
              ElementsAre(kHeader, 0xf1000012, 0x3456789a, 0xf5000000, 7, kFill, kFill, kFill));
}

TEST(FramesTest, AnUnassignedByteCostsTheRestOfItsWord) {
  for (const uint32_t byte :
       {0xf1, 0xf2, 0xf3, 0xf6, 0xf7, 0xf8, 0xf9, 0xfa, 0xfb, 0xfc, 0xfd, 0xdd}) {
    Words words = Packets(1);
    words[1] = 0x10002020 | byte << 16;
    words[2] = 0x30fefefe;
    EXPECT_THAT(Decode(words, Mode::kEventTime), ElementsAre(Pulse(2), Unassigned(byte), Pulse(8)));
  }
}

TEST(FramesTest, TheEncoderRefusesWhatNoFrameHolds) {
  Encoder encoder({});
  for (const Frame& frame :
       {Pulse(1, 1 << 18), Repeat(1024), Stop(1 << 18), Start(uint64_t{1} << 56), AtPc(1, 0)}) {
    EXPECT_FALSE(encoder.Add(frame));
  }
  EXPECT_THAT(encoder.Words(), testing::IsEmpty());
}

TEST(FramesTest, DecodingUndoesEncoding) {
  std::mt19937_64 random(1);
  const auto number = [&](int most_bits) {
    return random() % (uint64_t{2} << (random() % most_bits));
  };
  for (int round = 0; round < 400; ++round) {
    const Mode mode = round % 2 == 0 ? Mode::kEventTime : Mode::kEventPc;
    std::vector<Frame> frames(1 + (random() % 200));
    for (Frame& frame : frames) {
      const uint8_t mask = random() % 2 == 0 ? 1 << (random() % 8) : random();
      const Frame events =
          mode == Mode::kEventTime ? Pulse(mask, number(18)) : AtPc(mask, number(14));
      const Frame choices[] = {events,
                               events,
                               events,
                               Repeat(number(10)),
                               Sync(),
                               Start(number(56)),
                               Restart(number(56)),
                               Stop(number(18))};
      frame = choices[random() % std::size(choices)];
    }
    // Without padding, frames of every length cross words and packets.
    ASSERT_EQ(Decode(Encode(frames, {.mode = mode, .pad_words = round % 4 < 2}), mode), frames)
        << round;
  }
}

}  // namespace
}  // namespace pmukit::aie::trace::test
