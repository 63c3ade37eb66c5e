# The engine, and the C library that is made of it: opcost::opcost (shared) and opcost::static.
pkg_search_module(OPCOST_LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54)

# The Lua module must use its host's Lua, so only the library and the command link one.
add_library(opcost_lua_headers INTERFACE)
target_include_directories(opcost_lua_headers SYSTEM INTERFACE ${OPCOST_LUA_INCLUDE_DIRS})

file(GLOB core_sources CONFIGURE_DEPENDS src/base/*.c src/graph/*.c src/estimate/*.c)
add_library(opcost_core OBJECT EXCLUDE_FROM_ALL ${core_sources})

opcost_modules_in(runtime_modules "${PROJECT_SOURCE_DIR}/lua")
list(FILTER runtime_modules INCLUDE REGEX "^opcost\\.(runtime|rules=)")
opcost_embed(runtime_files oc_runtime_files ${runtime_modules})
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/script/*.c src/passes/*.c src/write/*.c src/api/*.c)
add_library(opcost_engine OBJECT EXCLUDE_FROM_ALL
  ${engine_sources} "${PROJECT_BINARY_DIR}/generated/runtime_files.c")
target_link_libraries(opcost_engine PUBLIC opcost_lua_headers PkgConfig::OPCOST_JANSSON PkgConfig::OPCOST_PROTOBUF_C
  ${CMAKE_DL_LIBS})
add_dependencies(opcost_engine opcost_read) # for the headers that protoc-c makes

# An object library whose table `oc_built_in_files` holds the files that follow.
function(opcost_add_built_in target)
  opcost_embed(${target} oc_built_in_files ${ARGN})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/generated/${target}.c")
  target_link_libraries(${target} PRIVATE opcost_lua_headers)
  add_dependencies(${target} opcost_compiled_rules)
endfunction()

# The command and the Lua module always read the rules from their folder, so that an edit needs no rebuild.
opcost_add_built_in(opcost_no_rules)
set(library_parts opcost_core opcost_read opcost_engine opcost_no_rules)
set(library_rules opcost_no_rules)
if(OPCOST_EMBED_RULES)
  opcost_add_built_in(opcost_all_rules "rules=${rule_archive}")
  set(library_rules opcost_all_rules)
endif()

# Where the rules are if they are not above the binary. A host's project need not install them.
if(PROJECT_IS_TOP_LEVEL)
  set(rules_folder "${CMAKE_INSTALL_PREFIX}/share/opcost/rules")
else()
  set(rules_folder "${PROJECT_SOURCE_DIR}/rules")
endif()
set_source_files_properties(src/api/locate.c PROPERTIES
  COMPILE_DEFINITIONS "OPCOST_RULES_FOLDER=\"${rules_folder}\"")

# The build folder is laid out like an install, with links, so that an edit needs no rebuild.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include" "${PROJECT_BINARY_DIR}/share/opcost")
foreach(header opcost.h opcost_lua.h)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${header}" "${PROJECT_BINARY_DIR}/include/${header}" SYMBOLIC)
endforeach()
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/rules" "${PROJECT_BINARY_DIR}/share/opcost/rules" SYMBOLIC)

# As linker flags, which mean the same in the CMake package and in opcost.pc.
cmake_path(GET OPCOST_CSV PARENT_PATH csv_folder)
set(library_needs
  ${OPCOST_LUA_LDFLAGS} ${OPCOST_PROTOBUF_C_LDFLAGS} ${OPCOST_JANSSON_LDFLAGS} ${OPCOST_YAJL_LDFLAGS}
  ${OPCOST_MINIZIP_LDFLAGS} ${OPCOST_ZLIB_LDFLAGS} "-L${csv_folder}" -lcsv -lm -ldl)
foreach(folder IN LISTS CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  list(REMOVE_ITEM library_needs "-L${folder}")
endforeach()

set(static_needs ${library_needs})
if(OPCOST_STATIC_DEPENDENCIES)
  set(static_needs "")
  foreach(name lua5.4 protobuf-c jansson yajl_s minizip z csv)
    find_library(OPCOST_ARCHIVE_${name} lib${name}.a REQUIRED)
    list(APPEND static_needs "${OPCOST_ARCHIVE_${name}}")
  endforeach()
  list(APPEND static_needs -lm -ldl)
endif()

# The linker flags follow the name.
function(opcost_add_library target kind name)
  add_library(${target} ${kind} $<TARGET_OBJECTS:opcost_core> $<TARGET_OBJECTS:opcost_read>
    $<TARGET_OBJECTS:opcost_engine> $<TARGET_OBJECTS:${library_rules}>)
  add_library(opcost::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
  set_target_properties(${target} PROPERTIES OUTPUT_NAME opcost EXPORT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY lib ARCHIVE_OUTPUT_DIRECTORY lib)
  if(OPCOST_ROCK OR NOT (PROJECT_IS_TOP_LEVEL OR OPCOST_INSTALL))
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

opcost_add_library(opcost_static STATIC static ${static_needs})
opcost_add_library(opcost_shared SHARED opcost ${library_needs})
set_target_properties(opcost_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
opcost_export_only(opcost_shared "opcost_*")
