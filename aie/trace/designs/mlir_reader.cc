#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/designs/mlir_device.h"
#include "pmukit/aie/trace/designs/mlir_slices.h"
#include "pmukit/aie/trace/designs/mlir_tokens.h"
#include "pmukit/aie/trace/designs/readers.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::Quoted;
using pmukit::internal::TextFile;
using Kind = Token::Kind;

constexpr size_t kMostDeclarations = 4096;
constexpr size_t kMostSequences = 4096;
constexpr size_t kLongestName = 100;
constexpr size_t kMostSteps = 1 << 20;

// A signed constant stands for the same bits.
std::optional<uint32_t> WordOf(std::optional<int64_t> number) {
  return number >= INT32_MIN && number <= UINT32_MAX ? std::optional<uint32_t>(*number)
                                                     : std::nullopt;
}

std::optional<Tile> TileOf(const Array& array, std::optional<int64_t> column,
                           std::optional<int64_t> row) {
  if (!(column >= 0 && column <= INT16_MAX && row >= 0 && row <= INT16_MAX)) return std::nullopt;
  const Tile tile = {static_cast<int>(*column), static_cast<int>(*row)};
  return AddressOf(array.device, {tile, 0}) ? std::optional(tile) : std::nullopt;
}

class Reader {
 public:
  Reader(const TextFile& file, const GivenDevice& given)
      : file_(file), given_(given), tokens_(file.text()) {
    devices_.push_back({.array = *given.InPlaceOf(*ParseArray("npu1"))});
  }

  absl::StatusOr<std::vector<Configuration>> Read() {
    while (tokens_.Peek().kind != Kind::kEnd) PMUKIT_RETURN_IF_ERROR(Step());
    if (depth_ > 0)
      return file_.Error(tokens_.Peek().line, "the file is cut off: a '{' is never closed");
    PMUKIT_RETURN_IF_ERROR(LayOutSlices(file_, devices_));
    std::vector<Configuration> all;
    for (const MlirDevice& device : devices_) {
      std::ranges::move(device.Run(), std::back_inserter(all));
      if (&device != &devices_.front() || given_.InPlaceOf({}) || all.empty()) continue;
      all.front().findings.push_back(
          {Finding::Severity::kWarning, 1,
           "no aie.device names the device, so it is taken to be npu1; --device gives another"});
    }
    if (all.empty() && devices_.size() == 1) {
      return file_.Error(
          1, "this is no design: neither MLIR with an aie.device, nor insts.bin, nor XDP's JSON");
    }
    return all;
  }

 private:
  // What the name of a value stands for, as far as that matters here.
  struct Value {
    std::optional<int64_t> number = {};
    std::optional<Tile> tile = {};
    std::optional<UnplacedTile> unplaced = {};
    std::string_view global = {};
  };

  struct HiddenValue {
    size_t depth;  // Of the region that hides it.
    std::string_view name;
    Value value;
  };

  MlirDevice& device() { return device_depth_ ? devices_.back() : devices_.front(); }
  MlirDevice::Sequence& sequence() {
    return sequence_depth_ ? device().sequences.back() : device().sequences.front();
  }
  Value ValueOf(const Token& name) const {
    const auto found = values_.find(name.text);
    return found == values_.end() ? Value() : found->second;
  }

  absl::Status Step() {
    const Token token = tokens_.Next();
    if (token.Is('{')) ++depth_;
    if (token.Is('}')) return Close(token);
    if (token.IsName('%') && tokens_.Take('=')) Define(token.text);
    if (token.Is("memref.global")) ReadGlobal();
    if (!absl::StartsWithIgnoreCase(token.text, "aie")) return absl::OkStatus();
    PMUKIT_RETURN_IF_ERROR(ReadOp(token));
    if (steps_ <= kMostSteps) return absl::OkStatus();
    return file_.Error(token.line,
                       "more than the limit of a million writes of blocks or of trace registers");
  }

  absl::Status Close(const Token& brace) {
    if (depth_ == 0) return file_.Error(brace.line, "this '}' closes nothing");
    if (sequence_depth_ == depth_) sequence_depth_.reset();
    if (device_depth_ == depth_) device_depth_.reset();
    for (; !hidden_.empty() && hidden_.back().depth == depth_; hidden_.pop_back()) {
      values_[hidden_.back().name] = hidden_.back().value;
    }
    --depth_;
    return absl::OkStatus();
  }

  // Names are reused from region to region, so any definition hides the last one.
  void Define(std::string_view name) {
    if (const auto last = values_.extract(name)) hidden_.push_back({depth_, name, last.mapped()});
    const Token op = tokens_.Peek();
    if (op.Is("arith.constant")) {
      tokens_.Next();
      values_[name].number = tokens_.Peek().Number();
    } else if (op.Is("memref.get_global")) {
      tokens_.Next();
      values_[name].global = tokens_.Peek().text;
    } else if (op.Is("aie.tile") || op.Is("aie.logical_tile")) {
      tokens_.Next();
      values_[name] = ReadTile(name);
    }
  }

  // [<KIND>](COLUMN, ROW), where the compiler chooses any that is '?'.
  Value ReadTile(std::string_view name) {
    const Array& array = device().array;
    const std::vector<Token> kind = tokens_.TakeList('<', '>');
    const std::vector<Token> place = tokens_.TakeList('(', ')');
    if (place.size() != 2) return {};
    const bool has_column = !place[0].Is("?");
    const bool has_row = !place[1].Is("?");
    const std::string_view type = kind.empty() ? "" : kind.back().text;
    const std::optional<int64_t> usual_row = type.starts_with("Shim") ? std::optional(0)
                                             : type == "MemTile"      ? std::optional(1)
                                             : type == "CoreTile"
                                                 ? std::optional(array.first_core_row)
                                                 : std::nullopt;
    const std::optional<Tile> tile =
        TileOf(array, has_column ? place[0].Number() : 0, has_row ? place[1].Number() : usual_row);
    if (!tile || (has_column && has_row)) return {.tile = tile};
    // A column that no array has stands in for its own.
    return {.tile = Tile{-++unplaced_tiles_, tile->row},
            .unplaced = UnplacedTile{std::string(name.substr(0, kLongestName)),
                                     has_column ? std::optional(tile->column) : std::nullopt,
                                     has_row ? std::optional(tile->row) : std::nullopt}};
  }

  absl::Status ReadOp(const Token& op) {
    // The dialect's name for these was once "ipu".
    const auto is_npu = [&](std::string_view name) {
      return (absl::StartsWithIgnoreCase(op.text, "aiex.npu.") ||
              absl::StartsWithIgnoreCase(op.text, "aiex.ipu.")) &&
             absl::EqualsIgnoreCase(op.text.substr(std::string_view("aiex.npu.").size()), name);
    };
    if (is_npu("write32") || is_npu("maskwrite32")) return ReadWrite(op, is_npu("maskwrite32"));
    if (is_npu("blockwrite")) return ReadBlockWrite(op);
    if (op.kind != Kind::kWord) return absl::OkStatus();
    if (op.Is("aie.device")) return OpenDevice(op);
    if (op.Is("aie.runtime_sequence") || op.Is("aiex.runtime_sequence")) return OpenSequence(op);
    if (op.Is("aie.trace")) return ReadDeclaration(op);
    if (op.Is("aie.trace.config")) device().raw_configs.insert(TakeSymbol());
    if (op.Is("aie.trace.start_config")) AddStep(MlirDevice::StartConfig{TakeSymbol(), op.line});
    if (op.Is("aie.trace.host_config")) ReadHostConfig(tokens_.TakeAttributes());
    if (op.Is("aiex.configure")) configured_ = TakeSymbol();
    if (op.Is("aiex.run")) {
      sequence().calls.push_back({configured_, TakeSymbol(), op.line});
      ++steps_;
    }
    if (op.Is("aie.packet_source")) ReadRoute(tokens_.TakeList('<', '>'));
    if (op.Is("aie.flow")) ReadRoute(tokens_.TakeList('(', ')'));
    return absl::OkStatus();
  }

  void ReadHostConfig(const Attributes& attributes) {
    const std::optional<Tile> tile =
        TileOf(device().array, attributes.Number("egress_shim_col"), 0);
    sequence().host_column = tile.value_or(Tile()).column;
    const std::optional<int64_t> bytes = attributes.Number("buffer_size");
    if (bytes > 0 && bytes <= UINT32_MAX) sequence().buffer_bytes = *bytes;
  }

  void AddStep(const auto& step) {
    sequence().steps.emplace_back(step);
    ++steps_;
  }

  // Without its '@', or empty if none is next.
  std::string_view TakeSymbol() {
    if (!tokens_.Peek().IsName('@')) return "";
    const std::string_view name = tokens_.Next().text.substr(1);
    return name.empty() && tokens_.Peek().kind == Kind::kString ? tokens_.Next().text : name;
  }

  // Skips an op's arguments, and its attributes unless it is that sequence. Takes the brace of its
  // region.
  absl::Status EnterRegion(const Token& op, MlirDevice::Sequence* opened = nullptr) {
    for (size_t brackets = 0; brackets > 0 || !tokens_.Take('{');) {
      const Token token = tokens_.Next();
      if (token.kind == Kind::kEnd || (brackets == 0 && token.Is('}'))) {
        return file_.Error(op.line, absl::StrCat("this ", op.text, " has no body"));
      }
      if (token.Is('(')) ++brackets;
      if (token.Is(')') && brackets > 0) --brackets;
      if (token.IsName('%')) values_.erase(token.text);
      if (!token.Is("attributes")) continue;
      if (opened != nullptr) ReadSliceAttributes(tokens_, *opened);
      tokens_.TakeList('{', '}');
    }
    ++depth_;
    return absl::OkStatus();
  }

  absl::Status OpenDevice(const Token& op) {
    const std::vector<Token> kind = tokens_.TakeList('(', ')');
    if (kind.empty()) return absl::OkStatus();
    const absl::StatusOr<Array> own = ParseArray(kind.front().text);
    const std::optional<Array> array =
        given_.InPlaceOf(own.ok() ? std::optional(*own) : std::nullopt);
    if (!array)
      return file_.Error(op.line, absl::StrCat(own.status().message(), "; --device gives one"));
    if (device_depth_ || sequence_depth_)
      return file_.Error(op.line, "this aie.device is inside another's body");
    if (devices_.size() > kMostSequences)
      return file_.Error(op.line, "more than the limit of 4096 devices");
    devices_.push_back({.array = *array, .name = TakeSymbol()});
    PMUKIT_RETURN_IF_ERROR(EnterRegion(op));
    device_depth_ = depth_;
    return absl::OkStatus();
  }

  absl::Status OpenSequence(const Token& op) {
    if (++sequences_ > kMostSequences)
      return file_.Error(op.line, "more than the limit of 4096 runtime sequences");
    device().sequences.push_back({.name = TakeSymbol(), .line = op.line});
    configured_ = "";
    PMUKIT_RETURN_IF_ERROR(EnterRegion(op, &device().sequences.back()));
    sequence_depth_ = depth_;
    return absl::OkStatus();
  }

  absl::Status ReadDeclaration(const Token& op) {
    const std::string_view name = TakeSymbol();
    const std::vector<Token> operands = tokens_.TakeList('(', ')');
    if (name.empty() && operands.empty()) return absl::OkStatus();
    const Value place = operands.empty() ? Value() : ValueOf(operands.front());
    if (!place.tile) {
      return file_.Error(
          op.line,
          absl::StrCat("the tile of ", Quoted(name),
                       " is no aie.tile or aie.logical_tile with a place that the array can have"));
    }
    if (++declarations_ > kMostDeclarations)
      return file_.Error(op.line, "more than the limit of 4096 aie.trace ops");
    PMUKIT_RETURN_IF_ERROR(EnterRegion(op));
    if (device().Declare(name, Declaration::Read(tokens_, device().array, *place.tile,
                                                 place.unplaced, op.line))) {
      return absl::OkStatus();
    }
    return file_.Error(op.line, absl::StrCat("there is already an aie.trace named ", Quoted(name)));
  }

  // With a column and a row, only the offset of the address counts.
  absl::StatusOr<Location> PlaceOf(const Token& op, uint32_t address,
                                   const Attributes& attributes) {
    Location place = LocationOf(device().array.device, address);
    if (!attributes.Find("column") || !attributes.Find("row")) return place;
    const std::optional<Tile> tile =
        TileOf(device().array, attributes.Number("column"), attributes.Number("row"));
    if (!tile) return file_.Error(op.line, "the column and row of this write name no tile");
    place.tile = *tile;
    return place;
  }

  absl::Status ReadWrite(const Token& op, bool is_masked) {
    constexpr std::string_view kParts[] = {"address", "value", "mask"};
    const std::vector<Token> operands = tokens_.TakeList('(', ')');
    const Attributes attributes = tokens_.TakeAttributes();
    std::optional<uint32_t> parts[] = {{}, {}, UINT32_MAX};
    for (size_t i = 0; i < (is_masked ? 3 : 2); ++i) {
      const bool is_operand = i < operands.size();
      const std::optional<int64_t> number =
          is_operand ? ValueOf(operands[i]).number : attributes.Number(kParts[i]);
      parts[i] = WordOf(number);
      if (parts[i] || (is_operand && !number)) continue;
      return file_.Error(op.line, absl::StrCat("the ", kParts[i],
                                               " of this write is missing, or no 32-bit number"));
    }
    const auto& [address, value, mask] = parts;
    if (!address || attributes.Find("buffer")) return absl::OkStatus();
    PMUKIT_ASSIGN_OR_RETURN(const Location place, PlaceOf(op, *address, attributes));
    if (Configuration::OwnerOf(device().array, place)) {
      AddStep(
          RegisterWrite{place, mask ? value : std::nullopt, mask.value_or(UINT32_MAX), op.line});
    }
    return absl::OkStatus();
  }

  absl::Status ReadBlockWrite(const Token& op) {
    const std::vector<Token> operands = tokens_.TakeList('(', ')');
    const Attributes attributes = tokens_.TakeAttributes();
    const std::optional<uint32_t> address = WordOf(attributes.Number("address"));
    if (operands.empty() || !address || attributes.Find("buffer")) return absl::OkStatus();
    PMUKIT_ASSIGN_OR_RETURN(const Location place, PlaceOf(op, *address, attributes));
    AddStep(MlirDevice::BlockWrite{place, ValueOf(operands.front()).global, op.line});
    return absl::OkStatus();
  }

  // "private" constant @NAME : TYPE = dense<[...]>, or dense<"0x..."> with the bytes.
  void ReadGlobal() {
    while (tokens_.Peek().kind == Kind::kString || tokens_.Peek().Is("constant")) tokens_.Next();
    const std::string_view name = tokens_.Next().text;
    if (!tokens_.Take(':') || !tokens_.Next().Is("memref")) return;
    const std::vector<Token> type = tokens_.TakeList('<', '>');
    if (type.empty() || !type.front().text.ends_with("i32") || !tokens_.Take('=')) return;
    if (!tokens_.Next().Is("dense") || !tokens_.Take('<')) return;
    std::vector<uint32_t>& words = device().globals[name] = {};
    const std::string_view hex =
        tokens_.Peek().kind == Kind::kString ? absl::StripPrefix(tokens_.Next().text, "0x") : "";
    // Abseil reads outside its table for a byte that is not ASCII.
    if (std::string bytes;
        std::ranges::all_of(hex, absl::ascii_isxdigit) && absl::HexStringToBytes(hex, &bytes)) {
      for (size_t at = 0; at + 4 <= bytes.size(); at += 4) {
        words.push_back(pmukit::internal::LoadLittle<uint32_t>(&bytes[at]));
      }
    }
    tokens_.Take('[');
    for (; tokens_.Peek().Number(); tokens_.Take(','))
      words.push_back(WordOf(tokens_.Next().Number()).value_or(0));
  }

  // %TILE, BUNDLE : CHANNEL
  void ReadRoute(const std::vector<Token>& source) {
    device().has_flows = true;
    if (source.size() < 3 || !source[1].Is("Trace")) return;
    const std::optional<Tile> tile = ValueOf(source[0]).tile;
    if (!tile) return;
    const Module module = MainModuleOf(device().array, tile->row);
    device().routed.insert(
        {*tile, module == Module::kCore && source[2].Number() == 1 ? Module::kMemory : module});
  }

  const TextFile& file_;
  GivenDevice given_;
  Tokens tokens_;
  absl::flat_hash_map<std::string_view, Value> values_;
  std::vector<HiddenValue> hidden_;
  std::vector<MlirDevice> devices_;  // The first has the ops outside any device.
  size_t depth_ = 0;
  std::optional<size_t> device_depth_;
  std::optional<size_t> sequence_depth_;
  size_t declarations_ = 0;
  size_t sequences_ = 0;
  size_t steps_ = 0;
  int unplaced_tiles_ = 0;
  std::string_view configured_;  // The device of the last aiex.configure in this sequence.
};

}  // namespace

absl::StatusOr<std::vector<Configuration>> ReadMlir(const TextFile& file,
                                                    const GivenDevice& given) {
  return Reader(file, given).Read();
}

}  // namespace pmukit::aie::trace::internal
