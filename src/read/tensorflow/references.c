#include "read/tensorflow/references.h"

#include "read/common/graphs.h"

#include <stdlib.h>
#include <string.h>

static bool parse_port(uint32_t *out, const char *text) {
  if (*text < '0' || *text > '9') return false;
  char *end = NULL;
  unsigned long port = strtoul(text, &end, 10);
  if (*end || port >= OC_MAX_OPERANDS) return false;
  *out = (uint32_t)port;
  return true;
}

/* What follows the node's name and its colon. */
static bool parse_output(oc_terminal *out, const oc_tf_body *body, const char *output) {
  if (parse_port(&out->edge.port, output)) return true;
  if (!body->graph->is_function) return false;
  const char *colon = strchrnul(output, ':');
  out->port_name = oc_intern(&body->reader->program->pool, output, (size_t)(colon - output));
  return !*colon || parse_port(&out->edge.port, colon + 1);
}

/* A function's argument and a node may share a name. Here the node is the likelier meaning. */
static bool find_control(oc_terminal *out, const oc_tf_body *body, const char *name) {
  size_t length = (size_t)(strchrnul(name, ':') - name);
  const oc_entry *entry = oc_map_find(&body->nodes, name, length);
  if (!entry) entry = oc_map_find(&body->arguments, name, length);
  if (!entry) return false;
  *out = (oc_terminal){.edge = {(uint32_t)entry->number, OC_NONE}};
  return true;
}

/* Here the argument is, unless the reference has the form "name:output:1". */
static bool find_tensor(oc_terminal *out, const oc_tf_body *body, const char *reference) {
  const char *colon = strchrnul(reference, ':');
  size_t length = (size_t)(colon - reference);
  bool has_two_colons = *colon && strchr(colon + 1, ':');
  const oc_entry *argument = NULL;
  if (!has_two_colons) argument = oc_map_find(&body->arguments, reference, length);
  const oc_entry *entry = argument ? argument : oc_map_find(&body->nodes, reference, length);
  if (!entry) return false;
  *out = (oc_terminal){.edge = {(uint32_t)entry->number, 0}};
  if (!*colon) return true;
  if (!parse_output(out, body, colon + 1)) return false;
  return !argument || out->edge.port == 0;
}

bool oc_tf_find(oc_terminal *out, const oc_tf_body *body, const char *reference) {
  if (oc_tf_is_control(reference)) return find_control(out, body, reference + 1);
  return find_tensor(out, body, reference);
}

oc_terminal *oc_tf_add_output(oc_tf_body *body, const char *name, const char *reference,
                              bool tensor) {
  oc_program *program = body->reader->program;
  oc_terminal *output = OC_PUSH(&program->arena, body->graph->outputs);
  if (!oc_tf_find(output, body, reference) || (tensor && output->edge.port == OC_NONE))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "nothing makes the output '%s', given as '%s'",
            name, reference);
  output->name = oc_keep_name(program, name);
  return output;
}
