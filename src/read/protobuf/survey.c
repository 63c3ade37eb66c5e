#include "read/protobuf/survey.h"

#include "graph/graph.h"
#include "read/common/node_count.h"
#include "read/protobuf/wire.h"

enum {
  FIELDS_SEARCHED = 256,
  MIN_BYTES_ENTERED = 1024, /* few nodes are that large, unless they hold a graph */
};

bool oc_find_early_field(oc_range *out, oc_file *file, oc_range message, uint32_t number,
                         ProtobufCWireType type) {
  for (int i = 0; i < FIELDS_SEARCHED && oc_range_size(message); i++) {
    oc_file_field field;
    oc_wire_status status = oc_file_next_field(&field, file, &message);
    if (status == OC_WIRE_INVALID) return false;
    if (field.number == number) {
      *out = field.value;
      return field.type == type;
    }
    if (status == OC_WIRE_CUT) return false;
  }
  return false;
}

bool oc_leads_to_name(oc_file *file, const uint8_t *path) {
  oc_range value = oc_whole_range(file);
  for (; *path; path++)
    if (!oc_find_early_field(&value, file, value, *path, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED))
      return false;
  oc_bytes_view name = oc_peek_range(file, value, OC_MAX_NAME);
  for (size_t i = 0; i < name.size; i++)
    if (name.data[i] <= ' ') return false;
  return name.size > 0;
}

static size_t count_nodes(const oc_schema *schema, const ProtobufCMessageDescriptor *type,
                          oc_bytes_view rest, int depth) {
  size_t count = 0;
  oc_wire_field field;
  while (count <= OC_MAX_NODES && oc_wire_next(&field, &rest) == OC_WIRE_OK) {
    const ProtobufCFieldDescriptor *about = oc_field_of(type, field.number);
    if (!about || about->type != PROTOBUF_C_TYPE_MESSAGE) continue;
    if (about->descriptor == schema->tensor) continue;
    if (about->descriptor == schema->node) count++;
    if (field.value.size >= MIN_BYTES_ENTERED && depth < OC_MAX_NESTING)
      count += count_nodes(schema, about->descriptor, field.value, depth + 1);
  }
  return count;
}

void oc_check_node_messages(oc_guard *guard, const oc_schema *schema,
                            const ProtobufCMessageDescriptor *type, oc_bytes_view message) {
  if (!oc_may_have_too_many_nodes(message)) return;
  oc_check_node_count(guard, count_nodes(schema, type, message, 0));
}
