#include "write/oplist.h"

#include "write/messages.h"

#include <string.h>

enum { TYPE_ATTRS = 3 }; /* _dialect, _domain and _opset */

static void add_attr(oc_arena *arena, OcTf__OpInfo *info, const char *name, oc_attr value) {
  info->attr[info->n_attr++] = oc_attr_message(arena, name, &value);
}

static oc_attr text(const char *string) {
  return (oc_attr){OC_ATTR_TEXT, strlen(string), .text = string};
}

/* An OpInfo has no place for a dialect. TensorFlow ignores attributes that start with `_`. */
static void add_attrs(oc_arena *arena, OcTf__OpInfo *info, const oc_node *node,
                      const oc_attr *defaults) {
  const oc_op_type *type = node->type;
  size_t own = node->attrs ? node->attrs->count : 0;
  size_t implied = defaults ? defaults->count : 0;
  info->attr = OC_NEW(arena, OcTf__AttrEntry *, own + implied + TYPE_ATTRS);
  for (size_t i = 0; i < own; i++)
    add_attr(arena, info, node->attrs->fields[i].name, *node->attrs->fields[i].value);
  for (size_t i = 0; i < implied; i++)
    if (!oc_attr_find(node->attrs, defaults->fields[i].name))
      add_attr(arena, info, defaults->fields[i].name, *defaults->fields[i].value);
  add_attr(arena, info, "_dialect", text(oc_dialect_name(type->dialect)));
  if (*type->domain) add_attr(arena, info, "_domain", text(type->domain));
  if (type->opset)
    add_attr(arena, info, "_opset", (oc_attr){OC_ATTR_INTEGER, .integer = type->opset});
}

static OcTf__OpInfo *op_info(oc_arena *arena, const oc_plan *plan, const oc_step *step,
                             const oc_attr *defaults) {
  const oc_node *node = step->node;
  const oc_value *values = plan->values.items;
  OcTf__OpInfo *info = oc_new_message(arena, &oc_tf__op_info__descriptor);
  info->op = (char *)node->type->name;
  add_attrs(arena, info, node, defaults);
  info->n_inputs = node->input_count;
  info->inputs = OC_NEW(arena, OcTf__TensorProperties *, info->n_inputs);
  for (size_t i = 0; i < info->n_inputs; i++) {
    const oc_value *input = &values[oc_step_links(plan, step)[i]];
    info->inputs[i] = oc_tensor_message(arena, input->tensor, true);
  }
  info->n_outputs = step->output_count;
  info->outputs = OC_NEW(arena, OcTf__TensorProperties *, info->n_outputs);
  for (size_t i = 0; i < info->n_outputs; i++)
    info->outputs[i] = oc_tensor_message(arena, values[step->first_output + i].tensor, false);
  const oc_attr *device = node->extra ? node->extra->device : NULL;
  const oc_attr *properties = oc_attr_find(device, "properties");
  if (properties && properties->kind == OC_ATTR_TABLE)
    info->device = oc_device_message(arena, properties);
  return info;
}

static OcTf__OpPerformance__OpMemory memory_of(oc_arena *arena, const oc_step *step,
                                               const oc_work *work) {
  OcTf__OpPerformance__OpMemory memory = OC_TF__OP_PERFORMANCE__OP_MEMORY__INIT;
  memory.n_output_memory = step->output_count;
  memory.output_memory = OC_NEW(arena, int64_t, step->output_count);
  for (size_t i = 0; i < step->output_count; i++)
    memory.output_memory[i] = work->outputs[i].allocated;
  memory.has_temp_memory = true;
  memory.has_persistent_memory = true;
  memory.temp_memory = work->workspace_bytes;
  memory.persistent_memory = work->persistent_bytes;
  return memory;
}

const char *oc_write_oplist(size_t *size, oc_arena *arena, const oc_estimate *estimate, size_t step,
                            const oc_attr *defaults) {
  const oc_step *planned = &estimate->plan->steps.items[step];
  const oc_line *line = &estimate->lines[step];
  OcTf__OpPerformance__OpMemory memory = memory_of(arena, planned, line->work);
  OcTf__OpPerformance entry = OC_TF__OP_PERFORMANCE__INIT;
  entry.op = op_info(arena, estimate->plan, planned, defaults);
  entry.node = (char *)oc_step_name(arena, planned);
  entry.has_compute_cost = true;
  entry.has_compute_time = true;
  entry.has_memory_time = true;
  entry.compute_cost = oc_price(estimate, line);
  entry.compute_time = line->timing.compute_ns;
  entry.memory_time = line->timing.memory_ns;
  entry.op_memory = &memory;

  OcTf__OpPerformanceList list = OC_TF__OP_PERFORMANCE_LIST__INIT;
  list.n_op_performance = 1;
  list.op_performance = (OcTf__OpPerformance *[]){&entry};
  uint8_t *bytes = OC_NEW(arena, uint8_t, protobuf_c_message_get_packed_size(&list.base));
  *size = protobuf_c_message_pack(&list.base, bytes);
  return (const char *)bytes;
}
