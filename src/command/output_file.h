/* Output files, which are replaced whole or not at all. */
#ifndef OC_OUTPUT_FILE_H
#define OC_OUTPUT_FILE_H

#include <lauxlib.h>

/* replace_file(path, write) */
int oc_replace_file(lua_State *L);

/* check_writable(path) raises what replace_file() would on opening it. It returns the full path of
 * the file that would be replaced, or nothing if the path is written to directly. */
int oc_check_writable(lua_State *L);

#endif
