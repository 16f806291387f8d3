#include "pmukit/aie/ct/writer.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/ct/control_file.h"
#include "pmukit/aie/ct/metadata.h"
#include "pmukit/aie/ct/probe_header.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/registers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::ct {
namespace {

using pmukit::internal::Quoted;

// The words that actions take in the trace buffer.
constexpr uint64_t kTimestampWords = 2;
constexpr uint64_t kRegisterWords = 3;
constexpr uint64_t kMaskedWords = 4;
constexpr uint64_t kMemoryWords = 5;

// The files of one controller. They share a timestamp's name, so their samples form one series.
struct Group {
  int controller = 0;
  std::vector<const ControlCode*> files = {};
  std::vector<Counter> counters = {};
  std::vector<Write> writes = {};
};
using Groups = std::map<int, Group>;  // By id.

absl::StatusOr<std::map<int, const ControlCode*>> NumberFiles(std::span<const ControlCode> files) {
  std::map<int, const ControlCode*> by_id;
  std::vector<const ControlCode*> unnumbered;
  std::set<std::pair<std::string_view, std::optional<int>>> names;
  for (const ControlCode& file : files) {
    if (!internal::IsProbeFileName(file.name)) {
      return absl::InvalidArgumentError(
          Quoted(file.name) +
          " cannot be named in a script: only letters, digits, '_' and '.' can");
    }
    if (!names.emplace(file.name, file.controller).second) {
      return absl::InvalidArgumentError("two files are named " + Quoted(file.name));
    }
    const std::optional<int> number = internal::NumberOfControlFile(file.name);
    if (!number || !by_id.try_emplace(*number, &file).second) unnumbered.push_back(&file);
  }
  int id = 0;
  for (const ControlCode* file : unnumbered) {
    while (!by_id.try_emplace(id, file).second) ++id;
  }
  return by_id;
}

absl::StatusOr<Groups> GroupsOf(std::span<const ControlCode> files, Device device) {
  PMUKIT_ASSIGN_OR_RETURN(const auto by_id, NumberFiles(files));
  Groups groups;
  std::map<int, int> ids;  // By controller.
  for (const auto& [id, file] : by_id) {
    const int controller =
        file->controller.value_or(aie::internal::FactsOf(device).controllers_per_file * id);
    Group& group = groups[ids.try_emplace(controller, id).first->second];
    group.controller = controller;
    group.files.push_back(file);
  }
  return groups;
}

int ColumnOf(const Group& group, Device device) {
  return group.controller / aie::internal::FactsOf(device).controllers_per_column;
}

absl::Status ShareOutColumns(const Plan& plan, Groups& groups) {
  const Device device = plan.array.device;
  std::map<int, Group*> owners;  // By their first column.
  for (auto& [id, group] : groups) {
    if (group.controller < 0 || ColumnOf(group, device) >= plan.array.columns) {
      return absl::InvalidArgumentError(absl::StrCat(
          group.files.front()->name, " would run on controller ", group.controller,
          ", but the columns end at ", plan.array.columns - 1, "; give --columns or --uc"));
    }
    Group*& owner = owners[ColumnOf(group, device)];
    if (owner == nullptr || group.controller < owner->controller) owner = &group;
  }
  const auto owner_of = [&](Tile tile) {
    const auto next = owners.upper_bound(tile.column);
    return (next == owners.begin() ? next : std::prev(next))->second;
  };
  for (const Counter& counter : plan.counters) owner_of(counter.tile)->counters.push_back(counter);
  for (const Write& write : plan.writes) {
    owner_of(LocationOf(device, write.address).tile)->writes.push_back(write);
  }
  return absl::OkStatus();
}

// Lines of a probe, and the words that they take.
struct Actions {
  bool FitAfter(uint64_t other_words) const {
    return other_words + words <= internal::kWordsPerPage;
  }

  std::string text;
  uint64_t words = 0;
};

// With `joins`, writes to neighbouring registers become one write_mem. `name` starts the names of
// its buffers.
Actions WritesOf(const Plan& plan, std::span<const Write> writes, bool joins,
                 std::string_view name = "words") {
  Actions actions;
  std::map<std::string, size_t> buffers;  // By their words.
  for (size_t count = 0; !writes.empty(); writes = writes.subspan(count)) {
    const Write& first = writes.front();
    count = 1;
    while (joins && count < writes.size() && (first.mask & writes[count].mask) == UINT32_MAX &&
           writes[count].address == first.address + (4 * count)) {
      ++count;
    }
    for (const Write& write : writes.first(count)) {
      absl::StrAppend(&actions.text, "    # ",
                      NameOf(LocationOf(plan.array.device, write.address).tile), ": ",
                      Describe(plan, write), "\n");
    }
    if (count > 1) {
      const std::string words =
          absl::StrJoin(writes.first(count), ", ", [](std::string* out, const Write& write) {
            absl::StrAppendFormat(out, "0x%08x", write.value);
          });
      const auto [buffer, is_new] = buffers.try_emplace(words, buffers.size());
      if (is_new) {
        absl::StrAppendFormat(&actions.text, "    %s%d[%d] = [%s]\n", name, buffer->second, count,
                              words);
      }
      absl::StrAppendFormat(&actions.text, "    write_mem(0x%010x, %d, %s%d)\n", first.address,
                            count, name, buffer->second);
      actions.words += kMemoryWords;
    } else if (first.mask == UINT32_MAX) {
      absl::StrAppendFormat(&actions.text, "    write_reg(0x%010x, 0x%08x)\n", first.address,
                            first.value);
      actions.words += kRegisterWords;
    } else {
      absl::StrAppendFormat(&actions.text, "    mask_write_reg(0x%010x, 0x%08x, 0x%08x)\n",
                            first.address, first.mask, first.value);
      actions.words += kMaskedWords;
    }
  }
  return actions;
}

// The writes of `begin`, and further `begin` probes for what it cannot hold.
std::pair<std::string, std::string> SetUp(const Plan& plan, const Groups& groups) {
  for (const bool joins : {false, true}) {
    Actions all = WritesOf(plan, plan.writes, joins);
    if (all.FitAfter(kTimestampWords)) return {std::move(all.text), ""};
  }
  const Group& lowest = std::ranges::min_element(groups, {}, [](const auto& one) {
                          return one.second.controller;
                        })->second;
  std::string others;
  for (const auto& [id, group] : groups) {
    if (&group == &lowest || group.writes.empty()) continue;
    const std::string controller = absl::StrCat("uc", group.controller);
    absl::StrAppend(&others, "\nbegin:", controller, "\n{\n",
                    WritesOf(plan, group.writes, true, controller + "_words").text, "}\n");
  }
  return {WritesOf(plan, lowest.writes, true).text, others};
}

// With `joins`, the counters of a module are read by one read_mem.
Actions ReadsOf(Device device, std::span<const Counter> counters, bool joins) {
  Actions actions;
  for (size_t i = 0, count = 0; i < counters.size(); i += count) {
    const uint32_t address = ReadAddressOf(device, counters[i]);
    count = 1;
    while (joins && i + count < counters.size() &&
           ReadAddressOf(device, counters[i + count]) == address + (4 * count)) {
      ++count;
    }
    if (count == 1) {
      absl::StrAppendFormat(&actions.text, "    _%d = read_reg(0x%010x)\n", i, address);
    } else {
      absl::StrAppendFormat(&actions.text, "    _%d = read_mem(0x%010x, %d)\n", i, address, count);
    }
    actions.words += count == 1 ? kRegisterWords : kMemoryWords;
  }
  return actions;
}

// A Python result keeps this block, and so learns its device.
void AppendMetadata(const Array& array, const Groups& groups, std::string& out) {
  absl::StrAppend(&out, "@blockopen\n", internal::ArrayComment(array), "\n# ",
                  internal::kMetadataBegin, "\n# {\n");
  for (const auto& [id, group] : groups) {
    absl::StrAppend(&out, "#   \"", id, "\": [\n");
    for (const Counter& counter : group.counters) {
      absl::StrAppend(&out, "#     ", internal::LabelJson(counter),
                      &counter == &group.counters.back() ? "\n" : ",\n");
    }
    absl::StrAppend(&out, "#   ]", id == groups.rbegin()->first ? "\n" : ",\n");
  }
  absl::StrAppend(&out, "# }\n# ", internal::kMetadataEnd, "\n@blockclose\n");
}

}  // namespace

absl::StatusOr<ControlCode> ReadControlCode(Input input) {
  using Kind = internal::ControlFile::Step::Kind;
  PMUKIT_ASSIGN_OR_RETURN(const internal::ControlFile file,
                          internal::ReadControlFile(std::move(input)));
  ControlCode code = {std::filesystem::path(file.name).filename(), {}};
  std::optional<int> attached;
  for (const internal::ControlFile::Step& step : file.steps) {
    if (step.kind == Kind::kAttach) attached = step.controller;
    if (step.kind != Kind::kProbe) continue;
    if (!code.lines.empty() && attached.value_or(0) != code.controller.value_or(0)) {
      return absl::InvalidArgumentError(
          absl::StrCat(file.name, ":", step.line,
                       ": this is on another controller; read the file with ReadProgram"));
    }
    code.controller = attached;
    code.lines.push_back(step.line);
  }
  if (code.lines.empty()) {
    return absl::InvalidArgumentError(file.name + ": has no SAVE_TIMESTAMPS line to probe");
  }
  return code;
}

absl::StatusOr<int> internal::ColumnsNeeded(std::span<const ControlCode> files, Device device) {
  PMUKIT_ASSIGN_OR_RETURN(const Groups groups, GroupsOf(files, device));
  int last = 0;
  for (const auto& [id, group] : groups) last = std::max(last, ColumnOf(group, device));
  return std::min<int>(last, kLastController) + 1;
}

absl::StatusOr<std::string> WriteScript(const Plan& plan, std::span<const ControlCode> files) {
  if (files.empty() ||
      std::ranges::any_of(files, [](const ControlCode& file) { return file.lines.empty(); })) {
    return absl::InvalidArgumentError(
        "a script needs control code, with a line to probe in each file");
  }
  const Device device = plan.array.device;
  PMUKIT_ASSIGN_OR_RETURN(Groups groups, GroupsOf(files, device));
  PMUKIT_RETURN_IF_ERROR(ShareOutColumns(plan, groups));

  const auto [writes, other_begins] = SetUp(plan, groups);
  std::string out = absl::StrCat(internal::ArrayComment(plan.array),
                                 "\n\nbegin\n{\n    ts_start = timestamp32()\n\n", writes, "\n");
  AppendMetadata(plan.array, groups, out);
  absl::StrAppend(&out, "}\n", other_begins);
  for (const auto& [id, group] : groups) {
    Actions reads = ReadsOf(device, group.counters, false);
    if (!reads.FitAfter(internal::kWordsPerJprobe + kTimestampWords)) {
      reads = ReadsOf(device, group.counters, true);
    }
    for (const ControlCode* file : group.files) {
      absl::StrAppend(&out, "\njprobe:", file->name, ":uc", group.controller, ":line",
                      absl::StrJoin(file->lines, ","), "\n{\n    ts_", id, " = timestamp32()\n",
                      reads.text, "}\n");
    }
  }
  return out + "\nend\n{\n    ts_end = timestamp32()\n}\n";
}

}  // namespace pmukit::aie::ct
