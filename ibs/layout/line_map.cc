#include "pmukit/ibs/layout/line_map.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/wording.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Colour;
using pmukit::internal::Strips;

constexpr size_t kMostPiecesUnfolded = 96;

// The bytes of a hole, of a member, or of several that overlap, as in a union.
struct Piece {
  uint64_t start;
  uint64_t end;
  std::string names = {};  // Empty for a hole.
  std::string link = {};
  Heat heat = Heat::kCold;
  double share = 0;
};

std::vector<Piece> PiecesOf(const TypeLayout& type) {
  std::vector<Piece> pieces;
  const auto end = [&] { return pieces.empty() ? 0 : pieces.back().end; };
  for (const MemberLayout& member : type.members) {
    if (member.size == 0) continue;
    if (member.offset > end()) pieces.push_back({end(), member.offset});
    if (member.offset == end()) {
      pieces.push_back({end(), end(), "", PageIdOfMember(type.fingerprint, member.name)});
    }
    Piece& piece = pieces.back();
    piece.end = std::max(piece.end, member.offset + member.size);
    absl::StrAppend(&piece.names, piece.names.empty() ? "" : ", ",
                    member.name.empty() ? "(unnamed)" : member.name);
    piece.heat = std::max(piece.heat, member.heat);
    piece.share += member.latency_share.value_or(0);
  }
  if (type.cost.size > end()) pieces.push_back({end(), type.cost.size});
  return pieces;
}

// Each run of cold pieces that is longer than a line becomes one.
std::vector<Piece> Folded(std::span<const Piece> rest) {
  std::vector<Piece> pieces;
  while (!rest.empty()) {
    const auto warm =
        std::ranges::find_if(rest, [](const Piece& one) { return one.heat != Heat::kCold; });
    const std::span<const Piece> run = rest.first(std::max<size_t>(warm - rest.begin(), 1));
    rest = rest.subspan(run.size());
    if (run.size() == 1 || run.back().end - run.front().start <= kLineBytes) {
      pieces.insert(pieces.end(), run.begin(), run.end());
      continue;
    }
    const auto members =
        std::ranges::count_if(run, [](const Piece& one) { return !one.names.empty(); });
    pieces.push_back(
        {run.front().start, run.back().end, Counted(members, "member"), run.front().link});
  }
  return pieces;
}

std::string LabelOf(const Piece& piece) {
  return piece.share >= 0.0005 ? absl::StrFormat("%s %.1f%%", piece.names, 100 * piece.share)
                               : piece.names;
}

Strips::Span SpanOf(const Piece& piece, uint64_t line_start) {
  const auto share_at = [&](uint64_t offset) {
    return static_cast<double>(std::clamp(offset, line_start, line_start + kLineBytes) -
                               line_start) /
           kLineBytes;
  };
  Strips::Span span = {
      .left = share_at(piece.start),
      .right = share_at(piece.end),
      .colour = piece.names.empty() ? Colour::kHatched : Colour::kGrey,
      .strength = 0.2,
      .label = LabelOf(piece),
      .tip = absl::StrCat(piece.names.empty() ? "Unused" : LabelOf(piece), ": ",
                          Counted(piece.end - piece.start, "byte"), " at ", piece.start),
      .link = piece.link};
  if (piece.heat == Heat::kCold) return span;
  span.colour = piece.heat == Heat::kHot ? Colour::kRed : Colour::kOrange;
  span.strength = 0.35 + (0.4 * std::min(piece.share, 1.0));
  return span;
}

}  // namespace

Strips LineMapOf(const TypeLayout& type) {
  std::vector<Piece> pieces = PiecesOf(type);
  if (pieces.size() > kMostPiecesUnfolded && type.samples != 0) pieces = Folded(pieces);
  Strips map = {.title = "Its cache lines, if it starts on one"};
  for (size_t first = 0, line = 0; first < pieces.size();) {
    const uint64_t start = line * kLineBytes;
    const uint64_t lines = std::max<uint64_t>((pieces[first].end - start) / kLineBytes, 1);
    Strips::Row& row = map.rows.emplace_back();
    row.label = lines == 1 ? absl::StrCat("Line ", line)
                           : absl::StrCat("Lines ", line, "\u2013", line + lines - 1);
    bool hides_a_name = false;  // A narrow span has no room for its label.
    for (size_t i = first; i < pieces.size() && pieces[i].start < start + kLineBytes; ++i) {
      row.spans.push_back(SpanOf(pieces[i], start));
      if (pieces[i].heat != Heat::kHot) continue;
      hides_a_name |= row.spans.back().right - row.spans.back().left < 0.25;
      absl::StrAppend(&row.note, row.note.empty() ? "Hot: " : ", ", LabelOf(pieces[i]));
    }
    if (!hides_a_name) row.note.clear();
    line += lines;
    while (first < pieces.size() && pieces[first].end <= line * kLineBytes) ++first;
  }
  if (type.samples != 0) {
    map.keys = {{Colour::kRed, "hot"},
                {Colour::kOrange, "warm"},
                {Colour::kGrey, type.is_by_clock ? "seldom or never sampled" : "cold"}};
  }
  map.keys.push_back({Colour::kHatched, "hole or padding"});
  return map;
}

}  // namespace pmukit::ibs::internal
