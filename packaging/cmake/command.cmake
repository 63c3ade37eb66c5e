# The command, and the C modules that only it needs.
pkg_check_modules(OPCOST_CMINPACK REQUIRED IMPORTED_TARGET cminpack)
file(GLOB command_sources CONFIGURE_DEPENDS src/command/*.c)
list(FILTER command_sources EXCLUDE REGEX "/(main|program)\\.c$")
add_library(opcost_command OBJECT ${command_sources})
target_link_libraries(opcost_command PUBLIC opcost_lua_headers PkgConfig::OPCOST_CMINPACK PkgConfig::OPCOST_JANSSON)

# Lua runs a sixth faster when it is linked statically. The command then exports it, for lfs.so.
find_library(OPCOST_COMMAND_LUA NAMES liblua5.4.a ${OPCOST_LUA_LIBRARIES} HINTS ${OPCOST_LUA_LIBRARY_DIRS} REQUIRED)
find_file(OPCOST_ARGPARSE argparse.lua PATH_SUFFIXES share/lua/5.4 REQUIRED)
opcost_modules_in(command_modules "${PROJECT_SOURCE_DIR}/lua")
list(FILTER command_modules EXCLUDE REGEX "^opcost\\.report\\.html\\.markup=") # it finds the pages' files by its own path
list(FILTER command_modules EXCLUDE REGEX "^opcost\\.runtime") # the engine has its own copy
opcost_embed(command_files oc_command_files "argparse=${OPCOST_ARGPARSE}" ${command_modules})
add_library(opcost_program OBJECT src/command/program.c "${PROJECT_BINARY_DIR}/generated/command_files.c")
target_link_libraries(opcost_program PUBLIC opcost_lua_headers)
set(program_parts ${library_parts} opcost_module opcost_command opcost_program)
add_executable(opcost src/command/main.c)

# Each shared library adds 1% to a short run, so the command takes archives where there are some. They come first, and
# leave their shared twins unused. libcsv stays shared, since it is under the LGPL.
foreach(name protobuf-c jansson yajl_s minizip z)
  find_library(OPCOST_ARCHIVE_${name} lib${name}.a)
  if(OPCOST_ARCHIVE_${name})
    target_link_libraries(opcost PRIVATE "${OPCOST_ARCHIVE_${name}}")
  endif()
endforeach()
target_link_options(opcost PRIVATE LINKER:--as-needed)
target_link_libraries(opcost PRIVATE ${program_parts} "${OPCOST_COMMAND_LUA}" m)
set_target_properties(opcost PROPERTIES ENABLE_EXPORTS ON)

# The same C modules for stock Lua, so that opcost.cli and opcost.fit load there too. Lua looks for opcost.system and
# the others in opcost.so.
add_library(opcost_command_lua MODULE)
target_link_libraries(opcost_command_lua PRIVATE opcost_command opcost_core opcost_read)
set_target_properties(opcost_command_lua PROPERTIES PREFIX "" OUTPUT_NAME opcost LIBRARY_OUTPUT_DIRECTORY lib/lua/5.4)
opcost_export_only(opcost_command_lua "luaopen_opcost_*")
