#include "command/program.h"

int main(int argc, char **argv) {
  (void)argc;
  return oc_command_run(argv, oc_command_prepare);
}
