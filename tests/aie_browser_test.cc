// The pages of `aie report` and `aie trace`, laid out by a real browser.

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

TEST(AieBrowserTest, TheTimelineOfATraceZoomsToASpan) {
  Out("pmukit aie trace examples/synthetic-aie-buffer.txt --design examples/traced-design.mlir "
      "--html page.html");
  // The core's last row is its port, which first runs from cycle 62 for 1024 cycles.
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const canvas = document.querySelectorAll('#units canvas')[1], box = canvas.getBoundingClientRect();
    const x = 210 + (box.width - 210) / 25, y = box.height - 9;
    const [red, green] = canvas.getContext('2d').getImageData(x, y, 1, 1).data;
    canvas.dispatchEvent(new MouseEvent('dblclick', {clientX: box.left + x, clientY: box.top + y}));
    return [green > 2 * red, document.getElementById('range').textContent.split(' (')[0]];)"),
            "true,Cycles 0 to 1,536");
}

}  // namespace
}  // namespace pmukit
