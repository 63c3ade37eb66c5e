// The header is C++ too, and its functions link from there.
#include "opcost_lua.h"

int main() {
  opcost_engine *engine = nullptr;
  opcost_status status = opcost_engine_new(&engine);
  opcost_engine_free(engine);
  return status;
}
