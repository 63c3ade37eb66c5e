/* Where the shipped rules are. */
#ifndef OC_API_LOCATE_H
#define OC_API_LOCATE_H

/* The folder's path, from malloc(); NULL if it is not found. */
char *oc_find_shipped_rules(void);

#endif
