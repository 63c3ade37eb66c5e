#include "read/tensorflow/saved_model.h"

#include "read/common/graphs.h"
#include "read/protobuf/unpack.h"
#include "read/tensorflow/graph.h"
#include "read/tensorflow/node.h"
#include "read/tensorflow/reader.h"
#include "read/tensorflow/references.h"
#include "tensorflow.pb-c.h"

#include <string.h>

/* A list of what there is, for a message. What does not fit is left off. */
typedef struct listing {
  char text[1024];
} listing;

static void append(listing *list, const char *separator, const char *item) {
  if (list->text[0]) strncat(list->text, separator, sizeof list->text - 1 - strlen(list->text));
  strncat(list->text, item, sizeof list->text - 1 - strlen(list->text));
}

typedef void add_tensor(oc_tf_body *body, const char *name, const char *reference);

/* A sparse or composite tensor is several, each named after the whole. */
static void each_tensor(oc_tf_body *body, const char *name, const OcTf__TensorInfo *info,
                        add_tensor *add) {
  if (!info) return;
  if (*oc_or_empty(info->name)) add(body, name, info->name);
  if (info->coo_sparse) {
    const char *parts[][2] = {{"indices", info->coo_sparse->indices_tensor_name},
                              {"values", info->coo_sparse->values_tensor_name},
                              {"dense_shape", info->coo_sparse->dense_shape_tensor_name}};
    for (size_t i = 0; i < OC_COUNT(parts); i++)
      if (parts[i][1]) add(body, oc_format(body->item, "%s/%s", name, parts[i][0]), parts[i][1]);
  }
  for (size_t i = 0; info->composite_tensor && i < info->composite_tensor->n_components; i++)
    each_tensor(body, oc_format(body->item, "%s/%zu", name, i),
                info->composite_tensor->components[i], add);
}

/* Only a placeholder can be bound, and freezing a graph may have pruned one that is still named. */
static void add_alias(oc_tf_body *body, const char *name, const char *reference) {
  oc_program *program = body->reader->program;
  oc_terminal feed;
  if (!oc_tf_find(&feed, body, reference)) return;
  if (!oc_tf_is_placeholder(&body->graph->nodes.items[feed.edge.node])) return;
  feed.name = oc_keep_name(program, name);
  *OC_PUSH(&program->arena, program->feeds) = feed;
}

static void add_output(oc_tf_body *body, const char *name, const char *reference) {
  oc_tf_add_output(body, name, reference, true);
}

static void apply_signature(oc_tf_body *body, const OcTf__SignatureDef *signature) {
  for (size_t i = 0; i < signature->n_inputs; i++)
    each_tensor(body, oc_or_empty(signature->inputs[i]->key), signature->inputs[i]->value,
                add_alias);
  for (size_t i = 0; i < signature->n_outputs; i++)
    each_tensor(body, oc_or_empty(signature->outputs[i]->key), signature->outputs[i]->value,
                add_output);
}

/* NULL if none is wanted and none is the obvious one. Those that start with "__" are TensorFlow's
 * own. */
static const OcTf__SignatureDef *
choose_signature(oc_program *program, const OcTf__MetaGraphDef *meta, const char *wanted) {
  const OcTf__SignatureDef *only = NULL;
  listing names = {""};
  size_t count = 0;
  for (size_t i = 0; i < meta->n_signature_def; i++) {
    const char *name = oc_or_empty(meta->signature_def[i]->key);
    if (strcmp(name, wanted ? wanted : "serving_default") == 0)
      return meta->signature_def[i]->value;
    if (oc_has_prefix(name, "__")) continue;
    only = meta->signature_def[i]->value;
    append(&names, ", ", name);
    count++;
  }
  if (wanted)
    oc_fail(program->arena.guard, OPCOST_ERROR_INPUT, "no signature '%s'; it has %s", wanted,
            count ? names.text : "none");
  if (count <= 1) return only;
  program->needs_fetch = oc_format(
      &program->arena,
      "it has no default signature; name outputs with --fetch, or choose one with --signature: %s",
      names.text);
  return NULL;
}

/* With no signature, a training graph is its training step, and not its savers and initialisers. */
static void apply_train_ops(oc_tf_body *body, const OcTf__MetaGraphDef *meta) {
  for (size_t i = 0; i < meta->n_collection_def; i++) {
    const OcTf__CollectionDef *collection = meta->collection_def[i]->value;
    if (strcmp(oc_or_empty(meta->collection_def[i]->key), "train_op") != 0 || !collection) continue;
    for (size_t j = 0; collection->node_list && j < collection->node_list->n_value; j++) {
      const char *name = collection->node_list->value[j];
      const char *node = oc_format(body->item, "^%s", name);
      if (oc_tf_find(&(oc_terminal){0}, body, node)) oc_tf_add_output(body, name, node, false);
    }
  }
}

typedef struct meta_graph {
  const OcTf__MetaGraphDef *proto;
  oc_parts graph_def;
  const char *const *tags;
  size_t tag_count;
} meta_graph;

static meta_graph unpack_meta_graph(oc_tf *reader, oc_arena *arena, oc_bytes_view message) {
  meta_graph meta = {.graph_def = OC_PARTS(OcTf__MetaGraphDef, graph_def)};
  meta.proto = oc_unpack(&reader->decoder, arena, &oc_tf__meta_graph_def__descriptor, message,
                         OC_ASIDE(&meta.graph_def));
  if (meta.proto->meta_info_def) {
    meta.tags = (const char *const *)meta.proto->meta_info_def->tags;
    meta.tag_count = meta.proto->meta_info_def->n_tags;
  }
  return meta;
}

static void read_meta_graph(oc_tf *reader, meta_graph meta, const oc_read_options *options) {
  const OcTf__SignatureDef *signature =
      choose_signature(reader->program, meta.proto, options->signature);
  oc_tf_main_graph(reader, oc_merged_parts(&reader->decoder, meta.graph_def));
  if (signature)
    apply_signature(&reader->main, signature);
  else
    apply_train_ops(&reader->main, meta.proto);
}

void oc_read_meta_graph(oc_reading *reading) {
  oc_tf *reader = oc_tf_new(reading);
  oc_arena *arena = oc_message_arena(reading->scratch);
  meta_graph meta = unpack_meta_graph(reader, arena, reading->file.bytes);
  read_meta_graph(reader, meta, reading->options);
}

static bool has_tag(const meta_graph *meta, const char *tag) {
  for (size_t i = 0; i < meta->tag_count; i++)
    if (strcmp(meta->tags[i], tag) == 0) return true;
  return false;
}

/* As in TensorFlow, the two must be the same set. */
static bool has_tags(const meta_graph *meta, const char *const *tags, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!has_tag(meta, tags[i])) return false;
  return count == meta->tag_count;
}

static listing tag_set(const char *const *tags, size_t count) {
  listing set = {"{"};
  for (size_t i = 0; i < count; i++) append(&set, i ? ", " : "", tags[i]);
  append(&set, "", "}");
  return set;
}

static meta_graph choose_meta_graph(oc_tf *reader, oc_arena *arena, oc_parts metas,
                                    oc_read_options wanted) {
  static const char *const serve[] = {"serve"};
  bool is_only_choice = !wanted.tag_count && metas.count == 1;
  if (!wanted.tag_count) wanted = (oc_read_options){.tags = serve, .tag_count = 1};
  listing sets = {""};
  for (oc_bytes_view message; oc_next_part(&message, &metas); oc_arena_reset(arena)) {
    meta_graph meta = unpack_meta_graph(reader, arena, message);
    if (is_only_choice || has_tags(&meta, wanted.tags, wanted.tag_count)) return meta;
    append(&sets, ", ", tag_set(meta.tags, meta.tag_count).text);
  }
  oc_fail(arena->guard, OPCOST_ERROR_INPUT, "no graph has the tags %s; choose with --tag from %s",
          tag_set(wanted.tags, wanted.tag_count).text, sets.text);
}

void oc_read_saved_model(oc_reading *reading) {
  oc_tf *reader = oc_tf_new(reading);
  oc_arena *arena = oc_message_arena(reading->scratch);
  oc_parts metas = OC_PARTS(OcTf__SavedModel, meta_graphs);
  oc_unpack(&reader->decoder, arena, &oc_tf__saved_model__descriptor, reading->file.bytes,
            OC_ASIDE(&metas));
  if (!metas.count)
    oc_fail(arena->guard, OPCOST_ERROR_INPUT, "the SavedModel has no graph; is it truncated?");
  meta_graph meta = choose_meta_graph(reader, arena, metas, *reading->options);
  read_meta_graph(reader, meta, reading->options);
}
