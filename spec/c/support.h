/* What the C tests share. Their device does 10 operations and moves 10 bytes a nanosecond, and sums
 * the two times, so that every figure can be worked by hand. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "opcost.h"

#define TEN "return { gigaops = 10, gb_per_sec = 10 }"
#define RULES(body) "local rules = require('opcost.rules').new {} " body " return rules"
#define ALONE(body)                                                                                \
  "local rules = require('opcost.rules').new { extends = false } " body " return rules"

#define LENGTH(type, ...) (sizeof((type[]){__VA_ARGS__}) / sizeof(type))
#define F32(tensor_name, ...)                                                                      \
  ((opcost_tensor){.name = (tensor_name),                                                          \
                   .dtype = "float32",                                                             \
                   .rank = (int)LENGTH(int64_t, __VA_ARGS__),                                      \
                   .dims = (const int64_t[]){__VA_ARGS__}})

/* A test with an engine on that device, and the model below. */
typedef struct fixture {
  opcost_engine *engine;
  opcost_model *model;
} fixture;
int set_up(void **state);
int tear_down(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

/* An ONNX model in text format. With x of float32[batch,100] and w of float32[100,10]:
 *
 *   at batch=10    compute  memory
 *   relu   Relu        100     800
 *   dense  MatMul     2000     840 */
extern const char net[];
enum { RELU_NS = 900, DENSE_NS = 2840, NET_NS = RELU_NS + DENSE_NS };

opcost_totals totals_of(opcost_engine *engine, opcost_model *model);

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Adds a node with one output, named like it. `inputs` ends in NULL. */
opcost_status add_node(opcost_builder *builder, const char *type, const char *name,
                       const char *const *inputs);

/* A file in the working folder. */
void write_file(const char *path, const char *text);

/* The next of a seeded sequence, from 0 up to but not including `bound`. */
int64_t draw(uint64_t *seed, int64_t bound);

#define assert_ok(engine, call) check_status(engine, call, OPCOST_OK, "", __FILE__, __LINE__)
#define assert_fails(engine, call, status, words)                                                  \
  check_status(engine, call, status, words, __FILE__, __LINE__)
void check_status(const opcost_engine *engine, opcost_status got, opcost_status expected,
                  const char *words, const char *file, int line);

#endif
