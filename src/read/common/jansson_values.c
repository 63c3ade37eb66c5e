#include "read/common/jansson_values.h"

#include <math.h>

bool oc_json_whole(int64_t *out, const json_t *value) {
  if (json_is_integer(value)) {
    *out = json_integer_value(value);
    return true;
  }
  if (!json_is_real(value)) return false;
  double real = json_real_value(value);
  if (real != floor(real) || fabs(real) >= 0x1p63) return false;
  *out = (int64_t)real;
  return true;
}

void oc_json_release(void *value) { json_decref(value); }
