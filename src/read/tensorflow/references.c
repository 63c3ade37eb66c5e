#include "read/tensorflow/references.h"

#include <stdlib.h>
#include <string.h>

static bool parse_port(uint32_t *out, const char *text) {
  char *end = NULL;
  unsigned long port = strtoul(text, &end, 10);
  *out = (uint32_t)port;
  return *text >= '0' && *text <= '9' && !*end && port < OC_MAX_OPERANDS;
}

/* What follows the node's name and its colon. */
static bool parse_output(oc_terminal *out, const oc_tf_body *body, const char *output) {
  if (parse_port(&out->edge.port, output)) return true;
  const char *colon = strchrnul(output, ':');
  out->port_name = oc_intern(&body->reader->program->pool, output, (size_t)(colon - output));
  out->edge.port = 0;
  return body->graph->is_function && (!*colon || parse_port(&out->edge.port, colon + 1));
}

bool oc_tf_find(oc_terminal *out, const oc_tf_body *body, const char *reference) {
  bool control = *reference == '^';
  const char *name = reference + control, *end = strchrnul(name, ':');
  size_t length = (size_t)(end - name);
  const oc_entry *argument = oc_map_find(&body->arguments, name, length);
  bool names_node = control || (*end && strchr(end + 1, ':'));
  const oc_entry *entry =
      argument && !names_node ? argument : oc_map_find(&body->nodes, name, length);
  if (!entry && control) entry = argument;
  if (!entry) return false;
  *out = (oc_terminal){.edge = {(uint32_t)entry->number, control ? OC_NONE : 0}};
  if (control || !*end) return true;
  return parse_output(out, body, end + 1) && (entry != argument || !out->edge.port);
}

oc_terminal *oc_tf_add_output(oc_tf_body *body, const char *name, const char *reference,
                              bool tensor) {
  oc_program *program = body->reader->program;
  oc_terminal *output = OC_PUSH(&program->arena, body->graph->outputs);
  if (!oc_tf_find(output, body, reference) || (tensor && output->edge.port == OC_NONE))
    oc_fail(body->arena->guard, OPCOST_ERROR_INPUT, "nothing makes the output '%s', given as '%s'",
            name, reference);
  output->name = oc_program_name(program, name, strlen(name));
  return output;
}
