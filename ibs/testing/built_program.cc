#include "pmukit/ibs/testing/built_program.h"

#include "absl/strings/str_cat.h"
#include "pmukit/common/access/test_binary.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/symbols/file_symbols.h"

namespace pmukit::ibs::test {
namespace {

constexpr uint64_t kBase = 0x5500'0000'0000;

}  // namespace

BuiltProgram::BuiltProgram(std::string_view source) : symbols_(Must(OpenFileSymbols({}))) {
  const std::string bytes =
      pmukit::test::Compile("g++ -g -O2 -fPIE -pie -fcf-protection=none",
                            absl::StrCat("extern \"C\" {", source, "}\nint main() {}"));
  path_ = WriteTestFile("built-program", bytes);
  ForEachSymbol(*Must(pmukit::internal::ElfFile::FromBytes(bytes)),
                [&](const GElf_Sym& symbol, const char* name) {
                  addresses_[name] = kBase + symbol.st_value;
                });
}

CaptureWriter BuiltProgram::NewCapture(const std::string& path) const {
  CaptureWriter writer(kZen4Machine, /*call_chains=*/true);
  writer.RemoveHostName();
  writer.CountOps();
  writer.AddName(CaptureWriter::kPid, "program", {1});
  writer.AddMapping({kBase, 0x2000, 0, path.empty() ? path_ : path}, {1});
  return writer;
}

void BuiltProgram::Add(CaptureWriter& capture, const Access& access, int times) const {
  const OpData3 data3 = *OpData3()
                             .WithFlag<"LdOp">(!access.is_store)
                             .WithFlag<"StOp">(access.is_store)
                             .WithFlag<"DcMiss">(access.latency != 0)
                             .WithFlag<"L2Miss">(access.misses_l2)
                             .WithFlag<"DcLinAddrValid">(true)
                             .With<"DcMissLat">(access.latency);
  Moment moment = access.moment;
  for (int i = 0; i < times; ++i, ++moment.time) {
    capture.AddSample(
        Pmu::kOp,
        {0x60000, addresses_.at(access.function), 0, 0, data3.raw(), access.address, 0, 0}, moment);
  }
}

Capture Open(const CaptureWriter& writer) {
  return Capture(Must(perfdata::Reader::Open(Input::FromBytes("synthetic", writer.Bytes()))));
}

}  // namespace pmukit::ibs::test
