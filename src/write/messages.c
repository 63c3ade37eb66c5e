#include "write/messages.h"

#include <string.h>

#include "read/tensorflow/dtypes.h"

/* Adds to a repeated field that will hold at most `room` items. Bytes are the widest of them. */
#define APPEND(arena, message, field, room, item)                                                  \
  do {                                                                                             \
    if (!(message)->field) (message)->field = oc_alloc(arena, room, sizeof(ProtobufCBinaryData));  \
    (message)->field[(message)->n_##field++] = (item);                                             \
  } while (0)

void *oc_new_message(oc_arena *arena, const ProtobufCMessageDescriptor *descriptor) {
  void *message = oc_alloc(arena, 1, descriptor->sizeof_message);
  protobuf_c_message_init(descriptor, message);
  return message;
}

static OcTf__DataType data_type(oc_dtype dtype) {
  return (OcTf__DataType)oc_tf_dtype_number(dtype);
}

static OcTf__TensorShapeProto *shape_message(oc_arena *arena, const int64_t *dims, int rank) {
  OcTf__TensorShapeProto *shape = oc_new_message(arena, &oc_tf__tensor_shape_proto__descriptor);
  shape->unknown_rank = rank == OC_UNKNOWN_RANK;
  shape->has_unknown_rank = shape->unknown_rank;
  for (int i = 0; i < rank; i++) {
    OcTf__TensorShapeProto__Dim *dim =
        oc_new_message(arena, &oc_tf__tensor_shape_proto__dim__descriptor);
    dim->has_size = true;
    dim->size = dims[i];
    APPEND(arena, shape, dim, (size_t)rank, dim);
  }
  return shape;
}

/* The dtype in which a value is written: its own where that has a plain list, else a wide one. */
static oc_dtype listed_dtype(const oc_tensor *tensor) {
  for (size_t i = 0; i < tensor->value_count; i++)
    if (tensor->value[i].kind == OC_REAL)
      return tensor->dtype == OC_FLOAT32 ? OC_FLOAT32 : OC_FLOAT64;
  if (tensor->dtype == OC_INT32 || tensor->dtype == OC_BOOL) return tensor->dtype;
  return OC_INT64;
}

static void add_elements(oc_arena *arena, OcTf__TensorProto *proto, const oc_tensor *tensor) {
  oc_dtype dtype = listed_dtype(tensor);
  size_t count = tensor->value_count;
  proto->dtype = data_type(dtype);
  for (const oc_element *element = tensor->value; element < tensor->value + count; element++) {
    double real = element->kind == OC_REAL ? element->real : (double)element->integer;
    switch (dtype) {
    case OC_FLOAT32: APPEND(arena, proto, float_val, count, (float)real); break;
    case OC_FLOAT64: APPEND(arena, proto, double_val, count, real); break;
    case OC_INT32: APPEND(arena, proto, int_val, count, (int32_t)element->integer); break;
    case OC_BOOL: APPEND(arena, proto, bool_val, count, element->integer != 0); break;
    default: APPEND(arena, proto, int64_val, count, element->integer);
    }
  }
}

static OcTf__TensorProto *value_message(oc_arena *arena, const oc_tensor *tensor, bool with_value) {
  OcTf__TensorProto *proto = oc_new_message(arena, &oc_tf__tensor_proto__descriptor);
  int64_t count = tensor->value_count;
  /* In an op record, a value need not have as many elements as the shape says. */
  bool value_suits_shape = tensor->known && tensor->elements == count;
  if (with_value && !value_suits_shape)
    proto->tensor_shape = shape_message(arena, &count, 1);
  else
    proto->tensor_shape = shape_message(arena, tensor->dims, tensor->rank);
  proto->has_dtype = true;
  proto->dtype = data_type(tensor->dtype);
  if (with_value) add_elements(arena, proto, tensor);
  return proto;
}

OcTf__TensorProperties *oc_tensor_message(oc_arena *arena, const oc_tensor *tensor,
                                          bool with_value) {
  OcTf__TensorProperties *message = oc_new_message(arena, &oc_tf__tensor_properties__descriptor);
  if (tensor->absent) return message;
  message->has_dtype = true;
  message->dtype = data_type(tensor->dtype);
  message->shape = shape_message(arena, tensor->dims, tensor->rank);
  if (with_value && tensor->value_known) message->value = value_message(arena, tensor, true);
  return message;
}

/* The core holds a dtype as the text of its name. */
static bool names_dtype(oc_dtype *out, const oc_attr *text) {
  if (!oc_dtype_parse(out, text->text) || !data_type(*out)) return false;
  return strcmp(oc_dtype_about(*out)->name, text->text) == 0;
}

static void fill_value(oc_arena *arena, OcTf__AttrValue *value, const oc_attr *attr);

static void add_item(oc_arena *arena, OcTf__AttrValue__ListValue *list, const oc_attr *attr,
                     size_t room) {
  OcTf__AttrValue item = OC_TF__ATTR_VALUE__INIT;
  fill_value(arena, &item, attr);
  if (item.has_s) APPEND(arena, list, s, room, item.s);
  if (item.has_i) APPEND(arena, list, i, room, item.i);
  if (item.has_f) APPEND(arena, list, f, room, item.f);
  if (item.has_b) APPEND(arena, list, b, room, item.b);
  if (item.has_type) APPEND(arena, list, type, room, item.type);
  if (item.shape) APPEND(arena, list, shape, room, item.shape);
  if (item.tensor) APPEND(arena, list, tensor, room, item.tensor);
  if (item.func) APPEND(arena, list, func, room, item.func);
}

static oc_attr item_of(const oc_attr *list, size_t index) {
  switch (list->kind) {
  case OC_ATTR_REALS: return (oc_attr){OC_ATTR_REAL, .real = list->reals[index]};
  case OC_ATTR_INTEGERS: return (oc_attr){OC_ATTR_INTEGER, .integer = list->integers[index]};
  default: return *list->items[index];
  }
}

static OcTf__AttrValue__ListValue *list_message(oc_arena *arena, const oc_attr *attr) {
  OcTf__AttrValue__ListValue *list =
      oc_new_message(arena, &oc_tf__attr_value__list_value__descriptor);
  for (size_t i = 0; i < attr->count; i++) {
    oc_attr item = item_of(attr, i);
    add_item(arena, list, &item, attr->count);
  }
  return list;
}

static void fill_tensor(oc_arena *arena, OcTf__AttrValue *value, const oc_tensor *tensor) {
  bool with_value = tensor->value_known && listed_dtype(tensor) == tensor->dtype;
  if (tensor->dtype == OC_UNKNOWN)
    value->shape = shape_message(arena, tensor->dims, tensor->rank);
  else
    value->tensor = value_message(arena, tensor, with_value);
}

static void fill_value(oc_arena *arena, OcTf__AttrValue *value, const oc_attr *attr) {
  oc_dtype dtype = OC_UNKNOWN;
  switch (attr->kind) {
  case OC_ATTR_INTEGER:
    value->has_i = true;
    value->i = attr->integer;
    break;
  case OC_ATTR_REAL:
    value->has_f = true;
    value->f = (float)attr->real;
    break;
  case OC_ATTR_BOOLEAN:
    value->has_b = true;
    value->b = attr->integer != 0;
    break;
  case OC_ATTR_TEXT:
    value->has_type = names_dtype(&dtype, attr);
    value->has_s = !value->has_type;
    value->type = data_type(dtype);
    value->s = (ProtobufCBinaryData){attr->count, (uint8_t *)attr->text};
    break;
  case OC_ATTR_TENSOR: fill_tensor(arena, value, attr->tensor); break;
  case OC_ATTR_GRAPH:
    value->func = oc_new_message(arena, &oc_tf__name_attr_list__descriptor);
    value->func->name = (char *)attr->graph->name;
    break;
  case OC_ATTR_TABLE: break; /* TensorFlow has no such attribute */
  default: value->list = list_message(arena, attr);
  }
}

OcTf__AttrEntry *oc_attr_message(oc_arena *arena, const char *name, const oc_attr *value) {
  OcTf__AttrEntry *entry = oc_new_message(arena, &oc_tf__attr_entry__descriptor);
  entry->key = (char *)name;
  entry->value = oc_new_message(arena, &oc_tf__attr_value__descriptor);
  fill_value(arena, entry->value, value);
  return entry;
}

static void add_environment(oc_arena *arena, OcTf__DeviceProperties *device, const oc_attr *table) {
  for (const oc_field *field = table->fields; field < table->fields + table->count; field++) {
    if (field->value->kind != OC_ATTR_TEXT) continue;
    OcTf__StringEntry *entry = oc_new_message(arena, &oc_tf__string_entry__descriptor);
    entry->key = (char *)field->name;
    entry->value = (char *)field->value->text;
    APPEND(arena, device, environment, table->count, entry);
  }
}

OcTf__DeviceProperties *oc_device_message(oc_arena *arena, const oc_attr *properties) {
  const ProtobufCMessageDescriptor *descriptor = &oc_tf__device_properties__descriptor;
  char *device = oc_new_message(arena, descriptor);
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
    const oc_attr *value = oc_attr_find(properties, field->name);
    if (!value) continue;
    if (field->type == PROTOBUF_C_TYPE_STRING && value->kind == OC_ATTR_TEXT) {
      memcpy(device + field->offset, (const void *)&value->text, sizeof value->text);
    } else if (field->type == PROTOBUF_C_TYPE_INT64 && value->kind == OC_ATTR_INTEGER) {
      memcpy(device + field->offset, &value->integer, sizeof value->integer);
      memcpy(device + field->quantifier_offset, &(protobuf_c_boolean){true},
             sizeof(protobuf_c_boolean));
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE && value->kind == OC_ATTR_TABLE) {
      add_environment(arena, (void *)device, value);
    }
  }
  return (void *)device;
}
