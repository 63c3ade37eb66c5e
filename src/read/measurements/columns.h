/* The names of columns in a table of measurements. */
#ifndef OC_MEASUREMENTS_COLUMNS_H
#define OC_MEASUREMENTS_COLUMNS_H

#include "base/arena.h"

typedef struct oc_time_unit {
  const char *symbol; /* as it ends a column's name */
  const char *word;
  double nanoseconds;
} oc_time_unit;

/* From the smallest up. */
enum { OC_TIME_UNITS = 4 };
extern const oc_time_unit oc_time_units[OC_TIME_UNITS];

/* A column's title as lower-case words joined by '_': "Time (µs)" and "TimeUs" are both "time_us".
 */
const char *oc_column_name(oc_arena *arena, const char *title);

/* True for time_ns, cold_us, warm_ms, graph_s and so on. */
bool oc_is_time_column(const char *name);

#endif
