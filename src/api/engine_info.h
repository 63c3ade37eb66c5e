/* What a host can ask about an engine's device, rules and parameters. */
#ifndef OC_API_ENGINE_INFO_H
#define OC_API_ENGINE_INFO_H

#include "api/engine.h"

/* Within a call: whether the device's own rule set is in use, and has parameters that were not
 * fitted to that device. */
bool oc_is_not_calibrated(opcost_engine *engine);

#endif
