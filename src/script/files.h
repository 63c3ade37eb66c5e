/* How the runtime's Lua reads rule and device files. */
#ifndef OC_FILES_H
#define OC_FILES_H

#include "script/script.h"

/* read_file, load_archived, same_file and list_folder. Each has the script as its upvalue. */
extern const luaL_Reg oc_file_functions[];

#endif
