#include "read/onnx/attr.h"

#include "read/common/attrs.h"
#include "read/onnx/graph.h"
#include "read/onnx/tensor.h"
#include "read/protobuf/cache.h"

/* The lists that are taken one item at a time. */
typedef struct lists {
  oc_parts strings, graphs;
} lists;

static const oc_attr *type_attr(oc_onnx_body *body, const OcOnnx__TypeProto *type) {
  oc_pool *pool = &body->reader->program->pool;
  const oc_tensor *tensor = oc_onnx_type(body->reader, body->attr, type).tensor;
  return oc_tensor_attr(pool, tensor ? tensor : oc_tensor_unknown(pool));
}

static const oc_attr *list_value(oc_onnx_body *body, const OcOnnx__AttributeProto *attr,
                                 lists aside) {
  oc_onnx *reader = body->reader;
  oc_pool *pool = &reader->program->pool;
  oc_arena *arena = body->attr;
  oc_attr_list list = {0};
  OC_RESERVE(arena, list, aside.strings.count);
  for (oc_bytes_view text; oc_next_part(&text, &aside.strings);)
    *OC_PUSH(arena, list) = oc_text_attr(pool, text.data, text.size);
  for (size_t i = 0; i < attr->n_tensors; i++)
    *OC_PUSH(arena, list) = oc_tensor_attr(pool, oc_onnx_tensor(reader, arena, attr->tensors[i]));
  for (size_t i = 0; i < attr->n_sparse_tensors; i++)
    *OC_PUSH(arena, list) =
        oc_tensor_attr(pool, oc_onnx_sparse(reader, arena, attr->sparse_tensors[i]));
  for (size_t i = 0; i < attr->n_type_protos; i++)
    *OC_PUSH(arena, list) = type_attr(body, attr->type_protos[i]);
  for (oc_bytes_view graph; oc_next_part(&graph, &aside.graphs);)
    *OC_PUSH(arena, list) = oc_graph_attr(pool, oc_onnx_graph(body, graph));
  return oc_list_attr(pool, &list);
}

static const oc_attr *plain_value(oc_onnx_body *body, const OcOnnx__AttributeProto *attr,
                                  lists aside) {
  oc_pool *pool = &body->reader->program->pool;
  OcOnnx__AttributeType type = attr->type;
  bool untyped = type == OC_ONNX__ATTRIBUTE_TYPE__UNDEFINED;
  if (type == OC_ONNX__ATTRIBUTE_TYPE__INT || (untyped && attr->has_i))
    return oc_integer_attr(pool, attr->i);
  if (type == OC_ONNX__ATTRIBUTE_TYPE__FLOAT || (untyped && attr->has_f))
    return oc_real_attr(pool, attr->f);
  if (type == OC_ONNX__ATTRIBUTE_TYPE__STRING || (untyped && attr->has_s))
    return oc_text_attr(pool, attr->s.data, attr->s.len);
  if (type == OC_ONNX__ATTRIBUTE_TYPE__INTS || attr->n_ints)
    return oc_integers_attr(pool, attr->ints, attr->n_ints);
  if (type == OC_ONNX__ATTRIBUTE_TYPE__FLOATS || attr->n_floats)
    return oc_floats_attr(pool, body->attr, attr->floats, attr->n_floats);
  if (attr->t) return oc_tensor_attr(pool, oc_onnx_tensor(body->reader, body->attr, attr->t));
  if (attr->sparse_tensor)
    return oc_tensor_attr(pool, oc_onnx_sparse(body->reader, body->attr, attr->sparse_tensor));
  if (attr->tp) return type_attr(body, attr->tp);
  return list_value(body, attr, aside);
}

static bool has_captures(const oc_attr *value) {
  for (size_t i = 0; value->kind == OC_ATTR_LIST && i < value->count; i++)
    if (has_captures(value->items[i])) return true;
  return value->kind == OC_ATTR_GRAPH && value->graph->captures.count;
}

/* The value of a function's attribute. NULL where the call leaves it out and it has no default:
 * then the op's own default applies. */
static const oc_attr *referred_value(const oc_onnx_body *body, const char *name) {
  const oc_attr *value = oc_attr_find(body->call_attrs, name);
  if (value && has_captures(value))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT,
            "function '%s': its attribute '%s' is a graph that uses the caller's tensors, which is "
            "not supported; inline the function with onnx.inliner",
            body->linker.graph->name, name);
  return value ? value : oc_attr_find(body->defaults, name);
}

static bool read_attr(oc_field *out, oc_onnx_body *body, oc_bytes_view message, bool with_graphs) {
  oc_onnx *reader = body->reader;
  oc_pool *pool = &reader->program->pool;
  oc_parts graph = OC_PARTS(OcOnnx__AttributeProto, g);
  lists aside = {OC_PARTS(OcOnnx__AttributeProto, strings),
                 OC_PARTS(OcOnnx__AttributeProto, graphs)};
  oc_arena_reset(body->attr);
  const OcOnnx__AttributeProto *attr =
      oc_unpack(&reader->decoder, body->attr, &oc_onnx__attribute_proto__descriptor, message,
                OC_ASIDE(&graph, &aside.strings, &aside.graphs));
  if ((graph.count || aside.graphs.count) && !with_graphs) return false;

  out->name = oc_intern_string(pool, oc_or_empty(attr->name));
  if (*oc_or_empty(attr->ref_attr_name)) {
    out->value = referred_value(body, attr->ref_attr_name);
  } else if (graph.count) {
    out->value = oc_graph_attr(pool, oc_onnx_graph(body, oc_merged_parts(&reader->decoder, graph)));
  } else {
    out->value = plain_value(body, attr, aside);
    if (!aside.graphs.count) oc_cache_put(&reader->attrs, message, out, sizeof *out);
  }
  return true;
}

bool oc_onnx_attrs(const oc_attr **out, oc_onnx_body *body, oc_parts attrs, bool with_graphs) {
  oc_fields fields = {0};
  for (oc_bytes_view message; oc_next_part(&message, &attrs);) {
    oc_field field = {0};
    const oc_field *cached = oc_cache_find(&body->reader->attrs, message);
    if (cached)
      field = *cached;
    else if (!read_attr(&field, body, message, with_graphs))
      return false;
    if (field.value) *OC_PUSH(body->item, fields) = field;
  }
  *out = oc_table_or_null(&body->reader->program->pool, &fields);
  return true;
}
