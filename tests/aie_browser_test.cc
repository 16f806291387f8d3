// The page of `aie report --html`, laid out by a real browser.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

TEST(AieBrowserTest, ThePageDrawsItsChartsAndKeepsNamesAsText) {
  const Outcome outcome = Shell(R"sh(set -e
    cp examples/synthetic-result.json '<img src=x>.json'
    pmukit aie ct --columns 2 examples/*.asm -o s.ct
    pmukit aie report --ct s.ct ./*.json --html page.html >/dev/null
    cat >>page.html <<'END'
<script>
const wide = (selector) => document.querySelector(selector).getBoundingClientRect().width > 500;
const count = (selector) => document.querySelectorAll(selector).length;
document.title = ['seen', wide('#timeline [fill=none]'), wide('#heat-map'), count('#heat-map rect') >= 22,
                  count('img, [src], [href]')].join();
</script>
END
    sandbox=(); ((EUID)) || sandbox=(--no-sandbox)
    chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
      --disable-component-update --disable-sync --user-data-dir=profile "${sandbox[@]}" --dump-dom "file://$PWD/page.html")sh");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr("<title>seen,true,true,true,0</title>"));
}

}  // namespace
}  // namespace pmukit
