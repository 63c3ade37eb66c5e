#include "scarce_memory.h"

#include <errno.h>
#include <stddef.h>

#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __asm__("__interceptor_" #name)
enum { COUNTED = 0 };
#else
#define REAL(name) __asm__("__libc_" #name)
enum { COUNTED = 1 };
#endif

void *real_malloc(size_t size) REAL(malloc);
void *real_calloc(size_t count, size_t size) REAL(calloc);
void *real_realloc(void *block, size_t size) REAL(realloc);
void real_free(void *block) REAL(free);

/* The loader allocates before a sanitizer is ready to check anything. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define REPLACES EARLY __attribute__((visibility("default")))

static long made, first_refused, refused_count, live;

void ration_memory(long granted, long refused) {
  made = 0;
  first_refused = granted;
  refused_count = refused;
}

bool end_rationing(void) {
  refused_count = 0;
  return made > first_refused;
}

long live_blocks(void) { return COUNTED ? live : 0; }

EARLY static bool refuses(void) {
  long past = made++ - first_refused;
  if (past < 0 || past >= refused_count) return false;
  errno = ENOMEM;
  return true;
}

EARLY static void *counted(void *block) {
  live += block != NULL;
  return block;
}

REPLACES void *malloc(size_t size) { return refuses() ? NULL : counted(real_malloc(size)); }

REPLACES void *calloc(size_t count, size_t size) {
  return refuses() ? NULL : counted(real_calloc(count, size));
}

REPLACES void *realloc(void *block, size_t size) {
  if (!block) return malloc(size);
  return refuses() ? NULL : real_realloc(block, size);
}

REPLACES void free(void *block) {
  live -= block != NULL;
  real_free(block);
}
