#include "read/tensorflow/op_list.h"

#include "read/common/attrs.h"
#include "read/common/graphs.h"
#include "read/protobuf/unpack.h"
#include "read/tensorflow/attr.h"
#include "read/tensorflow/reader.h"
#include "read/tensorflow/tensor.h"

/* Grappler reads a value only as a shape: from a vector of plain integers. */
static bool is_usable(const oc_tensor *value) {
  return value->rank == 1 && value->dtype >= OC_INT8 && value->dtype <= OC_UINT64;
}

/* In a list that opcost wrote every value counts, and an empty tensor is an absent one. */
static const oc_tensor *read_tensor(oc_tf_body *body, const OcTf__TensorProperties *proto,
                                    bool from_opcost) {
  if (from_opcost && !proto->shape) return oc_tensor_absent(&body->reader->program->pool);
  oc_tensor draft = oc_tf_draft(body->item, proto->dtype, proto->shape);
  /* A negative dim reaches the rule as given. */
  for (int i = 0; i < draft.rank; i++) ((int64_t *)draft.dims)[i] = proto->shape->dim[i]->size;
  oc_tensor value = proto->value ? oc_tf_constant(body->item, proto->value) : (oc_tensor){0};
  if (from_opcost || is_usable(&value)) {
    draft.value = value.value;
    draft.value_count = value.value_count;
  }
  return oc_tensor_intern(&body->reader->program->pool, &draft);
}

static const oc_tensor **read_tensors(oc_tf_body *body, OcTf__TensorProperties **protos,
                                      size_t count, bool from_opcost) {
  const oc_tensor **tensors = OC_NEW(body->item, const oc_tensor *, count);
  for (size_t i = 0; i < count; i++) tensors[i] = read_tensor(body, protos[i], from_opcost);
  return tensors;
}

static const oc_attr *environment_of(oc_pool *pool, oc_arena *arena,
                                     const OcTf__DeviceProperties *device) {
  oc_fields fields = {0};
  for (size_t i = 0; i < device->n_environment; i++)
    oc_add_field(pool, arena, &fields, oc_or_empty(device->environment[i]->key),
                 oc_attr_string(pool, oc_or_empty(device->environment[i]->value)));
  return oc_table_or_null(pool, &fields);
}

/* Every field but the environment is a string or an int64. NULL for one at its default. */
static const oc_attr *property(oc_pool *pool, const OcTf__DeviceProperties *device,
                               const ProtobufCFieldDescriptor *about) {
  const void *member = (const char *)device + about->offset;
  if (about->type == PROTOBUF_C_TYPE_STRING) {
    const char *text = *(const char *const *)member;
    if (text) return oc_attr_string(pool, text);
  } else if (about->type == PROTOBUF_C_TYPE_INT64) {
    int64_t number = *(const int64_t *)member;
    if (number) return oc_integer_attr(pool, number);
  }
  return NULL;
}

static const oc_attr *read_device(oc_pool *pool, oc_arena *arena,
                                  const OcTf__DeviceProperties *device) {
  const ProtobufCMessageDescriptor *type = device->base.descriptor;
  oc_fields properties = {0};
  for (size_t i = 0; i < type->n_fields; i++)
    oc_add_field(pool, arena, &properties, type->fields[i].name,
                 property(pool, device, &type->fields[i]));
  oc_add_field(pool, arena, &properties, "environment", environment_of(pool, arena, device));
  oc_fields table = {0};
  oc_add_field(pool, arena, &table, "properties",
               oc_attr_table(pool, properties.items, properties.count));
  return oc_table_or_null(pool, &table);
}

/* A list that opcost wrote gives each op's dialect in attributes. Any other is TensorFlow's. */
static const oc_op_type *type_of(oc_program *program, const char *op, const oc_attr *attrs) {
  opcost_dialect dialect = OPCOST_TENSORFLOW;
  oc_dialect_parse(&dialect, oc_or_empty(oc_attr_text(attrs, "_dialect")));
  const oc_attr *given = oc_attr_find(attrs, "_opset");
  bool has_opsets = oc_dialect_about(dialect)->opset != 0;
  int opset = 0;
  if (has_opsets && given && given->kind == OC_ATTR_INTEGER) opset = (int)given->integer;
  return oc_op_type_intern(program, dialect, oc_or_empty(oc_attr_text(attrs, "_domain")), op,
                           opset);
}

static void add_op(oc_tf_body *body, oc_bytes_view message, const char *name, size_t position) {
  oc_program *program = body->reader->program;
  oc_parts entries = OC_PARTS(OcTf__OpInfo, attr);
  const OcTf__OpInfo *info = oc_unpack(&body->reader->decoder, body->item,
                                       &oc_tf__op_info__descriptor, message, OC_ASIDE(&entries));
  if (!*oc_or_empty(info->op))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "entry %zu names no op", position);
  if (!*name) name = oc_format(body->item, "%s_%zu", info->op, position);
  oc_tf_attrs attrs = oc_tf_read_attrs(body, entries);
  oc_node_extra extra = {.keyed = attrs.op_key != NULL};
  if (attrs.op_key) extra.op_key = attrs.op_key->integer;
  if (info->device) extra.device = read_device(&program->pool, body->item, info->device);
  oc_node node = {.name = oc_keep_name(program, name),
                  .attrs = oc_table_or_null(&program->pool, &attrs.fields),
                  .extra = oc_copy(&program->arena, &extra, 1, sizeof extra)};
  node.type = type_of(program, info->op, node.attrs);
  bool from_opcost = oc_attr_find(node.attrs, "_dialect") != NULL;
  const oc_tensor **inputs = read_tensors(body, info->inputs, info->n_inputs, from_opcost);
  const oc_tensor **outputs = read_tensors(body, info->outputs, info->n_outputs, from_opcost);
  oc_graph_add_record(program, node, inputs, info->n_inputs, outputs, info->n_outputs);
}

void oc_read_op_info(oc_reading *reading) {
  reading->program->records = true;
  add_op(&oc_tf_new(reading)->main, reading->file.bytes, "", 0);
}

void oc_read_op_list(oc_reading *reading) {
  oc_tf *reader = oc_tf_new(reading);
  oc_arena *arena = reader->main.item;
  oc_parts entries = OC_PARTS(OcTf__OpPerformanceList, op_performance);
  oc_unpack(&reader->decoder, arena, &oc_tf__op_performance_list__descriptor, reading->file.bytes,
            OC_ASIDE(&entries));
  reading->program->records = true;
  oc_expect_nodes(reading->program, reader->main.graph, entries.count);
  size_t position = 0;
  for (oc_bytes_view message; oc_next_part(&message, &entries); oc_arena_reset(arena)) {
    oc_parts op = OC_PARTS(OcTf__OpPerformance, op);
    const OcTf__OpPerformance *entry = oc_unpack(
        &reader->decoder, arena, &oc_tf__op_performance__descriptor, message, OC_ASIDE(&op));
    add_op(&reader->main, oc_merged_parts(&reader->decoder, op), oc_or_empty(entry->node),
           position++);
  }
}
