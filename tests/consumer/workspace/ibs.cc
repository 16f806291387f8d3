#include "common/registers/register.h"
#include "pmukit/ibs/op_sample.h"

int main() {
  // The caps word, and the halves of eight registers: a load that missed for 0x68 cycles.
  const uint32_t payload[17] = {0xbff, 0x60000, 0, 0, 0, 0, 0, 0, 0, 0x81, 0x68};
  const auto op =
      pmukit::ibs::OpSample::Decode({reinterpret_cast<const char*>(payload), sizeof payload});
  PrintRegister("ibs", op.value().dc_miss_latency().value());
}
