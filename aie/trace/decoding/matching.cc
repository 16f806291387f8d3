#include "pmukit/aie/trace/decoding/matching.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/trace/decoding/wording.h"

namespace pmukit::aie::trace::internal {
namespace {

bool HasType(const UnitSetup& setup, const Unit& unit) {
  return setup.packet_type == static_cast<int>(unit.header.Get<"Type">());
}

bool HasId(const UnitSetup& setup, const Unit& unit) {
  return setup.packet_id == static_cast<int>(unit.header.Get<"Id">());
}

std::optional<int> ColumnOf(const UnitSetup& setup) {
  return setup.unplaced ? setup.unplaced->column : setup.tile.column;
}

// In all but the column. Only a core's tile has two units, so elsewhere the row decides.
bool Fits(const UnitSetup& setup, const Unit& unit) {
  if (setup.unplaced) {
    return setup.unplaced->row.value_or(unit.tile.row) == unit.tile.row &&
           setup.module == unit.module && (!setup.packet_id || HasId(setup, unit));
  }
  return setup.tile.row == unit.tile.row && (setup.module == unit.module || HasType(setup, unit));
}

// Those that may have sent its packets.
std::span<const UnitSetup> SetupsFor(const Unit& unit, const Design& design) {
  if (unit.slice) return design.slices[*unit.slice].units;
  return design.slices.empty() ? design.units : std::span<const UnitSetup>();
}

// The shifts under which the design has the most units, the likeliest first. None if it has none.
std::vector<int> BestShifts(std::span<const Unit> units, const Design& design) {
  std::map<int, std::pair<int, int>> scores;  // Units that fit, and those with the same id.
  for (const Unit& unit : units) {
    std::map<int, bool> same_ids;
    for (const UnitSetup& setup : SetupsFor(unit, design)) {
      const std::optional<int> column = ColumnOf(setup);
      if (column && Fits(setup, unit)) same_ids[unit.tile.column - *column] |= HasId(setup, unit);
    }
    for (const auto& [shift, same_id] : same_ids) {
      ++scores[shift].first;
      scores[shift].second += same_id ? 1 : 0;
    }
  }
  // A partition cannot begin left of the array, so a negative shift must fit better to count.
  const auto rank = [&](int shift) { return std::pair(scores[shift], shift >= 0); };
  std::vector<int> best;
  for (const auto& [shift, score] : scores) {
    if (!best.empty() && rank(shift) > rank(best.front())) best.clear();
    if (best.empty() || rank(shift) == rank(best.front())) best.push_back(shift);
  }
  const int usual =
      design.has_physical_columns ? 0 : aie::internal::RowOf(design.array).first_column;
  std::ranges::stable_sort(best, {}, [&](int shift) { return std::abs(shift - usual); });
  return best;
}

class Matcher {
 public:
  Matcher(const Design& design, int shift) : design_(design), shift_(shift) {}

  void Name(Unit& unit) {
    const UnitSetup* setup = PlacedSetupOf(unit);
    if (setup == nullptr) {
      std::vector<const UnitSetup*> candidates = UnplacedSetupsOf(unit);
      std::erase_if(candidates, [&](const UnitSetup* one) { return used_.contains(one); });
      if (candidates.empty()) return strangers.push_back(NameOf(unit));
      setup = candidates.front();
      // Which of them it is does not matter if all trace the same.
      if (std::ranges::any_of(candidates, [&](const UnitSetup* one) {
            return one->events != setup->events || one->mode != setup->mode;
          })) {
        return undecided_.push_back(&unit);
      }
    }
    used_.insert(setup);
    unit.setup = *setup;
    unit.module = setup->module;
  }

  // Other units may have taken all but one kind of a unit's candidates. Returns those still in
  // doubt.
  std::vector<std::string> Decide() {
    for (Unit* const unit : std::exchange(undecided_, {})) Name(*unit);
    std::vector<std::string> names;
    for (const Unit* const unit : undecided_) {
      names.push_back(NameOf(*unit));
      for (const UnitSetup* const setup : UnplacedSetupsOf(*unit)) doubtful_.insert(setup);
    }
    return names;
  }

  void AddSilent(std::span<const UnitSetup> setups, std::vector<UnitSetup>& silent) const {
    for (const UnitSetup& setup : setups) {
      if (used_.contains(&setup) || doubtful_.contains(&setup)) continue;
      UnitSetup& shifted = silent.emplace_back(setup);
      shifted.tile.column += shift_;
      if (shifted.unplaced && shifted.unplaced->column) *shifted.unplaced->column += shift_;
    }
  }

  std::vector<std::string> strangers;

 private:
  const UnitSetup* PlacedSetupOf(const Unit& unit) const {
    const auto rank = [&](const UnitSetup& setup) {
      return std::pair(HasType(setup, unit), setup.module == unit.module);
    };
    const UnitSetup* best = nullptr;
    for (const UnitSetup& setup : SetupsFor(unit, design_)) {
      if (setup.unplaced || setup.tile.column + shift_ != unit.tile.column || !Fits(setup, unit))
        continue;
      if (best == nullptr || rank(setup) > rank(*best)) best = &setup;
    }
    return best;
  }

  std::vector<const UnitSetup*> UnplacedSetupsOf(const Unit& unit) const {
    std::vector<const UnitSetup*> candidates;
    for (const UnitSetup& setup : SetupsFor(unit, design_)) {
      const std::optional<int> column = ColumnOf(setup);
      if (!setup.unplaced || !Fits(setup, unit) || (column && *column + shift_ != unit.tile.column))
        continue;
      // The compiler gives no other unit an id that the design fixes.
      if (setup.packet_id) return {&setup};
      candidates.push_back(&setup);
    }
    // Those with more of a place come first, since they fit fewer other units.
    std::ranges::stable_sort(candidates, {}, [](const UnitSetup* one) {
      return (one->unplaced->column ? 0 : 1) + (one->unplaced->row ? 0 : 1);
    });
    return candidates;
  }

  const Design& design_;
  int shift_;
  std::set<const UnitSetup*> used_;
  std::vector<Unit*> undecided_;
  std::set<const UnitSetup*> doubtful_;
};

}  // namespace

std::string ErrorsOf(const Design& design) {
  std::vector<std::string> errors;
  for (const Finding& finding : design.findings) {
    if (finding.severity != Finding::Severity::kError) continue;
    errors.push_back(absl::StrCat(finding.file, ":", finding.line, ": ", finding.message));
  }
  return errors.empty() ? "" : absl::StrCat(". The design has errors: ", Listed(errors));
}

Match MatchDesign(const Design& design, std::optional<int> column_shift, std::span<Unit> units) {
  Match match = {.warnings = design.warnings};
  const auto warn = [&](const auto&... parts) { match.warnings.push_back(absl::StrCat(parts...)); };
  const std::vector<int> shifts =
      column_shift ? std::vector{*column_shift} : BestShifts(units, design);
  if (!shifts.empty()) match.column_shift = shifts.front();
  if (shifts.size() > 1) {
    warn("the column shifts ", absl::StrJoin(shifts, ", "), " fit equally well; ", shifts.front(),
         " was taken, and --column-shift gives another");
  }
  Matcher matcher(design, match.column_shift.value_or(0));
  for (Unit& unit : units) matcher.Name(unit);
  const std::vector<std::string> ambiguous = matcher.Decide();
  if (!matcher.strangers.empty()) {
    warn(design.name, " does not set up these units",
         match.column_shift ? absl::StrCat(" at column shift ", *match.column_shift) : "",
         design.slices.empty() ? "" : " in that part of the buffer",
         ", so their positions have no names: ", Listed(matcher.strangers));
  }
  if (!ambiguous.empty()) {
    warn(design.name,
         " leaves it to the compiler to place tiles that trace different events, so these units' "
         "positions have no names: ",
         Listed(ambiguous),
         ". Give the build's input_with_addresses.mlir, or give each aie.trace a packet id");
  }
  if (design.slices.empty()) matcher.AddSilent(design.units, match.silent_units);
  for (const Slice& slice : design.slices) matcher.AddSilent(slice.units, match.silent_units);
  std::vector<std::string> silent;
  silent.reserve(match.silent_units.size());
  for (const UnitSetup& setup : match.silent_units) silent.push_back(NameOf(setup));
  if (!silent.empty()) {
    warn("these units are configured but sent nothing: ", Listed(silent),
         ". They may lack a start event or a route, or the buffer may have filled first",
         ErrorsOf(design));
  }
  return match;
}

}  // namespace pmukit::aie::trace::internal
