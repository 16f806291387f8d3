#include "pmukit/aie/ct/writer.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/ct/metadata.h"
#include "pmukit/aie/ct/probe_header.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/registers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie::ct {
namespace {

using pmukit::internal::Quoted;

struct Group {
  const ControlCode* file;
  int controller = 0;
  std::vector<Counter> counters = {};
};
using Groups = std::map<int, Group>;  // By id.

absl::StatusOr<Groups> NumberFiles(std::span<const ControlCode> files) {
  static constexpr LazyRE2 kNumbered = {R"(aie_runtime_control(\d{0,6})\.asm)"};
  Groups groups;
  std::vector<const ControlCode*> unnumbered;
  std::set<std::string_view> names;
  for (const ControlCode& file : files) {
    if (!internal::IsProbeFileName(file.name)) {
      return absl::InvalidArgumentError(
          Quoted(file.name) +
          " cannot be named in a script: only letters, digits, '_' and '.' can");
    }
    if (!names.insert(file.name).second) {
      return absl::InvalidArgumentError("two files are named " + Quoted(file.name));
    }
    std::string digits;
    const bool numbered = RE2::FullMatch(file.name, *kNumbered, &digits);
    if (!numbered || !groups.try_emplace(digits.empty() ? 0 : std::stoi(digits), &file).second) {
      unnumbered.push_back(&file);
    }
  }
  int id = 0;
  for (const ControlCode* file : unnumbered) {
    while (!groups.try_emplace(id, file).second) ++id;
  }
  return groups;
}

absl::Status ShareOutCounters(const Plan& plan, Groups& groups) {
  std::set<int> controllers;
  for (auto& [id, group] : groups) {
    group.controller = group.file->controller.value_or(4 * id);
    if (group.controller < 0 || group.controller >= plan.array.columns) {
      return absl::InvalidArgumentError(absl::StrCat(
          group.file->name, " would run on controller ", group.controller,
          ", but the columns end at ", plan.array.columns - 1, "; give --columns or --uc"));
    }
    controllers.insert(group.controller);
  }
  for (const Counter& counter : plan.counters) {
    auto owner = controllers.upper_bound(counter.tile.column);
    if (owner != controllers.begin()) --owner;
    for (auto& [id, group] : groups) {
      if (group.controller == *owner) group.counters.push_back(counter);
    }
  }
  return absl::OkStatus();
}

void AppendWrites(const Plan& plan, std::string& out) {
  for (const Write& write : plan.writes) {
    absl::StrAppend(&out, "    # ", NameOf(LocationOf(plan.array.device, write.address).tile), ": ",
                    Describe(plan, write), "\n");
    if (write.mask == UINT32_MAX) {
      absl::StrAppendFormat(&out, "    write_reg(0x%010x, 0x%08x)\n", write.address, write.value);
    } else {
      absl::StrAppendFormat(&out, "    mask_write_reg(0x%010x, 0x%08x, 0x%08x)\n", write.address,
                            write.mask, write.value);
    }
  }
}

void AppendMetadata(const Groups& groups, std::string& out) {
  absl::StrAppend(&out, "@blockopen\n# ", internal::kMetadataBegin, "\n# {\n");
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
  PMUKIT_ASSIGN_OR_RETURN(const auto file,
                          pmukit::internal::TextFile::From(std::move(input), 1 << 30));
  // Any spaces, no-break ones too; what is no comment, directive or path; the operation.
  static const RE2 kProbed(R"((?i)^[\s\xc2\xa0]*([^;#./]*?)\bSAVE_TIMESTAMPS(?:$|[^\w:.]))",
                           RE2::Latin1);
  ControlCode code = {std::filesystem::path(file.name()).filename(), {}};
  pmukit::internal::Lines lines(file);
  while (const std::optional<std::string_view> line = lines.Next()) {
    std::string before;
    if (!RE2::PartialMatch(*line, kProbed, &before)) continue;
    if (!before.empty()) {
      return file.Error(lines.number(),
                        absl::StrCat("SAVE_TIMESTAMPS must start its line, but follows ",
                                     pmukit::internal::Quoted(before)));
    }
    code.lines.push_back(lines.number());
  }
  if (code.lines.empty()) {
    return absl::InvalidArgumentError(file.name() + ": has no SAVE_TIMESTAMPS line to probe");
  }
  return code;
}

absl::StatusOr<std::string> WriteScript(const Plan& plan, std::span<const ControlCode> files) {
  if (files.empty() ||
      std::ranges::any_of(files, [](const ControlCode& file) { return file.lines.empty(); })) {
    return absl::InvalidArgumentError(
        "a script needs control code, with a line to probe in each file");
  }
  PMUKIT_ASSIGN_OR_RETURN(Groups groups, NumberFiles(files));
  PMUKIT_RETURN_IF_ERROR(ShareOutCounters(plan, groups));

  std::string out =
      internal::ArrayComment(plan.array) + "\n\nbegin\n{\n    ts_start = timestamp32()\n\n";
  AppendWrites(plan, out);
  out += '\n';
  AppendMetadata(groups, out);
  out += "}\n";
  for (const auto& [id, group] : groups) {
    absl::StrAppend(&out, "\njprobe:", group.file->name, ":uc", group.controller, ":line",
                    absl::StrJoin(group.file->lines, ","), "\n{\n    ts_", id,
                    " = timestamp32()\n");
    for (size_t i = 0; i < group.counters.size(); ++i) {
      absl::StrAppendFormat(&out, "    _%d = read_reg(0x%010x)\n", i,
                            ReadAddressOf(plan.array.device, group.counters[i]));
    }
    out += "}\n";
  }
  return out + "\nend\n{\n    ts_end = timestamp32()\n}\n";
}

}  // namespace pmukit::aie::ct
