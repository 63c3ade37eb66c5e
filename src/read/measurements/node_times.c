#include "read/measurements/node_times.h"

#include "read/measurements/csv.h"

#include <math.h>
#include <string.h>

void oc_sample_csv(oc_sampling *in) {
  static const char *const columns[] = {"name", "time_ns"};
  oc_csv table = oc_csv_read(in->arena, in->file.bytes, columns, OC_COUNT(columns));
  size_t names = (size_t)oc_csv_column(&table, columns[0]),
         times = (size_t)oc_csv_column(&table, columns[1]);
  for (const oc_csv_row *row = table.rows.items; row < table.rows.items + table.rows.count; row++) {
    const char *name = oc_csv_cell(row, names), *cell = oc_csv_cell(row, times);
    double time = 0;
    if (!*cell) continue;
    if (!oc_csv_number(&time, &table, row, times) || !oc_is_time(time))
      oc_fail(table.guard, OPCOST_ERROR_INPUT,
              "line %zu: a time in nanoseconds expected, got '%.40s'", row->line, cell);
    if (!*name)
      oc_fail(table.guard, OPCOST_ERROR_INPUT, "line %zu: a time with no name", row->line);
    oc_sample_by_name(in, name, strlen(name), llround(time));
  }
}
