/* The zip archive of a torch.export program. Only its JSON entries are ever read. */
#ifndef OC_PYTORCH_ARCHIVE_H
#define OC_PYTORCH_ARCHIVE_H

#include "read/common/file.h"
#include "read/pytorch/json.h"

typedef struct oc_pt2_archive oc_pt2_archive;

/* Whether the file is a zip archive with the entries that torch.export writes. */
bool oc_is_pt2_archive(oc_arena *arena, oc_file *file);

/* It lasts until the arena is freed. An archive may hold several programs: `program` names one, or
 * is NULL for the only one or the one called "model". */
oc_pt2_archive *oc_pt2_open(oc_arena *arena, oc_file *file, const char *program);

const oc_json *oc_pt2_program_json(oc_pt2_archive *archive);

/* The list of the program's weights, or NULL: it came with torch 2.9. */
const oc_json *oc_pt2_weights_json(oc_pt2_archive *archive);

#endif
