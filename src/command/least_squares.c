/* The Lua module opcost.least_squares: cminpack's Levenberg-Marquardt, for problems in which each
 * residual is a function of one sparse row times x, and x lies in a box.
 *
 * cminpack's matrices are dense, and thousands of rows would make each step slow. It is handed the
 * triangular factor of [residuals, Jacobian] instead: a rotation of the problem, with the same
 * steps and only one row more than there are unknowns. */
#include "command/command.h"

#include <cminpack.h>
#include <math.h>
#include <string.h>

enum { MAX_UNKNOWNS = 2000, MAX_EVALUATIONS = 60 };
enum { WANTS_RESIDUALS = 1 };          /* lmder()'s request; any other is for the Jacobian */
static const double TOLERANCE = 1e-6;  /* the relative gain at which a solve stops */
static const double DEPENDENT = 1e-12; /* the share of a column's square that is only rounding */

typedef struct entry {
  int column; /* from 1: column 0 of the factor is the residuals */
  double value;
} entry;

typedef struct problem {
  lua_State *L;
  int rows, unknowns;
  entry *entries;
  size_t *row_start;          /* into entries, with one more for the end */
  double *residuals, *slopes; /* of each row, at the last x */
  double *lower, *upper;
  double *factor; /* upper triangular, by column, of order unknowns + 1 */
  double *x;
  int callback; /* its stack index */
} problem;

/* Zeroed memory that lives on the Lua stack, so an error in the callback leaks nothing. */
static void *scratch(lua_State *L, size_t count, size_t size) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  return memset(lua_newuserdatauv(L, count * size, 0), 0, count * size);
}

static double number_at(lua_State *L, int list, lua_Integer i) {
  int is_number = 0;
  lua_geti(L, list, i);
  double number = lua_tonumberx(L, -1, &is_number);
  if (!is_number || isnan(number)) luaL_error(L, "least squares: entry %I is not a number", i);
  lua_pop(L, 1);
  return number;
}

static void read_numbers(double *into, lua_State *L, int list, int count) {
  for (int i = 0; i < count; i++) into[i] = number_at(L, list, i + 1);
}

static void push_numbers(lua_State *L, const double *numbers, int count) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushnumber(L, numbers[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

/* Appends the row on top of the stack, which is { column, value, column, value, ... }. */
static void read_row(problem *p, int row) {
  lua_Integer at = 1;
  for (size_t e = p->row_start[row]; e < p->row_start[row + 1]; e++, at += 2) {
    double column = number_at(p->L, -1, at);
    luaL_argcheck(p->L, column >= 1 && column <= p->unknowns, 1, "column out of range");
    p->entries[e] = (entry){(int)column, number_at(p->L, -1, at + 1)};
  }
}

/* The rows are argument 1. */
static problem read_problem(lua_State *L, lua_Integer unknowns) {
  luaL_checktype(L, 1, LUA_TTABLE);
  if (unknowns < 1 || unknowns > MAX_UNKNOWNS)
    luaL_error(L, "1 to %d parameters can be fitted at once, not %I", MAX_UNKNOWNS, unknowns);
  problem p = {.L = L, .rows = (int)luaL_len(L, 1), .unknowns = (int)unknowns};
  p.row_start = scratch(L, (size_t)p.rows + 1, sizeof *p.row_start);
  for (int row = 0; row < p.rows; row++) {
    lua_geti(L, 1, row + 1);
    p.row_start[row + 1] = p.row_start[row] + (size_t)luaL_len(L, -1) / 2;
    lua_pop(L, 1);
  }
  p.entries = scratch(L, p.row_start[p.rows], sizeof *p.entries);
  for (int row = 0; row < p.rows; row++) {
    lua_geti(L, 1, row + 1);
    read_row(&p, row);
    lua_pop(L, 1);
  }
  p.residuals = scratch(L, (size_t)p.rows, sizeof(double));
  p.slopes = scratch(L, (size_t)p.rows, sizeof(double));
  p.factor = scratch(L, (size_t)((unknowns + 1) * (unknowns + 1)), sizeof(double));
  return p;
}

static double *cell(const problem *p, int row, int column) {
  return &p->factor[(size_t)column * (size_t)(p->unknowns + 1) + (size_t)row];
}

static double *upper_cell(const problem *p, int a, int b) {
  return a < b ? cell(p, a, b) : cell(p, b, a);
}

/* Fills the factor's upper triangle with the products of the columns of [residuals, Jacobian]. */
static void multiply_columns(problem *p) {
  size_t order = (size_t)p->unknowns + 1;
  memset(p->factor, 0, order * order * sizeof *p->factor);
  for (int row = 0; row < p->rows; row++) {
    const entry *end = p->entries + p->row_start[row + 1];
    double residual = p->residuals[row], slope = p->slopes[row];
    *cell(p, 0, 0) += residual * residual;
    for (const entry *a = p->entries + p->row_start[row]; a < end; a++) {
      *cell(p, 0, a->column) += residual * slope * a->value;
      for (const entry *b = a; b < end; b++)
        *upper_cell(p, a->column, b->column) += slope * slope * a->value * b->value;
    }
  }
}

/* Cholesky's method, in place. A column that depends on earlier ones gets a row of zeros. */
static void take_root(problem *p) {
  for (int column = 0; column <= p->unknowns; column++) {
    for (int row = 0; row <= column; row++) {
      double *value = cell(p, row, column);
      double rest = *value;
      double pivot = *cell(p, row, row);
      for (int k = 0; k < row; k++) rest -= *cell(p, k, row) * *cell(p, k, column);
      if (row < column)
        *value = pivot > 0 ? rest / pivot : 0;
      else
        *value = rest > DEPENDENT * pivot ? sqrt(rest) : 0;
    }
  }
}

static double within_box(const problem *p, const double *x, int j) {
  return fmin(fmax(x[j], p->lower[j]), p->upper[j]);
}

static void project(problem *p) {
  for (int j = 0; j < p->unknowns; j++) p->x[j] = within_box(p, p->x, j);
}

/* An unknown that presses against a side of the box does not move in this step. */
static void hold_at_bounds(problem *p) {
  for (int j = 0; j < p->unknowns; j++) {
    double gradient = *cell(p, 0, j + 1);
    bool can_move = gradient > 0 ? p->x[j] > p->lower[j] : p->x[j] < p->upper[j];
    if (can_move) continue;
    for (int k = 0; k <= p->unknowns; k++) *upper_cell(p, k, j + 1) = 0;
  }
}

static void evaluate(problem *p, const double *x) {
  lua_State *L = p->L;
  lua_pushvalue(L, p->callback);
  lua_createtable(L, p->rows, 0);
  for (int row = 0; row < p->rows; row++) {
    double product = 0;
    for (size_t e = p->row_start[row]; e < p->row_start[row + 1]; e++)
      product += p->entries[e].value * within_box(p, x, p->entries[e].column - 1);
    lua_pushnumber(L, product);
    lua_rawseti(L, -2, row + 1);
  }
  lua_call(L, 1, 2);
  read_numbers(p->residuals, L, -2, p->rows);
  read_numbers(p->slopes, L, -1, p->rows);
  lua_pop(L, 2);
}

/* lmder() asks for a Jacobian only where it has just asked for residuals. */
static int evaluate_for_lmder(void *context, int m, int n, const double *x, double *residuals,
                              double *jacobian, int stride, int request) {
  problem *p = context;
  (void)stride;
  if (request == WANTS_RESIDUALS) {
    evaluate(p, x);
    memset(residuals, 0, (size_t)m * sizeof *residuals);
    residuals[0] = enorm(p->rows, p->residuals);
    return 0;
  }
  project(p);
  multiply_columns(p);
  hold_at_bounds(p);
  take_root(p);
  memcpy(jacobian, cell(p, 0, 1), (size_t)m * (size_t)n * sizeof *jacobian);
  return 0;
}

static double *vector(const problem *p) {
  return scratch(p->L, (size_t)p->unknowns + 1, sizeof(double));
}

static void minimise(problem *p) {
  int n = p->unknowns;
  int m = n + 1;
  int evaluations = 0, jacobians = 0;
  double *jacobian = scratch(p->L, (size_t)m * (size_t)n, sizeof *jacobian);
  double *scales = vector(p);
  int *pivots = scratch(p->L, (size_t)n, sizeof *pivots);
  for (int j = 0; j < n; j++) scales[j] = 1;
  const int scales_given = 2, no_printing = 0;
  const double first_radius = 1;
  lmder(evaluate_for_lmder, p, m, n, p->x, vector(p), jacobian, m, TOLERANCE, TOLERANCE, 0,
        MAX_EVALUATIONS, scales, scales_given, first_radius, no_printing, &evaluations, &jacobians,
        pivots, vector(p), vector(p), vector(p), vector(p), vector(p));
  project(p);
}

/* solve(rows, lower, upper, residuals) returns the x, sought from 0, with the least sum of squares.
 * residuals(products) gets each row times x, and returns the residuals and their derivatives. */
static int solve(lua_State *L) {
  luaL_checktype(L, 4, LUA_TFUNCTION);
  problem p = read_problem(L, luaL_len(L, 2));
  p.callback = 4;
  p.lower = vector(&p);
  p.upper = vector(&p);
  p.x = vector(&p);
  read_numbers(p.lower, L, 2, p.unknowns);
  read_numbers(p.upper, L, 3, p.unknowns);
  minimise(&p);
  push_numbers(L, p.x, p.unknowns);
  return 1;
}

/* variances(rows, unknowns) returns each unknown's variance, if each row is seen with variance 1.
 */
static int variances(lua_State *L) {
  problem p = read_problem(L, luaL_checkinteger(L, 2));
  int *pivots = scratch(L, (size_t)p.unknowns, sizeof *pivots);
  double *diagonal = vector(&p);
  for (int row = 0; row < p.rows; row++) p.slopes[row] = 1;
  for (int j = 0; j < p.unknowns; j++) pivots[j] = j + 1;
  multiply_columns(&p);
  take_root(&p);
  covar(p.unknowns, cell(&p, 1, 1), p.unknowns + 1, pivots, 0, diagonal);
  for (int j = 0; j < p.unknowns; j++) diagonal[j] = *cell(&p, j + 1, j + 1);
  push_numbers(L, diagonal, p.unknowns);
  return 1;
}

int luaopen_opcost_least_squares(lua_State *L) {
  static const luaL_Reg functions[] = {{"solve", solve}, {"variances", variances}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
