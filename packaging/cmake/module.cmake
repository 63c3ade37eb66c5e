# The C part of require("opcost").
file(GLOB module_sources CONFIGURE_DEPENDS src/module/*.c)
add_library(opcost_module OBJECT EXCLUDE_FROM_ALL ${module_sources})
target_link_libraries(opcost_module PUBLIC opcost_lua_headers)

add_library(opcost_lua MODULE)
target_link_libraries(opcost_lua PRIVATE ${library_parts} opcost_module)
set_target_properties(opcost_lua PROPERTIES PREFIX "" OUTPUT_NAME core LIBRARY_OUTPUT_DIRECTORY lib/lua/5.4/opcost)
opcost_export_only(opcost_lua luaopen_opcost_core)

# The Lua files that an install leaves out: the runtime is compiled in, and the rest needs the command's C modules.
set(uninstalled_lua "runtime")
if(NOT OPCOST_COMMAND)
  string(APPEND uninstalled_lua "|cli|fit|report|types/system\\.lua")
endif()
set(uninstalled_lua "/lua/opcost/(${uninstalled_lua})$")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/lua/5.4")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/lua/opcost" "${PROJECT_BINARY_DIR}/share/lua/5.4/opcost" SYMBOLIC)
