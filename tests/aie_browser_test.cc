// The pages of `aie report` and `aie trace`, laid out by a real browser.

#include <algorithm>

#include "gtest/gtest.h"
#include "pmukit/aie/results/test_results.h"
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
    return [wide('#timeline .mean'), wide('#heat-map'), count('#heat-map rect') >= 22, count('img, [src], [href]')];)"),
            "true,true,true,0");
}

// Two runs of 2000 intervals of 10 us. Channel 0 idles at 0.1 GB/s but for one burst of 9.5, a
// quarter into the first run. Channel 1 stalls for the second half of each.
TEST(AieBrowserTest, BurstsStallsAndRunsAreDrawnWhereTheyWere) {
  for (const int run : {0, 1}) {
    WriteTestFile(
        absl::StrCat("run", run, ".json"), aie::test::JsonOf(2001, 4, [&](int probe, int read) {
          if (read == 0) return (125 * probe) + (run == 0 && probe > 500 ? 11875 - 125 : 0);
          return read < 0 ? 12500 * probe : read == 3 ? 5000 * std::max(probe - 1000, 0) : 0;
        }));
  }
  Out(R"(pmukit aie ct examples/*.asm --metric-set 0:peak_read_bandwidth -o s.ct
    pmukit aie report --ct s.ct run?.json --html page.html)");
  // Places are in percent of the plot, whose axes end at 10 GB/s and at all of the time.
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const [first, second] = document.querySelectorAll('figure');
    const top = (figure, selector) => {
      const path = figure.querySelector(selector);
      let best = path.getPointAtLength(0);
      for (let at = 0; at < path.getTotalLength(); at += 0.2) {
        const point = path.getPointAtLength(at);
        if (point.y < best.y - 0.01) best = point;
      }
      return [Math.round((best.x - 70) / 3.6 / 2.5) * 2.5, Math.round((118 - best.y) / 1.1)].join(' ');
    };
    const y = (selector) => document.querySelector(selector).getBoundingClientRect().top;
    return [top(first, '.peak.running'), top(second, '.mean.stalled'),
            (first.querySelector('.dividers').getBBox().x - 70) / 3.6, y('#verdict') < y('#timeline')];)"),
            "12.5 95,25 40,50,true");
}

TEST(AieBrowserTest, WhatWasNotMeasuredIsHatchedAndNotZero) {
  // The second controller's last probe never fired.
  Out(R"sh(printf '.attach_to_group %d\nSAVE_TIMESTAMPS 1\n' 0 1 >two.asm
    pmukit aie ct two.asm --device aie2ps --columns 2 --metric-set mm2s0.running -o s.ct
    printf '"%s": {"ts_%d": %d, "_0": %d},' a 0 0 0  b 0 100 50  c 0 200 100  d 1 0 0  e 1 100 30  f 1 4222470910 0 |
      sed 's/^/{/; s/,$/}/' >r.json
    pmukit aie report --ct s.ct r.json --html page.html 2>/dev/null)sh");
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const line = document.querySelector('#timeline .mean').getBBox();
    const gap = document.querySelector('#timeline rect');
    return [line.width / 860, line.height, (gap.getBBox().x - 110) / 860, gap.textContent];)"),
            "0.5,0,0.5,not measured");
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
