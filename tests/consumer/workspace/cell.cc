#include "common/registers/register.h"
#include "pmukit/cell/run.h"

int main() {
  const pmukit::cell::Event events[] = {{7109}, {7134}};
  PrintRegister("cell", pmukit::cell::PackRun(events)->pm07_control[1]);
}
