/* A model as it is declared: its format, symbolic dims and inputs. */
#include "api/document.h"
#include "api/host_values.h"
#include "api/model.h"
#include "opcost_lua.h"

static opcost_tensor view_input(oc_arena *arena, const oc_program *program,
                                const oc_terminal *feed) {
  const oc_declared *declared = program->main->nodes.items[feed->edge.node].declared;
  opcost_tensor view = {.dtype = oc_dtype_about(OC_UNKNOWN)->name, .rank = OPCOST_UNKNOWN_RANK};
  if (declared && declared->tensor) {
    view = oc_tensor_for_host(arena, declared->tensor);
    view.dim_names = declared->dim_names;
  }
  view.name = feed->name;
  return view;
}

static bool gives_device_rates(const oc_node *node) {
  return node->extra && oc_attr_find(node->extra->device, "gigaops");
}

static bool has_own_devices(const oc_program *program) {
  if (!program->records) return false;
  for (size_t i = 0; i < program->main->nodes.count; i++) {
    const oc_node *node = &program->main->nodes.items[i];
    if (oc_is_op(node) && !gives_device_rates(node)) return false;
  }
  return true;
}

static const char **keys_of(oc_arena *arena, const oc_map *map) {
  const char **keys = OC_NEW(arena, const char *, map->entries.count);
  for (size_t i = 0; i < map->entries.count; i++)
    keys[i] = oc_copy_text(arena, map->entries.items[i]->key, map->entries.items[i]->size);
  return keys;
}

static void make_info(void *argument) {
  opcost_model *model = argument;
  const oc_program *program = model->version->original;
  oc_arena *arena = &model->arena;
  if (model->info) return;

  size_t input_count = program->feeds.count;
  opcost_tensor *inputs = OC_NEW(arena, opcost_tensor, input_count);
  for (size_t i = 0; i < input_count; i++)
    inputs[i] = view_input(arena, program, &program->feeds.items[i]);

  opcost_info info = {.format = program->format,
                      .records = program->records,
                      .dims = keys_of(arena, &model->bindings->dims),
                      .dim_count = model->bindings->dims.entries.count,
                      .inputs = inputs,
                      .input_count = input_count,
                      .own_devices = has_own_devices(program),
                      .data_files = keys_of(arena, &program->data_files),
                      .data_file_count = program->data_files.entries.count};
  model->info = oc_copy(arena, &info, 1, sizeof info);
}

opcost_status opcost_model_info(const opcost_info **out, opcost_model *model) {
  opcost_status status = oc_engine_call(model->engine, NULL, make_info, model);
  *out = status == OPCOST_OK ? model->info : NULL;
  return status;
}

static void write_info(oc_document *document, const oc_query *query) {
  oc_lift_memory_limit(query->engine->script);
  make_info(query->model);
  const opcost_info *info = query->model->info;
  oc_open_object(document, NULL);
  oc_put_text(document, "format", info->format);
  oc_put_flag(document, "records", info->records);
  oc_put_flag(document, "own_devices", info->own_devices);
  oc_put_texts(document, "dims", info->dims, info->dim_count);
  oc_put_tensors(document, "inputs", info->inputs, info->input_count);
  oc_put_texts(document, "data_files", info->data_files, info->data_file_count);
  oc_close_object(document);
}

opcost_status opcost_model_info_json(const char **out, opcost_model *model) {
  return oc_document_json(out, &(oc_query){model->engine, .model = model}, write_info);
}

opcost_status opcost_lua_push_info(lua_State *L, opcost_model *model) {
  return oc_document_push(L, &(oc_query){model->engine, .model = model}, write_info);
}
