#include "read/measurements/node_times.h"

#include "read/measurements/columns.h"
#include "read/measurements/csv.h"

#include <math.h>

/* Where the columns are. Of the times, by unit, any but one may be missing, as -1. */
typedef struct columns {
  size_t name;
  ptrdiff_t times[OC_TIME_UNITS];
} columns;

static columns find_columns(oc_arena *arena, const oc_csv *table) {
  columns found = {0};
  bool has_time = false;
  for (size_t unit = 0; unit < OC_TIME_UNITS; unit++) {
    const char *name = oc_format(arena, "time_%s", oc_time_units[unit].symbol);
    found.times[unit] = oc_csv_column(table, name);
    if (found.times[unit] >= 0) has_time = true;
  }
  if (!table->recognised || !has_time)
    oc_fail(table->guard, OPCOST_ERROR_INPUT,
            "no header row names 'name' and 'time_ns' (or 'time_us', 'time_ms' or 'time_s')");
  found.name = (size_t)oc_csv_column(table, "name");
  return found;
}

static int64_t nanoseconds_in(const oc_csv *table, const oc_csv_row *row, size_t column,
                              const oc_time_unit *unit) {
  double time = 0;
  bool is_number = oc_csv_number(&time, table, row, column);
  double nanoseconds = time * unit->nanoseconds;
  if (!is_number || !oc_is_time(nanoseconds))
    oc_fail(table->guard, OPCOST_ERROR_INPUT, "line %zu: a time in %s expected, got '%.40s'",
            row->line, unit->word, oc_csv_cell(row, column));
  return llround(nanoseconds);
}

/* In nanoseconds, from the smallest unit that the row fills in. False if it has no time. */
static bool row_time(int64_t *out, const oc_csv *table, const oc_csv_row *row, const columns *at) {
  for (size_t unit = 0; unit < OC_TIME_UNITS; unit++) {
    if (at->times[unit] < 0) continue;
    size_t column = (size_t)at->times[unit];
    if (!*oc_csv_cell(row, column)) continue;
    *out = nanoseconds_in(table, row, column, &oc_time_units[unit]);
    return true;
  }
  return false;
}

void oc_sample_csv(oc_sampling *sampling) {
  static const char *const keys[] = {"name", NULL};
  oc_csv table = oc_csv_read(sampling->arena, sampling->file.bytes, keys);
  columns at = find_columns(sampling->arena, &table);
  for (size_t i = 0; i < table.rows.count; i++) {
    const oc_csv_row *row = &table.rows.items[i];
    int64_t time = 0;
    if (!row_time(&time, &table, row, &at)) continue;
    const char *name = oc_csv_cell(row, at.name);
    if (!*name)
      oc_fail(table.guard, OPCOST_ERROR_INPUT, "line %zu: a time with no name", row->line);
    oc_sample_by_name(sampling, name, time);
  }
}
