// The archive and the Debian package, unpacked away from the checkout.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Runs `script` as a user who is not root, in an empty folder, with only that package's commands.
std::string AsUser(const std::string& unpack, const std::string& script) {
  return Out("set -e; d=$(mktemp -d /tmp/pmukit-XXXXXX); trap 'rm -rf $d' EXIT; cd $d; " + unpack +
             R"sh(
    chmod 777 $d; drop=(); ((EUID)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${drop[@]}" env -i PATH=$d/prefix/bin:/usr/bin:/bin share=$d/prefix/share bash -eo pipefail <<'END'
)sh" + script +
             "\nEND");
}

const std::string kUnpackers[] = {"tar -xf $root/pmukit.tar.gz; mv pmukit prefix",
                                  "dpkg-deb -x $root/pmukit.deb .; mv usr prefix"};

TEST(PackagesTest, RunEachFamilysMainJob) {
  for (const std::string& unpack : kUnpackers) {
    EXPECT_EQ(AsUser(unpack, R"(e=$share/pmukit/examples
      find prefix/bin -type f | wc -l
      pmukit --version
      pmukit-ibs report $e/synthetic-join.data | grep -c 'remote_dram  probe_table'
      pmukit-aie ct --columns 2 $e/*.asm -o s.ct
      pmukit-aie report --ct s.ct $e/*.json | grep -c Busiest
      pmukit-cell plan --catalog $e/catalog branches | grep -c 0x01400000
      pmukit-ibs export $e/synthetic-join.data --format parquet -o s.parquet; head -c4 s.parquet
      cp $e/synthetic-join.data $e/*.map .
      pmukit-ibs diff synthetic-join.data $e/synthetic-join.data | grep -c probe_table
      pmukit-ibs annotate $e/synthetic-join.data --symbol probe | grep -c probe_table
      pmukit-aie trace $e/synthetic-aie-buffer.txt --design $e/*.mlir | grep -c '^8 kernel calls'
      pmukit-ebb preload 1000000)"),
              "5\npmukit 0.3.0\n1\n1\n1\nPAR11\n1\n1\n0x7ff0bdc0\n");
  }
  EXPECT_EQ(Out("echo pmukit $(dpkg-deb -f $root/pmukit.deb Version)"), Out("pmukit --version"));
}

TEST(PackagesTest, FindTheHeapLibraryWhichNeedsOnlyLibc) {
  for (const std::string& unpack : kUnpackers) {
    EXPECT_EQ(AsUser(unpack, R"sh(
      line=$(pmukit ibs record --heap --software-clock --dry-run -- ls 2>/dev/null)
      env $(grep -oP 'LD_PRELOAD=\S+ \S+' <<<$line) ls >/dev/null
      head -c8 perf.data.heap
      readelf -d prefix/lib/pmukit/*.so | grep -oP 'NEEDED.*\[\Klib\w+')sh"),
              "PMUKHEAPlibc\n");
  }
}

TEST(PackagesTest, RecordAdviseAndViewForAnOrdinaryUser) {
  const std::string loop = R"sh(
      gcc -O1 -g -x c - -o walk <<<'#include <stdlib.h>
        struct Cell { long next, rest[7]; };
        int main(void) {
          struct Cell* cells = malloc(sizeof *cells << 21);
          for (long i = 0; i < 1 << 21; ++i) cells[i].next = 4;
          long at = 0;
          for (long i = 0; i < 3000000; ++i) at = (5 * at + 12345 + cells[at].next) % (1 << 21);
          return at < 0;
        }'
      for chains in -g ''; do
        pmukit ibs record --software-clock --heap $chains -o out$chains -- ./walk 2>err ||
          { grep -o 'sysctl kernel.perf_event_paranoid' err; exit; }
      done
      pmukit ibs report out --view memory --by allocation 2>err >report; grep -om1 'stdin>:4' report
      pmukit ibs advise out 2>err >advice; grep -om1 Cell advice | head -1
      coproc pmukit ibs view --no-browser out 2>err
      trap "kill $COPROC_PID" EXIT; read -r address <&${COPROC[0]}
      python3 -c 'import sys, urllib.request as r; print(r.build_opener(r.ProxyHandler({})).open(sys.argv[1]).status)' $address)sh";
  const bool is_allowed = std::stoi(Out("cat /proc/sys/kernel/perf_event_paranoid")) <= 2;
  for (const std::string& unpack : kUnpackers) {
    EXPECT_EQ(AsUser(unpack, loop),
              is_allowed ? "stdin>:4\nCell\n200\n" : "sysctl kernel.perf_event_paranoid\n");
  }
}

TEST(PackagesTest, HoldTheLicencesAndWhatTheManualLinksTo) {
  for (const std::string& unpack : kUnpackers) {
    EXPECT_THAT(
        AsUser(unpack, "cat $share/doc/pmukit/copyright"),
        AllOf(HasSubstr("Apache License"), HasSubstr("University of Cincinnati"),
              HasSubstr("The RE2 Authors"), HasSubstr("Milo Yip"), HasSubstr("Meta Platforms"),
              HasSubstr("unlimited permission"), HasSubstr("= Zydis ="), HasSubstr("= Zycore ="),
              HasSubstr("= protozero ="), HasSubstr("= cpp-httplib =")));
    EXPECT_THAT(AsUser(unpack, R"(cd $share/doc/pmukit; links='\[[^][]+\]\(\K[\w./-]+\.\w+'
      ls $(grep -oP "$links" README.md); cd docs; ls $(grep -ohP "$links" *.md))"),
                HasSubstr("../examples/hottest_functions.cc"));
  }
}

TEST(PackagesTest, CompleteCommandsOptionsChoicesAndNames) {
  const std::pair<std::string, std::string> cases[] = {
      {"pmukit c", "cell"},
      {"pmukit-cell spu-", "spu-interval spu-trace"},
      {"pmukit ibs report perf.data --v", "--view"},
      {"pmukit ibs report --view s", "sharing samples"},
      {"pmukit ibs report --view = s", "sharing samples"},
      {"pmukit ibs dump ''", ""},
      {"pmukit ibs an", "annotate"},
      {"pmukit-aie trace-e", "trace-export"},
      {"pmukit ibs export --format pa", "parquet"},
      {"pmukit ibs record --so", "--software-clock"},
      {"pmukit ebb plan --cpu =", "power8 power9 power10"},
      {"pmukit-ibs config --cpu zen3", "zen3 zen3-ryzen"},
      {"pmukit-aie plan --metric-set peak_r", "peak_read_bandwidth"},
      {"pmukit aie ct --metric-set peak_r", "peak_read_bandwidth"},
      {"pmukit reg decode aie.po", "aie.port_select"},
      {"pmukit reg decode --device aie1 aie.po", "aie.port_select"},
      {"pmukit reg decode ebb.mmcr0 --cpu ''", "power8 power9 power10"},
      {"pmukit cell events --island pp", "ppu ppss"},
      {"pmukit reg decode aie.address --d", "--device"},
      {"pmukit reg decode aie.address --device aie2p", "aie2p aie2ps"},
  };
  for (const auto& [typed, offered] : cases) {
    EXPECT_EQ(AsUser(kUnpackers[0], "COMP_WORDS=(" + typed + R"()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); source $share/bash-completion/completions/pmukit-cell
      _pmukit || true; echo -n "${COMPREPLY[*]}")"),
              offered)
        << typed;
  }
}

TEST(PackagesTest, HaveManualPagesWithEveryOption) {
  for (const std::string& unpack : kUnpackers) {
    EXPECT_EQ(AsUser(unpack, R"(export MANWIDTH=200; ls $share/man/man1 | wc -l
      groff -man -ww -z $share/man/man1/*
      man -M $share/man pmukit | grep -c '^ *pmukit reg decode \['
      comm -23 <(pmukit ibs race --help | grep -oP '^  (-\w,)?\K--(?!help)[\w-]+' | sort) \
        <(man -M $share/man pmukit-ibs | sed -n '/ibs race \[/,/Example/p' | grep -oP -e '--[\w-]+' | sort -u))"),
              "5\n1\n");
  }
}

// It types into a real zsh, and prints the line as the tab left it.
constexpr char kAskZsh[] = R"sh(
  ask_zsh() { zsh -fc 'zmodload zsh/zpty; zpty z zsh -fi
    zpty -w z "fpath=($share/zsh/vendor-completions \$fpath); autoload compinit; compinit -uD"
    zpty -w z "show() { print -r -- \$BUFFER >typed; exit }; zle -N show; bindkey ^T show"
    zpty -w -n z "$1"$'"'\t\x14'"'; zpty -r z >/dev/null; cat typed' - "$1"; }
)sh";

TEST(PackagesTest, CompleteInZshAndFish) {
  const std::pair<std::string, std::string> cases[] = {
      {"pmukit ce", "cell"},
      {"pmukit ibs adv", "advise"},
      {"pmukit-ibs rac", "race"},
      {"pmukit-aie reg dec", "decode"},
      {"pmukit ibs record --so", "--software-clock"},
      {"pmukit-ibs report perf.data --view sh", "sharing"},
      {"pmukit ibs report pre", "prefix/"},
  };
  for (const auto& [typed, offered] : cases) {
    EXPECT_THAT(AsUser(kUnpackers[0], kAskZsh + ("ask_zsh '" + typed + "'")),
                HasSubstr(" " + offered))
        << typed;
    EXPECT_EQ(AsUser(kUnpackers[0],
                     "HOME=$PWD fish -Nc \"set fish_complete_path $share/fish/*.d; complete -C '" +
                         typed + "'\" | cut -f1"),
              offered + "\n")
        << typed;
  }
}

}  // namespace
}  // namespace pmukit
