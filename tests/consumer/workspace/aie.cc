#include "common/registers/register.h"
#include "pmukit/aie/tile_plan.h"

int main() {
  const pmukit::aie::Metric metrics[] = {{.channel = 1}};
  pmukit::aie::TilePlan plan;
  if (plan.Make(pmukit::aie::Device::kAie2ps, {}, metrics)) return 1;
  PrintRegister("aie", plan.writes().front().value);
}
