/* From a path or bytes to the reader of their format. */
#include "read/read.h"

#include "graph/order.h"
#include "read/foreign.h"
#include "read/formats.h"
#include "read/measurements/samples.h"
#include "read/recognise.h"

#include <sys/stat.h>

/* `format` may be NULL. */
static const char *why_no_model(const oc_file_format *format, oc_file *file) {
  const char *advice = oc_foreign_by_name(file->path);
  if (advice) return advice;
  if (format && format->why_no_model) return format->why_no_model;
  if (oc_starts_with(oc_file_peek(file, 0, 4), "PK\3\4")) return "a zip archive; unpack it first";
  return "not a model, or a truncated one; opcost reads ONNX, .pt2, TensorFlow's GraphDef, "
         "MetaGraphDef, SavedModel, OpInfo and OpPerformanceList, MLIR text and op records";
}

/* An option that means nothing for this format is a mistake, such as the wrong file. */
static void check_options(const oc_reading *reading, const oc_file_format *format) {
  if (format->has_signatures) return;
  if (reading->options->signature || reading->options->tag_count)
    oc_fail(reading->scratch->guard, OPCOST_ERROR_INPUT,
            "only a SavedModel or a MetaGraphDef has signatures and tags, and its format is %s",
            format->name);
}

static void read_model(void *argument) {
  static const oc_read_options defaults = {0};
  oc_reading *reading = argument;
  if (!reading->options) reading->options = &defaults;
  const oc_file_format *format = oc_recognise(reading->scratch, &reading->file, OC_WANT_MODEL);
  if (!format || !format->read_model)
    oc_fail(reading->scratch->guard, OPCOST_ERROR_INPUT, "%s",
            why_no_model(format, &reading->file));
  check_options(reading, format);
  reading->program->format = format->name;
  format->read_model(reading);
  oc_arena_free(reading->scratch);
  oc_program_finish(reading->program);
}

/* A SavedModel's folder stands for the file in it. */
static const char *model_file(oc_arena *arena, const char *path) {
  static const char *const names[] = {"saved_model.pb", "saved_model.pbtxt", "saved_model.pb.gz",
                                      "saved_model.pbtxt.gz"};
  struct stat about;
  if (stat(path, &about) != 0 || !S_ISDIR(about.st_mode)) return path;
  for (size_t i = 0; i < OC_COUNT(names); i++) {
    const char *inside = oc_format(arena, "%s/%s", path, names[i]);
    if (stat(inside, &about) == 0) return inside;
  }
  oc_fail(arena->guard, OPCOST_ERROR_FILE,
          "%s: a folder with no saved_model.pb in it; name a model file or a SavedModel's folder",
          path);
}

void oc_read_path(oc_program *program, const char *path, const oc_read_options *options) {
  oc_arena *scratch = oc_arena_child(&program->arena);
  oc_file file = oc_file_open(scratch, model_file(scratch, path));
  oc_reading reading = {program, scratch, file, options};
  oc_within_file(scratch->guard, path, read_model, &reading);
}

void oc_read_memory(oc_program *program, oc_bytes_view bytes, const oc_read_options *options) {
  oc_arena *scratch = oc_arena_child(&program->arena);
  oc_reading reading = {program, scratch, {.bytes = bytes}, options};
  oc_within_file(scratch->guard, program->name, read_model, &reading);
}

static void read_costs(void *argument) {
  oc_sampling *sampling = argument;
  oc_guard *guard = sampling->arena->guard;
  const oc_file_format *format = oc_recognise(sampling->arena, &sampling->file, OC_WANT_COSTS);
  if (!format)
    oc_fail(guard, OPCOST_ERROR_INPUT,
            "neither an OpPerformanceList nor text, since it has control characters");
  if (format->read_costs) format->read_costs(sampling);
  if (!oc_has_costs(&sampling->samples) && !sampling->profile.count)
    oc_fail(guard, OPCOST_ERROR_INPUT,
            "no measured costs in it; CSV of name,time_ns, an OpPerformanceList, an onnxruntime "
            "profile or a text OpCostMapProto expected");
}

/* Frees the arena, which holds the file. */
static void add_measurements(oc_measurements *into, oc_arena *arena, oc_file file,
                             const char *name) {
  oc_arena *kept = oc_arena_shared(arena);
  oc_sampling sampling = {
      .arena = arena, .kept = kept, .file = file, .samples = oc_no_costs(arena)};
  oc_within_file(arena->guard, name, read_costs, &sampling);
  oc_add_measured_source(into, oc_sampled_source(&sampling));
  oc_arena_free(arena);
}

void oc_read_measurements(oc_measurements *into, const char *path) {
  oc_arena *arena = oc_arena_child(into->arena);
  add_measurements(into, arena, oc_file_open(arena, path), path);
}

void oc_read_measured_bytes(oc_measurements *into, oc_bytes_view bytes, const char *name) {
  add_measurements(into, oc_arena_child(into->arena), (oc_file){.bytes = bytes}, name);
}
