/* Prints the names of the devices. */
#include <opcost.h>
#include <stdio.h>

int main(void) {
  opcost_engine *engine = NULL;
  const char *const *names = NULL;
  size_t count = 0;
  bool failed = opcost_engine_new(&engine) || opcost_engine_devices(&names, &count, engine);
  for (size_t i = 0; i < count; i++) puts(names[i]);
  opcost_engine_free(engine);
  return failed;
}
