#include "read/tensorflow/attr.h"

#include "read/protobuf/cache.h"
#include "read/tensorflow/dtypes.h"
#include "read/tensorflow/function.h"
#include "read/tensorflow/tensor.h"

#include <string.h>

/* These bear on no cost, and would keep equal ops from being evaluated once. */
static const char *const ignored[] = {"_XlaScope",
                                      "_acd_function_control_output",
                                      "_class",
                                      "_collective_manager_ids",
                                      "_gradient_op_type",
                                      "_has_manual_control_dependencies",
                                      "_read_only_resource_inputs",
                                      "_tpu_replicate",
                                      "_user_specified_name",
                                      "config_proto",
                                      "container",
                                      "debug_name",
                                      "seed",
                                      "seed2",
                                      "shared_name",
                                      "tensor_array_name"};

static bool is_ignored(oc_bytes_view name) {
  for (size_t i = 0; i < OC_COUNT(ignored); i++)
    if (oc_is_text(name, ignored[i])) return true;
  return false;
}

oc_dtype oc_tf_named_dtype(const oc_attr *attr) {
  oc_dtype dtype = OC_UNKNOWN;
  if (attr && attr->kind == OC_ATTR_TEXT) oc_dtype_parse(&dtype, attr->text);
  return dtype;
}

static const oc_attr *function_attr(oc_tf_body *body, const OcTf__NameAttrList *function) {
  oc_pool *pool = &body->reader->program->pool;
  oc_fields fields = {0};
  for (size_t i = 0; i < function->n_attr; i++)
    oc_add_field(pool, body->attr, &fields, oc_or_empty(function->attr[i]->key),
                 oc_tf_attr(body, function->attr[i]->value));
  const char *name = oc_or_empty(function->name);
  const oc_graph *graph = oc_tf_function(body, name, oc_table_or_null(pool, &fields));
  body->uncacheable = true;
  return graph ? oc_graph_attr(pool, graph) : oc_attr_string(pool, name);
}

static const oc_attr *list_attr(oc_tf_body *body, const OcTf__AttrValue__ListValue *from) {
  oc_pool *pool = &body->reader->program->pool;
  oc_arena *arena = body->attr;
  if (from->n_f) return oc_floats_attr(pool, arena, from->f, from->n_f);
  oc_attr_list list = {0};
  for (size_t i = 0; i < from->n_s; i++)
    *OC_PUSH(arena, list) = oc_text_attr(pool, from->s[i].data, from->s[i].len);
  for (size_t i = 0; i < from->n_b; i++) *OC_PUSH(arena, list) = oc_boolean_attr(pool, from->b[i]);
  for (size_t i = 0; i < from->n_type; i++)
    *OC_PUSH(arena, list) = oc_dtype_attr(pool, oc_tf_dtype(from->type[i]));
  for (size_t i = 0; i < from->n_shape; i++)
    *OC_PUSH(arena, list) = oc_draft_attr(pool, oc_tf_draft(arena, 0, from->shape[i]));
  for (size_t i = 0; i < from->n_tensor; i++)
    *OC_PUSH(arena, list) = oc_draft_attr(pool, oc_tf_constant(arena, from->tensor[i]));
  for (size_t i = 0; i < from->n_func; i++)
    *OC_PUSH(arena, list) = function_attr(body, from->func[i]);
  if (list.count) return oc_list_attr(pool, &list);
  return oc_integers_attr(pool, from->i, from->n_i);
}

static const oc_attr *placeholder_attr(oc_tf_body *body, const char *name) {
  const oc_attr *given = oc_attr_find(body->call_attrs, name);
  body->uncacheable = true;
  return given ? given : oc_attr_find(body->defaults, name);
}

const oc_attr *oc_tf_attr(oc_tf_body *body, const OcTf__AttrValue *value) {
  oc_pool *pool = &body->reader->program->pool;
  if (!value) return NULL;
  if (value->has_type) return oc_dtype_attr(pool, oc_tf_dtype(value->type));
  if (value->has_i) return oc_integer_attr(pool, value->i);
  if (value->has_f) return oc_real_attr(pool, value->f);
  if (value->has_b) return oc_boolean_attr(pool, value->b);
  if (value->has_s) return oc_text_attr(pool, value->s.data, value->s.len);
  if (value->shape) return oc_draft_attr(pool, oc_tf_draft(body->attr, 0, value->shape));
  if (value->tensor) return oc_draft_attr(pool, oc_tf_constant(body->attr, value->tensor));
  if (value->list) return list_attr(body, value->list);
  if (value->func) return function_attr(body, value->func);
  if (value->placeholder) return placeholder_attr(body, value->placeholder);
  return NULL;
}

static oc_bytes_view key_of(oc_tf *reader, oc_bytes_view entry) {
  oc_parts key = OC_PARTS(OcTf__AttrEntry, key);
  oc_parts value = OC_PARTS(OcTf__AttrEntry, value);
  oc_split(&reader->decoder, &oc_tf__attr_entry__descriptor, entry, OC_ASIDE(&key, &value));
  return key.last;
}

/* False for an attribute that is ignored. Its value is NULL if the file gives none. */
static bool read_entry(oc_field *out, oc_tf_body *body, oc_bytes_view message) {
  oc_tf *reader = body->reader;
  body->uncacheable = false;
  const oc_field *cached = oc_cache_find(&reader->attrs, message);
  if (cached) {
    *out = *cached;
    return true;
  }
  if (is_ignored(key_of(reader, message))) return false;
  oc_arena_reset(body->attr);
  const OcTf__AttrEntry *entry =
      oc_unpack(&reader->decoder, body->attr, &oc_tf__attr_entry__descriptor, message, NULL);
  out->name = oc_intern_string(&reader->program->pool, oc_or_empty(entry->key));
  out->value = oc_tf_attr(body, entry->value);
  if (!body->uncacheable) oc_cache_put(&reader->attrs, message, out, sizeof *out);
  return true;
}

oc_tf_attrs oc_tf_read_attrs(oc_tf_body *body, oc_parts entries) {
  oc_tf_attrs attrs = {0};
  for (oc_bytes_view message; oc_next_part(&message, &entries);) {
    oc_field field = {0};
    if (!read_entry(&field, body, message)) attrs.has_ignored = true;
    attrs.uncacheable |= body->uncacheable;
    if (!field.value) continue;
    if (strcmp(field.name, "_output_shapes") == 0)
      attrs.output_shapes = field.value;
    else if (oc_is_op_key(field))
      attrs.op_key = field.value;
    else
      *OC_PUSH(body->item, attrs.fields) = field;
  }
  return attrs;
}
