// A user's program, written from what is new in the user docs of release 0.3.

#include "pmukit/aie/family.h"
#include "pmukit/tests/releases/say.h"

int main() {
  const pmukit::aie::Array array = pmukit::aie::FindArray("npu2").value();
  release::Say("array", array.device == pmukit::aie::Device::kAie2p, array.first_core_row);
}
