#include "read/foreign.h"

#include "base/guard.h"

#include <string.h>

#define FROM_KERAS "load it in Keras and call model.export(\"folder\") for a SavedModel"
#define FROM_TORCH                                                                                 \
  "load it in PyTorch and save torch.export.export(model, args) with torch.export.save"
#define DAMAGED_EXPORT "a torch.export archive (.pt2) that is truncated or damaged"
#define UNPACK "unpack it first, since gzip is the only compression that opcost reads"

/* A format is known by `magic` at `offset`, and by `within` in its first bytes if that is given. */
typedef struct foreign_format {
  size_t offset;
  const char *magic, *within;
  const char *extensions; /* each followed by a space */
  const char *advice;
} foreign_format;

static const foreign_format foreign[] = {
    {0, "version https://git-lfs", NULL, "",
     "a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"},
    {0, "PK\3\4", "metadata.json", ".keras ", "a Keras archive (.keras); " FROM_KERAS},
    {0, "\x89HDF", NULL, ".h5 .hdf5 ", "a Keras HDF5 file (.h5); " FROM_KERAS},
    {0, "PK\3\4", "/data/weights/", ".pt2 ", DAMAGED_EXPORT},
    {0, "PK\3\4", "/models/", "", DAMAGED_EXPORT},
    {0, "PK\3\4", "serialized_exported_program", "", DAMAGED_EXPORT},
    {0, "PK\3\4", ".pkl", ".pt .pth ", "a PyTorch file (.pt); " FROM_TORCH},
    {0, "\x80\x02", NULL, "", "a pickle, such as an older PyTorch file (.pt); " FROM_TORCH},
    {4, "TFL3", NULL, ".tflite ",
     "a TensorFlow Lite model (.tflite); convert it with `python -m tf2onnx.convert --tflite FILE "
     "--output model.onnx`"},
    {4, "ORTM", NULL, ".ort ",
     "an onnxruntime model (.ort); use the ONNX file that it was made from"},
    {8, "{\"", "\"data_offsets\"", ".safetensors ",
     "a safetensors file, which has weights and no graph; export the model to ONNX, as with "
     "`optimum-cli export onnx` or torch.onnx.export"},
    {0, "GGUF", NULL, ".gguf ",
     "a GGUF file, which has weights and no graph; export the original model to ONNX"},
    {0, "ML\xEFR", NULL, ".mlirbc ",
     "MLIR bytecode; save it as text, with as_text() or mlir_module() in JAX, or with tf-opt"},
    {0, "HloModule ", NULL, "", "XLA HLO text; save lowered.as_text(), which is StableHLO"},
    {0, "\x1F\x8B", NULL, "", "a gzip file within another; unpack it first"},
    {0, "\xFD\x37zXZ", NULL, "", "an xz file; " UNPACK},
    {0, "\x28\xB5\x2F\xFD", NULL, "", "a zstd file; " UNPACK},
    {0, "BZh", "1AY&SY", "", "a bzip2 file; " UNPACK},
    {257, "ustar", NULL, "", "a tar archive; unpack it, and name the model in it"},
    {0, "```", NULL, "", "Markdown; take out the lines of ``` around the text"},
    {0, "<!DOCTYPE html", NULL, "", "a web page; download the raw file, not the page about it"},
    {0, "<!doctype html", NULL, "", "a web page; download the raw file, not the page about it"},
    {0, "PK\3\4", "[Content_Types]", ".xlsx ", "a spreadsheet (.xlsx); save it as CSV"},
};

static bool matches(const foreign_format *format, oc_bytes_view start) {
  if (start.size < format->offset) return false;
  /* Binary formats have a length or an offset before their magic, so text is none of them. */
  if (format->offset && start.data[format->offset - 1] != 0) return false;
  if (!oc_starts_with(oc_after(start, format->offset), format->magic)) return false;
  if (!format->within) return true;
  return memmem(start.data, start.size, format->within, strlen(format->within)) != NULL;
}

const char *oc_foreign_by_content(oc_bytes_view start) {
  for (size_t i = 0; i < OC_COUNT(foreign); i++)
    if (matches(&foreign[i], start)) return foreign[i].advice;
  return NULL;
}

const char *oc_foreign_by_name(const char *path) {
  const char *extension = strrchr(oc_or_empty(path), '.');
  if (!extension) return NULL;
  for (size_t i = 0; i < OC_COUNT(foreign); i++) {
    const char *found = strcasestr(foreign[i].extensions, extension);
    if (found && found[strlen(extension)] == ' ') return foreign[i].advice;
  }
  return NULL;
}
