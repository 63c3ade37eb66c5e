#include "command/huge_pages.h"
#include "command/program.h"

int main(int argc, char **argv) {
  (void)argc;
  oc_start_heap_on_huge_pages();
  return oc_command_run(argv, oc_command_prepare);
}
