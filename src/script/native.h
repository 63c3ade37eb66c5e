/* The `native` module: all that the runtime's Lua needs from C. Rule files never see it. */
#ifndef OC_NATIVE_H
#define OC_NATIVE_H

#include "script/script.h"

void oc_push_native(oc_script *script);

#endif
