// The page of `aie report --html`, laid out by a real browser.

#include "gtest/gtest.h"
#include "pmukit/tests/browser.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

TEST(AieBrowserTest, ThePageDrawsItsChartsAndKeepsNamesAsText) {
  Out(R"(set -e
    cp examples/synthetic-result.json '<img src=x>.json'
    pmukit aie ct --columns 2 examples/*.asm -o s.ct
    pmukit aie report --ct s.ct ./*.json --html page.html)");
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const wide = (selector) => document.querySelector(selector).getBoundingClientRect().width > 500;
    const count = (selector) => document.querySelectorAll(selector).length;
    return [wide('#timeline [fill=none]'), wide('#heat-map'), count('#heat-map rect') >= 22, count('img, [src], [href]')];)"),
            "true,true,true,0");
}

}  // namespace
}  // namespace pmukit
