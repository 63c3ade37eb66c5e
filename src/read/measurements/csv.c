#include "read/measurements/csv.h"

#include "base/limits.h"
#include "read/common/encoding.h"
#include "read/measurements/columns.h"
#include "read/measurements/csv_number.h"

#include <csv.h>
#include <string.h>

/* The header and the separator are chosen from this much of the file. */
enum { SAMPLE_BYTES = 64 * 1024, SAMPLE_ROWS = 32 };

/* Excel reads a first line such as "sep=;" as the separator. */
static const char separator_line[] = "sep=";

typedef struct splitter {
  oc_arena *arena;
  oc_csv *table;
  oc_csv_row row;
  size_t line, row_bytes;
} splitter;

static size_t filled_cells(const oc_csv_row *row) {
  size_t count = 0;
  for (size_t i = 0; i < row->cells.count; i++)
    if (*row->cells.items[i]) count++;
  return count;
}

/* libcsv trims spaces, but not the tabs and no-break spaces that come with pasted text. */
static oc_bytes_view without_padding(oc_bytes_view cell) {
  static const char *const paddings[] = {"\t", "\u00A0"};
  for (size_t i = 0; i < OC_COUNT(paddings); i++) {
    size_t length = strlen(paddings[i]);
    while (oc_starts_with(cell, paddings[i])) cell = oc_after(cell, length);
    while (cell.size >= length && oc_starts_with(oc_after(cell, cell.size - length), paddings[i]))
      cell.size -= length;
  }
  return cell;
}

static void end_cell(void *text, size_t size, void *context) {
  splitter *in = context;
  oc_bytes_view cell = without_padding((oc_bytes_view){text, size});
  const char *copy = "";
  if (cell.size) copy = oc_copy_text(in->arena, (const char *)cell.data, cell.size);
  *OC_PUSH(in->arena, in->row.cells) = copy;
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

/* With its line ending. */
static size_t line_length(oc_bytes_view text) {
  for (size_t i = 0; i < text.size; i++) {
    if (text.data[i] != '\n' && text.data[i] != '\r') continue;
    return oc_starts_with(oc_after(text, i), "\r\n") ? i + 2 : i + 1;
  }
  return text.size;
}

/* libcsv counts no lines, so it is fed one at a time. False if the text ends within quotes. */
static bool split(oc_csv *table, oc_arena *arena, oc_bytes_view text) {
  struct csv_parser *parser = OC_NEW(arena, struct csv_parser, 1);
  csv_init(parser, CSV_REPALL_NL);
  *oc_defer(arena, release_parser) = parser;
  csv_set_delim(parser, (unsigned char)table->separator);
  csv_set_space_func(parser, is_padding);
  csv_set_blk_size(parser, SAMPLE_BYTES);
  splitter in = {.arena = arena, .table = table};
  while (text.size) {
    size_t length = line_length(text);
    in.line++;
    in.row_bytes += length;
    if (in.row_bytes > OC_MAX_RECORD)
      oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "line %zu: a row past the limit of %d MiB", in.line,
              OC_MAX_RECORD >> 20);
    if (csv_parse(parser, text.data, length, end_cell, end_row, &in) != length)
      oc_fail(arena->guard, OPCOST_ERROR_MEMORY, "out of memory");
    text = oc_after(text, length);
  }
  csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
  return csv_fini(parser, end_cell, end_row, &in) == 0;
}

ptrdiff_t oc_csv_column(const oc_csv *table, const char *name) {
  for (size_t i = 0; i < table->header.cells.count; i++)
    if (strcmp(table->header.cells.items[i], name) == 0) return (ptrdiff_t)i;
  return -1;
}

const char *oc_csv_cell(const oc_csv_row *row, size_t column) {
  return column < row->cells.count ? row->cells.items[column] : "";
}

static bool is_listed(const char *name, const char *const *list) {
  for (; *list; list++)
    if (strcmp(name, *list) == 0) return true;
  return false;
}

static bool names_key(oc_arena *arena, const oc_csv_row *row, const char *const *keys) {
  for (size_t i = 0; i < row->cells.count; i++)
    if (is_listed(oc_column_name(arena, row->cells.items[i]), keys)) return true;
  return false;
}

static bool names_time(oc_arena *arena, const oc_csv_row *row) {
  for (size_t i = 0; i < row->cells.count; i++)
    if (oc_is_time_column(oc_column_name(arena, row->cells.items[i]))) return true;
  return false;
}

/* pandas writes a table's index as a first column with no title. It holds names or row numbers. */
static bool heads_index_of_names(const oc_csv *table, size_t row) {
  if (*table->rows.items[row].cells.items[0] || row + 1 == table->rows.count) return false;
  const char *first = table->rows.items[row + 1].cells.items[0];
  return first[strspn(first, "0123456789")] != '\0';
}

/* The first row near the top that names a time and a key, or else an index of names; or -1. */
static ptrdiff_t find_header(const oc_csv *table, oc_arena *arena, const char *const *keys) {
  ptrdiff_t indexed = -1;
  for (size_t i = 0; i < table->rows.count && i < SAMPLE_ROWS; i++) {
    const oc_csv_row *row = &table->rows.items[i];
    if (!names_time(arena, row)) continue;
    if (names_key(arena, row, keys)) return (ptrdiff_t)i;
    if (indexed < 0 && heads_index_of_names(table, i)) indexed = (ptrdiff_t)i;
  }
  if (indexed >= 0) table->rows.items[indexed].cells.items[0] = "name";
  return indexed;
}

static size_t first_of_fullest(const oc_csv *table) {
  const oc_csv_row *rows = table->rows.items;
  size_t fullest = 0;
  for (size_t i = 1; i < table->rows.count && i < SAMPLE_ROWS; i++)
    if (filled_cells(&rows[i]) > filled_cells(&rows[fullest])) fullest = i;
  return fullest;
}

static void drop_rows(oc_csv *table, size_t count) {
  table->rows.items += count;
  table->rows.count -= count;
  table->rows.capacity = 0;
}

/* Moves the header out of the rows, and drops those above it. */
static void take_header(oc_csv *table, oc_arena *arena, const char *const *keys) {
  if (!table->rows.count) return;
  ptrdiff_t found = find_header(table, arena, keys);
  table->recognised = found >= 0;
  size_t header = table->recognised ? (size_t)found : first_of_fullest(table);
  table->header = table->rows.items[header];
  drop_rows(table, header + 1);
}

/* How well a separator suits the file: 0 if it splits nothing. */
static size_t separator_score(const oc_csv *sample) {
  size_t width = sample->header.cells.count;
  if (width < 2) return 0;
  size_t score = 1;
  for (size_t i = 0; i < sample->rows.count; i++)
    if (sample->rows.items[i].cells.count == width) score++;
  if (sample->recognised) score += SAMPLE_BYTES; /* more than any count of rows */
  return score;
}

static char choose_separator(oc_arena *arena, oc_bytes_view text, const char *const *keys) {
  size_t stated_at = strlen(separator_line);
  if (oc_starts_with(text, separator_line) && text.size > stated_at)
    return (char)text.data[stated_at];
  oc_arena *scratch = oc_arena_child(arena);
  char best = ',';
  size_t best_score = 0;
  for (const char *separator = "\t;,"; *separator; separator++) {
    oc_csv sample = {.separator = *separator};
    split(&sample, scratch, oc_first(text, SAMPLE_BYTES));
    take_header(&sample, scratch, keys);
    size_t score = separator_score(&sample);
    if (score > best_score) {
      best = *separator;
      best_score = score;
    }
    oc_arena_free(scratch);
  }
  return best;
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

/* The mark of the numbers that can be read in only one way; 0 if there are none, or they disagree.
 */
static char find_decimal_mark(const oc_csv *table) {
  bool seen_point = false;
  bool seen_comma = false;
  for (size_t i = 0; i < table->rows.count; i++) {
    const oc_csv_row *row = &table->rows.items[i];
    for (size_t column = 0; column < row->cells.count; column++) {
      const char *cell = row->cells.items[column];
      if (!strpbrk(cell, ".,")) continue;
      double ignored = 0;
      bool with_point = oc_parse_cell_number(&ignored, table->guard, cell, '.');
      bool with_comma = oc_parse_cell_number(&ignored, table->guard, cell, ',');
      if (with_point && !with_comma) seen_point = true;
      if (with_comma && !with_point) seen_comma = true;
    }
  }
  if (seen_point == seen_comma) return '\0';
  return seen_point ? '.' : ',';
}

/* For a cell that is one number with a decimal point and another with a decimal comma. */
static char settle_mark(const oc_csv *table, const oc_csv_row *row, const char *cell) {
  if (table->decimal_mark) return table->decimal_mark;
  /* Whatever writes commas between cells writes a decimal point. */
  if (table->separator == ',' && !strchr(cell, ',')) return '.';
  oc_fail(table->guard, OPCOST_ERROR_INPUT,
          "line %zu: '%s' is ambiguous, with either a thousands separator or a decimal mark; "
          "save the numbers without thousands separators",
          row->line, cell);
}

bool oc_csv_number(double *out, const oc_csv *table, const oc_csv_row *row, size_t column) {
  const char *cell = oc_csv_cell(row, column);
  double with_point = 0;
  double with_comma = 0;
  bool takes_point = oc_parse_cell_number(&with_point, table->guard, cell, '.');
  bool takes_comma = oc_parse_cell_number(&with_comma, table->guard, cell, ',');
  if (takes_point && takes_comma && with_point != with_comma)
    takes_point = settle_mark(table, row, cell) == '.';
  *out = takes_point ? with_point : with_comma;
  return takes_point || takes_comma;
}

static _Noreturn void unclosed_quote(const oc_csv *table) {
  size_t last_line = table->rows.count ? table->rows.items[table->rows.count - 1].line : 0;
  oc_fail(table->guard, OPCOST_ERROR_INPUT, "a quote that opens after line %zu is not closed",
          last_line);
}

void oc_csv_check_size(oc_guard *guard, uint64_t size) {
  if (size > OC_MAX_CSV)
    oc_fail(guard, OPCOST_ERROR_LIMIT, "past the limit of %d MiB for CSV", OC_MAX_CSV >> 20);
}

oc_csv oc_csv_read(oc_arena *arena, oc_bytes_view bytes, const char *const *keys) {
  oc_csv_check_size(arena->guard, bytes.size);
  oc_bytes_view text = oc_plain_text(arena, bytes);
  oc_check_utf8(arena->guard, text, text);
  oc_csv table = {.guard = arena->guard, .separator = choose_separator(arena, text, keys)};
  if (!split(&table, arena, text)) unclosed_quote(&table);
  if (oc_starts_with(text, separator_line) && table.rows.count) drop_rows(&table, 1);
  take_header(&table, arena, keys);
  const char **titles = table.header.cells.items;
  for (size_t i = 0; i < table.header.cells.count; i++)
    titles[i] = oc_column_name(arena, titles[i]);
  if (table.recognised)
    for (size_t i = 0; i < table.rows.count; i++) check_width(&table, &table.rows.items[i]);
  table.decimal_mark = find_decimal_mark(&table);
  return table;
}
