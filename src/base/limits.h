/* The limits of docs/limits.md. Each is well above what real models bring. */
#ifndef OC_LIMITS_H
#define OC_LIMITS_H

enum {
  OC_MAX_RANK = 64,
  OC_MAX_NAME = 16 * 1024,    /* bytes */
  OC_MAX_NODES = 5000000,     /* in a file, and again with every call and body expanded */
  OC_MAX_OPERANDS = 65535,    /* inputs, or outputs, of one node */
  OC_MAX_GRAPH_DEPTH = 32,    /* calls and bodies within each other */
  OC_MAX_INSTANCES = 100000,  /* calls and trips that are inferred, each for other arguments */
  OC_MAX_INDEX_VALUES = 1024, /* elements kept of an int32, int64 or bool tensor */
  OC_MAX_OTHER_VALUES = 16,   /* and of any other */
  OC_MAX_HELD_DEPTH = 8,      /* handles within handles */

  OC_MAX_FILE_GIB = 4,          /* of a protobuf or a text */
  OC_MAX_PIPE = 128 << 20,      /* bytes from a pipe, which are all kept in memory */
  OC_MAX_GUNZIPPED = 512 << 20, /* bytes that a gzip file unpacks to */
  OC_MAX_CSV = 256 << 20,       /* bytes */
  OC_MAX_ZIP_ENTRIES = 1000000,
  OC_MAX_ARCHIVED_JSON = 256 << 20, /* bytes of one entry of a .pt2 file, unpacked */
  OC_MAX_JSON_VALUES = 20000000,    /* in one such entry */
  OC_MAX_FORMULA = 64 * 1024,       /* bytes of a size's formula */
  OC_MAX_NESTING = 128,             /* protobuf messages, or JSON values, within each other */
  OC_MAX_MESSAGE_MEMORY = 96 << 20, /* bytes for one node, attribute or tensor, unpacked */
  OC_MAX_RECORD = 2 << 20,          /* bytes of one op record, profile event or CSV row */
  OC_MAX_ALIAS_DEPTH = 16,          /* MLIR aliases defined by other aliases */
  OC_MAX_ALIAS_BYTES = 2 << 20,     /* of the other aliases in one, written out */
  OC_MAX_COPIED_NODES = 500000,     /* of functions that are read again for other attributes */
  OC_MAX_COPIED_BYTES = 64 << 20,   /* and of their definitions */
};

#endif
