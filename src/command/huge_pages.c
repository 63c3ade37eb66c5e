#include "command/huge_pages.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined __GLIBC__ && !defined OC_CHECKED_MEMORY
enum { SMALL_PAGE = 4 << 10, HUGE_PAGE = 2 << 20, FIRST_HEAP = 64 << 20 }; /* bytes */

static bool is_unlimited(int resource) {
  struct rlimit limit;
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

/* malloc() writes to its first page before we can ask for huge ones. So the heap is made to start
 * one small page before the boundary of a huge page. Returns that boundary. */
static char *align_heap(void) {
  uintptr_t second_page = (uintptr_t)sbrk(0) + SMALL_PAGE;
  sbrk((intptr_t)(HUGE_PAGE - second_page % HUGE_PAGE));
  return (char *)sbrk(0) + SMALL_PAGE;
}

/* Has malloc() take FIRST_HEAP bytes from the system at once, and keep them. */
static void reserve_heap(void) {
  mallopt(M_TOP_PAD, FIRST_HEAP);
  mallopt(M_TRIM_THRESHOLD, 2 * FIRST_HEAP);
  void *volatile first_block = malloc(1);
  free(first_block);
  mallopt(M_TOP_PAD, HUGE_PAGE);
}

void oc_start_heap_on_huge_pages(void) {
  /* Only the pages that are touched take memory, but all count against a ulimit. */
  if (!is_unlimited(RLIMIT_AS) || !is_unlimited(RLIMIT_DATA)) return;
  char *boundary = align_heap();
  reserve_heap();
  madvise(boundary, FIRST_HEAP, MADV_HUGEPAGE);
}
#else
void oc_start_heap_on_huge_pages(void) {}
#endif
