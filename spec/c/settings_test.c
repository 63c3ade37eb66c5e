/* The C API: what a host can ask about dialects, devices and rules, and a host with a Lua state. */
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>
#include <sys/stat.h>

#include "opcost_lua.h"
#include "support.h"

#define FITTABLE_DEVICE(more) "return { gigaops = 1, gb_per_sec = 1, rules = 'fittable', " more " }"

static bool is_listed(const char *wanted, const char *const *texts, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(texts[i], wanted) == 0) return true;
  return false;
}

static void dialects_have_names_and_default_opsets(void **state) {
  (void)state;
  assert_string_equal(opcost_dialect_name(OPCOST_TENSORFLOW), "tensorflow");
  assert_null(opcost_dialect_name((opcost_dialect)1000)); // NOLINT(*EnumCastOutOfRange)
  assert_int_equal(opcost_default_opset(OPCOST_ONNX, NULL), 23);
  assert_int_equal(opcost_default_opset(OPCOST_TENSORFLOW, NULL), 0);
}

static void the_device_is_given_as_json(void **state) {
  const fixture *f = *state;
  const char *text = NULL;
  assert_ok(f->engine, opcost_engine_device_json(&text, f->engine));
  assert_non_null(strstr(text, "\"gb_per_sec\":10"));
}

static void devices_are_listed_once_from_every_folder(void **state) {
  const fixture *f = *state;
  mkdir("cards", 0777);
  mkdir("cards/devices", 0777);
  write_file("cards/devices/0first.lua", TEN);
  write_file("cards/devices/0first_spec.lua", "");
  write_file("cards/devices/h100.lua", TEN);
  const char *const *names = NULL;
  size_t shipped = 0;
  size_t count = 0;
  assert_ok(f->engine, opcost_engine_devices(&names, &shipped, f->engine));
  assert_true(is_listed("h100", names, shipped));
  assert_ok(f->engine, opcost_engine_add_path(f->engine, "cards"));
  assert_ok(f->engine, opcost_engine_devices(&names, &count, f->engine));
  assert_int_equal(count, shipped + 1);
  assert_string_equal(names[0], "0first");
  assert_ok(f->engine, opcost_engine_search_path(&names, &count, f->engine));
  assert_string_equal(names[0], "cards");
}

static void a_layer_lists_its_ops_unless_it_is_shipped(void **state) {
  const fixture *f = *state;
  write_file("relu.lua", RULES("rules:cost('Relu', function() return {} end)"));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "./relu.lua", NULL));
  const opcost_layer *const *layers = NULL;
  size_t count = 0;
  assert_ok(f->engine, opcost_engine_layers(&layers, &count, f->engine));
  const opcost_layer *topmost = layers[count - 1];
  assert_true(layers[0]->shipped);
  assert_false(topmost->shipped);
  assert_int_equal(topmost->op_count, 1);
  assert_string_equal(topmost->ops[0].op, "Relu");

  const char *const *files = NULL;
  assert_ok(f->engine, opcost_engine_files(&files, &count, f->engine));
  assert_true(is_listed(topmost->path, files, count));
}

static void an_op_has_its_rules_in_its_own_dialect(void **state) {
  const fixture *f = *state;
  const opcost_op_rules *rules = NULL;
  opcost_op op = {.type = "Conv2D", .dialect = OPCOST_TENSORFLOW};
  assert_ok(f->engine, opcost_engine_rule_for(&rules, f->engine, &op));
  assert_true(rules->shape && rules->cost);
  op.dialect = OPCOST_ONNX;
  assert_ok(f->engine, opcost_engine_rule_for(&rules, f->engine, &op));
  assert_true(!rules->shape && !rules->cost);
}

static void limits_read_back(void **state) {
  const fixture *f = *state;
  int64_t instructions = 0;
  int64_t memory_bytes = 0;
  assert_ok(f->engine, opcost_engine_set_limits(f->engine, 1000000, 0));
  assert_ok(f->engine, opcost_engine_limits(&instructions, &memory_bytes, f->engine));
  assert_true(instructions == 1000000 && memory_bytes == 0);
}

static void a_model_gives_its_inputs_as_json(void **state) {
  const fixture *f = *state;
  const char *text = NULL;
  assert_ok(f->engine, opcost_model_info_json(&text, f->model));
  assert_non_null(strstr(text, "{\"name\":\"x\",\"dtype\":\"float32\",\"shape\":[\"batch\",100]}"));
}

static bool is_not_calibrated(const fixture *f, const char *device) {
  opcost_report *report = NULL;
  const opcost_summary *summary = NULL;
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "card", device));
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  assert_ok(f->engine, opcost_report_summary(&summary, report));
  bool not_calibrated = summary->not_calibrated;
  opcost_report_free(report);
  return not_calibrated;
}

static void a_summary_says_if_the_rules_were_not_fitted_to_the_device(void **state) {
  const fixture *f = *state;
  mkdir("sets", 0777);
  write_file("sets/fittable.lua", ALONE("rules:param('share', 1)"));
  assert_ok(f->engine, opcost_engine_add_path(f->engine, "sets"));
  assert_ok(f->engine, opcost_engine_clear_rules(f->engine));
  assert_true(is_not_calibrated(f, FITTABLE_DEVICE("")));
  assert_false(is_not_calibrated(f, FITTABLE_DEVICE("calibrated = 'to ten ops'")));
  assert_false(is_not_calibrated(f, TEN));
}

static void a_lua_host_gives_and_gets_tables(void **state) {
  (void)state;
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  opcost_engine *engine = NULL;
  assert_int_equal(opcost_lua_engine_new(&engine, L), OPCOST_OK);
  assert_false(luaL_dostring(L, TEN));
  assert_ok(engine, opcost_lua_set_device(engine, L, -1));
  assert_ok(engine, opcost_lua_push_device(L, engine));
  lua_getfield(L, -1, "gigaops");
  assert_int_equal(lua_tointeger(L, -1), 10);

  opcost_model *model = NULL;
  int top = lua_gettop(L);
  assert_fails(engine, opcost_lua_model_new(&model, engine, NULL, L, -1), OPCOST_ERROR_ARGUMENT,
               "a graph must be a table");
  assert_int_equal(lua_gettop(L), top);
  opcost_engine_free(engine);
  lua_close(L);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(dialects_have_names_and_default_opsets),
      TEST(the_device_is_given_as_json),
      TEST(devices_are_listed_once_from_every_folder),
      TEST(a_layer_lists_its_ops_unless_it_is_shipped),
      TEST(an_op_has_its_rules_in_its_own_dialect),
      TEST(limits_read_back),
      TEST(a_model_gives_its_inputs_as_json),
      TEST(a_summary_says_if_the_rules_were_not_fitted_to_the_device),
      cmocka_unit_test(a_lua_host_gives_and_gets_tables),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
