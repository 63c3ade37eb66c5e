#include "read/measurements/csv.h"

#include "base/limits.h"
#include "read/common/encoding.h"
#include "read/measurements/csv_number.h"

#include <csv.h>
#include <string.h>

/* The header and the separator are chosen from this much of the file. */
enum { SAMPLE_BYTES = 64 * 1024, SAMPLE_ROWS = 32 };

typedef struct splitter {
  oc_arena *arena;
  oc_csv *table;
  oc_csv_row row;
  size_t line, row_bytes;
} splitter;

static size_t filled_cells(const oc_csv_row *row) {
  size_t count = 0;
  for (size_t i = 0; i < row->cells.count; i++) count += *row->cells.items[i] != '\0';
  return count;
}

static void end_cell(void *text, size_t size, void *context) {
  splitter *in = context;
  *OC_PUSH(in->arena, in->row.cells) = size ? oc_copy_text(in->arena, text, size) : "";
}

static void end_row(int terminator, void *context) {
  (void)terminator;
  splitter *in = context;
  in->row.line = in->line;
  in->row_bytes = 0;
  if (!filled_cells(&in->row)) {
    in->row.cells.count = 0;
    return;
  }
  *OC_PUSH(in->arena, in->table->rows) = in->row;
  in->row = (oc_csv_row){0};
}

static int is_padding(unsigned char byte) { return byte == ' '; }

static void release_parser(void *parser) { csv_free(parser); }

static size_t line_length(oc_bytes_view text) {
  size_t length = 0;
  while (length < text.size && text.data[length] != '\n' && text.data[length] != '\r') length++;
  return length + (oc_starts_with(oc_after(text, length), "\r\n") ? 2 : length < text.size);
}

/* libcsv counts no lines, so it is fed one at a time. False if the text ends within quotes. */
static bool split(oc_csv *table, oc_arena *arena, oc_bytes_view text) {
  struct csv_parser *parser = OC_NEW(arena, struct csv_parser, 1);
  csv_init(parser, CSV_REPALL_NL);
  *oc_defer(arena, release_parser) = parser;
  csv_set_delim(parser, (unsigned char)table->separator);
  csv_set_space_func(parser, is_padding);
  csv_set_blk_size(parser, SAMPLE_BYTES);
  splitter in = {arena, table, .line = 1};
  for (size_t length; (length = line_length(text)); text = oc_after(text, length), in.line++) {
    if ((in.row_bytes += length) > OC_MAX_RECORD)
      oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "line %zu: a row past the limit of %d MiB", in.line,
              OC_MAX_RECORD >> 20);
    if (csv_parse(parser, text.data, length, end_cell, end_row, &in) != length)
      oc_fail(arena->guard, OPCOST_ERROR_MEMORY, "out of memory");
  }
  in.line--;
  csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
  return csv_fini(parser, end_cell, end_row, &in) == 0;
}

/* The next letter or digit in lower case, or 0 at the end. */
static int next_significant(const char **text) {
  for (int byte; (byte = (unsigned char)**text); ++*text) {
    if (byte >= 'A' && byte <= 'Z') byte |= 0x20;
    if ((byte < 'a' || byte > 'z') && (byte < '0' || byte > '9') && byte < 0x80) continue;
    ++*text;
    return byte;
  }
  return 0;
}

static ptrdiff_t find_cell(const oc_csv_row *row, const char *name) {
  for (size_t i = 0; i < row->cells.count; i++)
    for (const char *cell = row->cells.items[i], *wanted = name;;) {
      int byte = next_significant(&cell);
      if (byte != next_significant(&wanted)) break;
      if (!byte) return (ptrdiff_t)i;
    }
  return -1;
}

ptrdiff_t oc_csv_column(const oc_csv *table, const char *name) {
  return find_cell(&table->header, name);
}

const char *oc_csv_cell(const oc_csv_row *row, size_t column) {
  return column < row->cells.count ? row->cells.items[column] : "";
}

/* The count of rows if there is none. */
static size_t find_header(const oc_csv *table, const char *const *columns, size_t count) {
  size_t fullest = 0;
  for (size_t i = 0; i < table->rows.count && i < SAMPLE_ROWS; i++) {
    size_t found = 0;
    while (found < count && find_cell(&table->rows.items[i], columns[found]) >= 0) found++;
    if (count && found == count) return i;
    if (filled_cells(&table->rows.items[i]) > filled_cells(&table->rows.items[fullest]))
      fullest = i;
  }
  return count ? table->rows.count : fullest;
}

/* How many rows are as wide as the header, itself included; 0 if this separator splits nothing. */
static size_t score(const oc_csv *sample, const char *const *columns, size_t count) {
  size_t header = find_header(sample, columns, count), alike = 0;
  for (size_t i = header; i < sample->rows.count; i++) {
    size_t width = sample->rows.items[i].cells.count;
    alike += width > 1 && width == sample->rows.items[header].cells.count;
  }
  return alike;
}

static char choose_separator(oc_arena *arena, oc_bytes_view text, const char *const *columns,
                             size_t count) {
  if (oc_starts_with(text, "sep=") && text.size > 4) return (char)text.data[4];
  if (text.size > SAMPLE_BYTES) text.size = SAMPLE_BYTES;
  oc_arena *scratch = oc_arena_child(arena);
  char best = ',';
  size_t best_score = 0;
  for (const char *each = "\t;,"; *each; each++, oc_arena_free(scratch)) {
    oc_csv sample = {.separator = *each};
    split(&sample, scratch, text);
    size_t own = score(&sample, columns, count);
    if (own > best_score) best = *each, best_score = own;
  }
  return best;
}

static void drop_rows(oc_csv *table, size_t count) {
  table->rows.items += count;
  table->rows.count -= count;
  table->rows.capacity = 0;
}

static _Noreturn void no_header(oc_arena *arena, const char *const *columns, size_t count) {
  const char *names = count ? "" : "any columns";
  for (size_t i = 0; i < count; i++)
    names = oc_format(arena, "%s%s'%s'", names, i ? " and " : "", columns[i]);
  oc_fail(arena->guard, OPCOST_ERROR_INPUT, "no header row names %s", names);
}

/* Most often it is a decimal comma in a file that commas separate. */
static void check_width(const oc_csv *table, const oc_csv_row *row) {
  for (size_t i = table->header.cells.count; i < row->cells.count; i++)
    if (*row->cells.items[i])
      oc_fail(table->guard, OPCOST_ERROR_INPUT,
              "line %zu has more cells than the header; a name or number with the separator '%c' "
              "in it needs quotes",
              row->line, table->separator);
}

static char oc_csv_decimal_mark(const oc_csv *table) {
  bool point = false, comma = false;
  for (size_t i = 0; i < table->rows.count; i++)
    for (size_t j = 0; j < table->rows.items[i].cells.count; j++) {
      const char *cell = table->rows.items[i].cells.items[j];
      double ignored = 0;
      if (!strpbrk(cell, ".,")) continue;
      bool with_point = oc_parse_cell_number(&ignored, table->guard, cell, '.');
      bool with_comma = oc_parse_cell_number(&ignored, table->guard, cell, ',');
      point |= with_point && !with_comma;
      comma |= with_comma && !with_point;
    }
  if (point == comma) return '\0';
  return point ? '.' : ',';
}

bool oc_csv_number(double *out, const oc_csv *table, const oc_csv_row *row, size_t column) {
  const char *cell = oc_csv_cell(row, column);
  double with_point = 0, with_comma = 0;
  bool point = oc_parse_cell_number(&with_point, table->guard, cell, '.');
  bool comma = oc_parse_cell_number(&with_comma, table->guard, cell, ',');
  if (point && comma && with_point != with_comma) {
    /* Whatever writes commas between cells writes a decimal point. */
    if (!table->decimal_mark && (table->separator != ',' || strchr(cell, ',')))
      oc_fail(table->guard, OPCOST_ERROR_INPUT,
              "line %zu: '%s' is ambiguous, with either a thousands separator or a decimal mark; "
              "save the numbers without thousands separators",
              row->line, cell);
    point = table->decimal_mark != ',';
  }
  *out = point ? with_point : with_comma;
  return point || comma;
}

oc_csv oc_csv_read(oc_arena *arena, oc_bytes_view bytes, const char *const *columns, size_t count) {
  if (bytes.size > OC_MAX_CSV)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "past the limit of %d MiB for CSV", OC_MAX_CSV >> 20);
  oc_bytes_view text = oc_plain_text(arena, bytes);
  oc_csv table = {.guard = arena->guard,
                  .separator = choose_separator(arena, text, columns, count)};
  if (!split(&table, arena, text))
    oc_fail(arena->guard, OPCOST_ERROR_INPUT, "a quote that opens after line %zu is not closed",
            table.rows.count ? table.rows.items[table.rows.count - 1].line : 0);
  if (oc_starts_with(text, "sep=") && table.rows.count) drop_rows(&table, 1);
  size_t header = find_header(&table, columns, count);
  if (header == table.rows.count) no_header(arena, columns, count);
  table.header = table.rows.items[header];
  drop_rows(&table, header + 1);
  for (size_t i = 0; i < table.rows.count; i++) check_width(&table, &table.rows.items[i]);
  table.decimal_mark = oc_csv_decimal_mark(&table);
  return table;
}
