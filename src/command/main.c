#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "command/program.h"

#if defined __GLIBC__ && !defined OC_CHECKED_MEMORY
enum { SMALL_PAGE = 4 << 10, HUGE_PAGE = 2 << 20, FIRST_HEAP = 64 << 20 }; /* bytes */

static bool is_unlimited(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

/* A short run would spend a fifth of its time in page faults, so the heap starts with a stretch of
 * huge pages. Only those that are touched take memory, but all count against a ulimit. */
static void ask_for_huge_pages(void) {
  if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA)) return;

  /* malloc() writes to its first page before we can ask, so the stretch starts after that one. */
  uintptr_t second_page = (uintptr_t)sbrk(0) + SMALL_PAGE;
  sbrk((intptr_t)(HUGE_PAGE - second_page % HUGE_PAGE));
  char *stretch = (char *)sbrk(0) + SMALL_PAGE;

  mallopt(M_TOP_PAD, FIRST_HEAP);
  mallopt(M_TRIM_THRESHOLD, 2 * FIRST_HEAP);
  void *volatile first_block = malloc(1);
  free(first_block);
  madvise(stretch, FIRST_HEAP, MADV_HUGEPAGE);
  mallopt(M_TOP_PAD, HUGE_PAGE);
}
#else
static void ask_for_huge_pages(void) {}
#endif

int main(int argc, char **argv) {
  (void)argc;
  ask_for_huge_pages();
  return oc_command_run(argv, oc_command_prepare);
}
