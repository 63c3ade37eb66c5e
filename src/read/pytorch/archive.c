/* Up to torch 2.7 the graph is the entry serialized_exported_program.json. From 2.8 it is
 * FOLDER/models/NAME.json, beside FOLDER/data/weights/NAME_weights_config.json from 2.9. */
#include "read/pytorch/archive.h"

#include <errno.h>
#include <fnmatch.h>
#include <minizip/unzip.h>
#include <string.h>

#include "base/limits.h"

/* In bytes. The rest of an entry's path or extra field is ignored. */
enum { LONGEST_PATH = 1024, LONGEST_EXTRA_FIELD = 256 };

static const char OLD_GRAPH[] = "serialized_exported_program.json";
static const char DEFAULT_PROGRAM[] = "model";

typedef struct entry {
  const char *path;
  const char *program; /* that it is the graph of, or NULL */
  unz64_file_pos position;
  bool is_deflated;
  uint64_t size, packed_size;
  uLong crc;
  uint64_t far_offset; /* of its header, if that takes more than 32 bits; else 0 */
} entry;

struct oc_pt2_archive {
  oc_arena *arena;
  oc_file *file;
  uint64_t offset;     /* in the file, where minizip reads next */
  uint64_t far_offset; /* of the entry that is being read */
  uint64_t shift;      /* see seek_stream() */
  unzFile zip;
  OC_LIST(entry) entries; /* those in JSON */
  bool is_compiled;       /* it has AOTInductor's output */
  const entry *graph;
};

/* ---- The file, as minizip reads it ---- */

static void *open_stream(void *archive, const void *path, int mode) {
  (void)path, (void)mode;
  return archive;
}

static uLong read_stream(void *context, void *stream, void *out, uLong count) {
  (void)stream;
  oc_pt2_archive *archive = context;
  size_t copied = oc_file_read(archive->file, out, archive->offset, count);
  archive->offset += copied;
  return copied;
}

static ZPOS64_T tell_stream(void *context, void *stream) {
  (void)stream;
  return ((const oc_pt2_archive *)context)->offset;
}

/* minizip 1.1 misses the 64-bit offset of an entry past 4 GiB, and seeks to the placeholder for it.
 * The file is then shifted, so that the entry lies there. */
static long seek_stream(void *context, void *stream, ZPOS64_T offset, int origin) {
  (void)stream;
  oc_pt2_archive *archive = context;
  uint64_t size = oc_file_size(archive->file);
  if (archive->far_offset && offset == UINT32_MAX) archive->shift = archive->far_offset - offset;
  if (origin == ZLIB_FILEFUNC_SEEK_SET) offset += archive->shift;
  if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += archive->offset;
  if (origin == ZLIB_FILEFUNC_SEEK_END) offset += size;
  if (offset > size) return -1;
  archive->offset = offset;
  return 0;
}

static int succeed(void *context, void *stream) {
  (void)context, (void)stream;
  return 0;
}

static void close_zip(void *zip) { unzClose(zip); }

/* minizip has no status of its own for a failed allocation. Clear errno before calling it. */
static void check_memory(oc_guard *guard) {
  if (errno == ENOMEM) oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
}

/* ---- Entries ---- */

static bool matches(const char *path, const char *pattern) {
  return fnmatch(pattern, path, FNM_PATHNAME) == 0;
}

static const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static const char *program_of(oc_arena *arena, const char *path) {
  if (strcmp(path, OLD_GRAPH) == 0) return DEFAULT_PROGRAM;
  if (!matches(path, "*/models/*.json") && !matches(path, "models/*.json")) return NULL;
  const char *name = file_name(path);
  return oc_copy_text(arena, name, strlen(name) - strlen(".json"));
}

static uint64_t little_endian(const uint8_t *bytes, size_t count) {
  uint64_t number = 0;
  while (count--) number = number << 8 | bytes[count];
  return number;
}

/* The extra field is records of a tag, a size and data. That of zip64 has only the numbers that
 * need it, and so just the offset for an entry within our limit. */
static uint64_t far_offset_in(oc_bytes_view extra) {
  enum { ZIP64_TAG = 1, HEADER_BYTES = 4 };
  while (extra.size >= HEADER_BYTES + sizeof(uint64_t)) {
    if (little_endian(extra.data, 2) == ZIP64_TAG)
      return little_endian(extra.data + HEADER_BYTES, sizeof(uint64_t));
    size_t record_bytes = HEADER_BYTES + little_endian(extra.data + 2, 2);
    extra = oc_after(extra, oc_first(extra, record_bytes).size);
  }
  return 0;
}

/* False if the directory is damaged. */
static bool list_current_entry(oc_pt2_archive *archive) {
  char path[LONGEST_PATH + 1] = "";
  unz_file_info64 about;
  uint8_t extra[LONGEST_EXTRA_FIELD] = {0};
  int status = unzGetCurrentFileInfo64(archive->zip, &about, path, LONGEST_PATH, extra,
                                       sizeof extra, NULL, 0);
  if (status != UNZ_OK) return false;
  if (strstr(path, "/data/aotinductor/")) archive->is_compiled = true;
  if (!matches(file_name(path), "*.json")) return true;
  entry *added = OC_PUSH(archive->arena, archive->entries);
  added->path = oc_copy_text(archive->arena, path, strlen(path));
  added->program = program_of(archive->arena, path);
  added->is_deflated = about.compression_method == Z_DEFLATED;
  added->size = about.uncompressed_size;
  added->packed_size = about.compressed_size;
  added->crc = about.crc;
  added->far_offset = far_offset_in((oc_bytes_view){extra, sizeof extra});
  return unzGetFilePos64(archive->zip, &added->position) == UNZ_OK;
}

static void list_entries(oc_pt2_archive *archive) {
  size_t count = 0;
  int status = unzGoToFirstFile(archive->zip);
  while (status == UNZ_OK && list_current_entry(archive)) {
    if (++count > OC_MAX_ZIP_ENTRIES)
      oc_fail(archive->arena->guard, OPCOST_ERROR_LIMIT,
              "a zip archive with more entries than the limit of %d", OC_MAX_ZIP_ENTRIES);
    status = unzGoToNextFile(archive->zip);
  }
}

/* It has no entries if the file is no zip archive. */
static oc_pt2_archive *open_archive(oc_arena *arena, oc_file *file) {
  oc_pt2_archive *archive = OC_NEW(arena, oc_pt2_archive, 1);
  *archive = (oc_pt2_archive){.arena = arena, .file = file};
  zlib_filefunc64_def stream = {.zopen64_file = open_stream,
                                .zread_file = read_stream,
                                .ztell64_file = tell_stream,
                                .zseek64_file = seek_stream,
                                .zclose_file = succeed,
                                .zerror_file = succeed,
                                .opaque = archive};
  void **slot = oc_defer(arena, close_zip);
  errno = 0;
  archive->zip = *slot = unzOpen2_64("", &stream);
  check_memory(arena->guard);
  if (archive->zip) list_entries(archive);
  return archive;
}

static size_t count_programs(const oc_pt2_archive *archive) {
  size_t count = 0;
  for (size_t i = 0; i < archive->entries.count; i++)
    count += archive->entries.items[i].program != NULL;
  return count;
}

bool oc_is_pt2_archive(oc_arena *arena, oc_file *file) {
  if (!oc_starts_with(oc_file_peek(file, 0, 4), "PK\3\4")) return false;
  const oc_pt2_archive *archive = open_archive(arena, file);
  return archive->is_compiled || count_programs(archive) > 0;
}

/* As in "'decode', 'prefill'". */
static const char *program_names(const oc_pt2_archive *archive) {
  enum { LISTED_BYTES = 500 };
  const char *list = "";
  for (size_t i = 0; i < archive->entries.count && strlen(list) < LISTED_BYTES; i++) {
    const char *name = archive->entries.items[i].program;
    if (name) list = oc_format(archive->arena, "%s%s'%s'", list, *list ? ", " : "", name);
  }
  return list;
}

static const entry *choose_graph(const oc_pt2_archive *archive, const char *wanted) {
  oc_guard *guard = archive->arena->guard;
  size_t count = count_programs(archive);
  if (count == 0)
    oc_fail(guard, OPCOST_ERROR_INPUT,
            "an AOTInductor package, which has compiled code and no graph; save the exported "
            "program with torch.export.save");
  bool takes_any = !wanted && count == 1;
  for (size_t i = 0; i < archive->entries.count; i++) {
    const entry *candidate = &archive->entries.items[i];
    if (!candidate->program) continue;
    if (takes_any || strcmp(candidate->program, wanted ? wanted : DEFAULT_PROGRAM) == 0)
      return candidate;
  }
  oc_fail(guard, OPCOST_ERROR_INPUT, "choose one of its programs with --signature: %s",
          program_names(archive));
}

oc_pt2_archive *oc_pt2_open(oc_arena *arena, oc_file *file, const char *program) {
  oc_pt2_archive *archive = open_archive(arena, file);
  archive->graph = choose_graph(archive, program);
  return archive;
}

/* Copies an entry's bytes as they are stored. */
static bool read_packed(char *out, oc_pt2_archive *archive, const entry *wanted) {
  unzFile zip = archive->zip;
  archive->far_offset = wanted->far_offset;
  archive->shift = 0;
  const int raw = 1;
  if (unzGoToFilePos64(zip, &wanted->position) != UNZ_OK) return false;
  if (unzOpenCurrentFile2(zip, NULL, NULL, raw) != UNZ_OK) return false;
  int count = unzReadCurrentFile(zip, out, (unsigned)wanted->packed_size);
  return unzCloseCurrentFile(zip) == UNZ_OK && count == (int)wanted->packed_size;
}

/* minizip 1.1 can do this too, but it leaks a buffer if zlib finds no memory. */
static bool inflate_entry(char *out, char *packed, const entry *wanted) {
  z_stream stream = {.next_in = (Bytef *)packed,
                     .avail_in = (uInt)wanted->packed_size,
                     .next_out = (Bytef *)out,
                     .avail_out = (uInt)wanted->size};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false; /* negative: there is no header */
  int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  return status == Z_STREAM_END && stream.avail_out == 0;
}

/* NULL if the entry cannot be read. A NUL follows the text. */
static char *unpack(oc_pt2_archive *archive, const entry *wanted) {
  char *packed = OC_NEW(archive->arena, char, wanted->packed_size + 1);
  char *text = wanted->is_deflated ? OC_NEW(archive->arena, char, wanted->size + 1) : packed;
  if (!wanted->is_deflated && wanted->size != wanted->packed_size) return NULL;
  errno = 0;
  bool is_whole = read_packed(packed, archive, wanted);
  if (is_whole && wanted->is_deflated) is_whole = inflate_entry(text, packed, wanted);
  check_memory(archive->arena->guard);
  if (!is_whole || crc32(0, (const Bytef *)text, (uInt)wanted->size) != wanted->crc) return NULL;
  return text;
}

typedef struct parsing {
  oc_pt2_archive *archive;
  const entry *entry;
  const oc_json *result;
} parsing;

static void parse_entry(void *argument) {
  parsing *job = argument;
  oc_arena *arena = job->archive->arena;
  if (job->entry->size > OC_MAX_ARCHIVED_JSON || job->entry->packed_size > OC_MAX_ARCHIVED_JSON)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "it unpacks past the limit of %d MiB",
            OC_MAX_ARCHIVED_JSON >> 20);
  char *text = unpack(job->archive, job->entry);
  if (!text)
    oc_fail(arena->guard, OPCOST_ERROR_INPUT,
            "it is damaged, encrypted, or compressed in another way than deflate");
  job->result = oc_json_parse(arena, text, job->entry->size);
}

static const oc_json *read_json(oc_pt2_archive *archive, const entry *wanted) {
  parsing job = {archive, wanted, NULL};
  oc_within_file(archive->arena->guard, wanted->path, parse_entry, &job);
  return job.result;
}

const oc_json *oc_pt2_program_json(oc_pt2_archive *archive) {
  return read_json(archive, archive->graph);
}

const oc_json *oc_pt2_weights_json(oc_pt2_archive *archive) {
  const char *name = oc_format(archive->arena, "%s_weights_config.json", archive->graph->program);
  for (size_t i = 0; i < archive->entries.count; i++) {
    const entry *candidate = &archive->entries.items[i];
    if (strcmp(file_name(candidate->path), name) == 0) return read_json(archive, candidate);
  }
  return NULL;
}
