// The archive and the Debian package, unpacked away from the checkout.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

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
      pmukit-ebb preload 1000000)"),
              "5\npmukit 0.1.0\n1\n1\n1\n0x7ff0bdc0\n");
  }
  EXPECT_EQ(Out("echo pmukit $(dpkg-deb -f $root/pmukit.deb Version)"), Out("pmukit --version"));
}

TEST(PackagesTest, CompleteCommandsOptionsAndChoices) {
  EXPECT_EQ(AsUser(kUnpackers[0], R"(source $share/bash-completion/completions/pmukit-cell
      try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pmukit || true; echo "${COMPREPLY[*]}"; }
      try pmukit c; try pmukit-cell spu-; try pmukit ibs report perf.data --v; try pmukit ibs report --view s; try pmukit ibs dump '')"),
            "cell\nspu-interval spu-trace\n--view\nsharing samples\n\n");
}

}  // namespace
}  // namespace pmukit
