#include "common/registers/register.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/period.h"

int main() {
  const pmukit::ebb::Event events[] = {{0x1001e}};
  if (!PackGroup(pmukit::ebb::Cpu::kPower9, events).ok()) return 1;
  PrintRegister("ebb", pmukit::ebb::Period(1'000'000).preload());
}
