/* A short run would spend a fifth of its time in page faults, so the command's heap starts on huge
 * pages. That rounds its memory up by as much as 2 MiB. */
#ifndef OC_HUGE_PAGES_H
#define OC_HUGE_PAGES_H

/* Call it before the first malloc(). It does nothing unless the C library is glibc. */
void oc_start_heap_on_huge_pages(void);

#endif
