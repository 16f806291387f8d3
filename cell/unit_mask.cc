#include "pmukit/cell/unit_mask.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/cell/bus.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/signal.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::cell::internal {
namespace {

using pmukit::internal::Hex;

enum Kind : uint8_t { kCounts, kPolarity, kWord, kSpe, kKinds };

constexpr uint32_t kBitsOfKind[kKinds] = {
    UnitMask::kPlacement<"Counts">.Mask(0), UnitMask::kPlacement<"Polarity">.Mask(0),
    UnitMask::kPlacement<"Input">.Mask(0) | UnitMask::kPlacement<"Words">.Mask(0) |
        UnitMask::kPlacement<"BusType">.Mask(0),
    UnitMask::kPlacement<"Spe">.Mask(0)};

struct Choice : MaskChoice {
  Kind kind;
  uint8_t value;
};

void AddWords(const Group& group, std::vector<Choice>& choices) {
  const bool pair = group.path == Group::Path::kWordPair;
  for (uint8_t word = 0; word < kWords; word += pair ? 2 : 1) {
    if ((group.words >> word & 1) == 0) continue;
    const int lane = word + (group.path == Group::Path::kEventLane ? 4 : 0);
    const UnitMask bits = *UnitMask()
                               .WithFlag<"Input">(group.on_lane())
                               .With<"Words">(group.on_lane() ? lane : Feed{&group}.Taken(word))
                               ->With<"BusType">(group.island == Island::kSpu);
    const char* const noun = group.on_lane() ? "lane" : "word";
    choices.push_back(
        {{absl::StrCat(noun, word), bits.raw(),
          absl::StrCat("Use ", noun, " ", word, pair ? absl::StrCat(" and ", word + 1) : "")},
         kWord,
         word});
  }
}

std::vector<Choice> ChoicesOf(uint32_t number) {
  const Group* const group = GroupOf(number);
  if (group == nullptr) return {};
  const Signal* const signal = FindSignal(number);
  const Signal::Counts counts = signal == nullptr ? Signal::Counts::kEither : signal->counts;
  std::vector<Choice> choices;
  if (counts != Signal::Counts::kEdges) {
    choices.push_back(
        {{"cycles", kBitsOfKind[kCounts], "Count the cycles in which it is active"}, kCounts, 1});
  }
  if (counts != Signal::Counts::kCycles) {
    choices.push_back({{"edges", 0, "Count how often it becomes active"}, kCounts, 0});
  }
  choices.push_back({{"positive", kBitsOfKind[kPolarity], "High is active"}, kPolarity, 1});
  choices.push_back({{"negative", 0, "Low is active"}, kPolarity, 0});
  AddWords(*group, choices);
  for (uint8_t spe = 0; spe < kSpes && group->has_spe(); ++spe) {
    choices.push_back({{absl::StrCat("spe", spe), UnitMask().With<"Spe">(spe)->raw(),
                        absl::StrCat("Watch SPE ", spe)},
                       kSpe,
                       spe});
  }
  return choices;
}

void Apply(const Choice& choice, Event& event) {
  if (choice.kind == kCounts) event.cycles = choice.value != 0;
  if (choice.kind == kPolarity) event.positive = choice.value != 0;
  if (choice.kind == kWord) event.word = choice.value;
  if (choice.kind == kSpe) event.spe = choice.value;
}

absl::Status ApplyNumber(uint64_t mask, const std::vector<Choice>& choices, Event& event) {
  const auto error = [&](const auto&... parts) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the mask ", Hex(mask), parts..., "; the default is ", Hex(DefaultMaskOf(event.signal))));
  };
  uint64_t unexplained = mask;
  for (const Kind kind : {kWord, kCounts, kPolarity, kSpe}) {
    std::vector<std::string> allowed;
    for (const Choice& choice : choices) {
      if (choice.kind == kind) {
        allowed.push_back(absl::StrCat(Hex(choice.bits), " (", choice.word, ")"));
      }
    }
    if (allowed.empty()) continue;
    const auto chosen = std::ranges::find_if(choices, [&](const Choice& one) {
      return one.kind == kind && one.bits == (mask & kBitsOfKind[kind]);
    });
    if (chosen == choices.end()) {
      return error(" has ", Hex(mask & kBitsOfKind[kind]), " where this signal needs ",
                   absl::StrJoin(allowed, " or "));
    }
    Apply(*chosen, event);
    unexplained &= ~uint64_t{kBitsOfKind[kind]};
  }
  return unexplained == 0
             ? absl::OkStatus()
             : error(" has bits that mean nothing for this signal (", Hex(unexplained), ")");
}

}  // namespace

std::vector<MaskChoice> MaskChoicesOf(uint32_t signal) {
  const std::vector<Choice> choices = ChoicesOf(signal);
  return {choices.begin(), choices.end()};
}

uint32_t DefaultMaskOf(uint32_t signal) {
  std::array<std::optional<uint32_t>, kKinds> bits;
  for (const Choice& choice : ChoicesOf(signal)) {
    // The first of each kind, but word 1 for the PPU.
    if (!bits[choice.kind] || (choice.kind == kWord && GroupOf(signal)->island == Island::kPpu)) {
      bits[choice.kind] = choice.bits;
    }
  }
  uint32_t mask = 0;
  for (const std::optional<uint32_t> part : bits) mask |= part.value_or(0);
  return mask;
}

absl::Status ApplyMask(std::string_view text, Event& event) {
  const std::vector<Choice> choices = ChoicesOf(event.signal);
  if (absl::ascii_isdigit(text.front())) {
    PMUKIT_ASSIGN_OR_RETURN(const uint64_t mask, pmukit::internal::ParseNumber(text));
    return ApplyNumber(mask, choices, event);
  }
  if (choices.empty()) return absl::InvalidArgumentError("this event has no mask but 0");
  std::vector<std::string> words(choices.size());
  std::ranges::transform(choices, words.begin(), &Choice::word);
  std::array<const Choice*, kKinds> chosen = {};
  for (const std::string_view word : absl::StrSplit(text, absl::ByAnyChar(",+"))) {
    const auto found = std::ranges::find_if(
        choices, [&](const Choice& one) { return pmukit::internal::SameName(one.word, word); });
    if (found == choices.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat(pmukit::internal::Quoted(word),
                       " does not fit: the mask of this signal is a number, or some of ",
                       absl::StrJoin(words, ", ")));
    }
    if (const Choice* const earlier = std::exchange(chosen[found->kind], &*found)) {
      return absl::InvalidArgumentError(
          absl::StrCat("the mask has both ", earlier->word, " and ", found->word));
    }
    Apply(*found, event);
  }
  return absl::OkStatus();
}

}  // namespace pmukit::cell::internal
