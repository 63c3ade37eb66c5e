/* The state of reading a graph table, and the fields of the table at the top of the stack. */
#ifndef OC_TABLE_READER_H
#define OC_TABLE_READER_H

#include "graph/linker.h"
#include "script/script.h"

/* The names in one graph. */
typedef struct oc_namespace {
  oc_linker tensors;
  oc_map nodes;        /* by name: the first node that has it */
  uint32_t first_node; /* where the table's `nodes` start among the graph's */
  size_t node_count;
  struct oc_namespace *outer;
} oc_namespace;

typedef struct oc_table_reader {
  lua_State *L;
  oc_script *script;
  oc_program *program;
  opcost_dialect dialect; /* of the nodes that name none */
  int opset;
  int depth;                     /* of attributes within each other */
  int body_depth;                /* and of bodies */
  OC_LIST(oc_graph *) functions; /* as the table lists them */
  oc_map function_names;
  /* Reads the graph at the top of the stack, which an attribute holds. */
  oc_graph *(*read_body)(struct oc_table_reader *reader, oc_namespace *outer);
} oc_table_reader;

bool oc_has_field(const oc_table_reader *reader, const char *field);
bool oc_flag_field(const oc_table_reader *reader, const char *field);
int64_t oc_integer_field(const oc_table_reader *reader, const char *field, int64_t otherwise);

/* A copy in the program. The field is required if `otherwise` is NULL. */
const char *oc_text_field(const oc_table_reader *reader, const char *field, const char *otherwise);

/* Pushes the list, or nil if it is left out, and returns its length. */
size_t oc_push_list_field(const oc_table_reader *reader, const char *field);

/* Pushes an item, counted from 0, of the list at the top of the stack. It must be a table. */
void oc_push_table_item(const oc_table_reader *reader, size_t index, const char *list);

#endif
