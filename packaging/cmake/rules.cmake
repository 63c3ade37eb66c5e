# The shipped rules, compiled into share/opcost/compiled. The engine takes a chunk only while its source is unchanged.
file(GLOB_RECURSE rule_names CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/rules" "${PROJECT_SOURCE_DIR}/rules/*.lua")
set(compiled_folder "${PROJECT_BINARY_DIR}/share/opcost/compiled")
set(rule_files "")
set(compiled_files "")
foreach(name IN LISTS rule_names)
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY "${compiled_folder}/${folder}")
  list(APPEND rule_files "${PROJECT_SOURCE_DIR}/rules/${name}")
  list(APPEND compiled_files "${compiled_folder}/${name}c")
endforeach()

set(script "${PROJECT_SOURCE_DIR}/packaging/cmake/compile_rules.lua")
add_custom_command(
  OUTPUT ${compiled_files}
  COMMAND "${OPCOST_LUA_PROGRAM}" "${script}" "${PROJECT_SOURCE_DIR}" "${compiled_folder}" ${rule_names}
  DEPENDS ${rule_files} "${script}" "${PROJECT_SOURCE_DIR}/lua/opcost/runtime/compile.lua"
  COMMENT "Compiling the rules"
  VERBATIM)
add_custom_target(opcost_compiled_rules ALL DEPENDS ${compiled_files})

# An object library whose table `oc_built_in_files` holds the files of rules/ that follow.
function(opcost_add_built_in target)
  set(output "${PROJECT_BINARY_DIR}/generated/${target}.c")
  set(script "${PROJECT_SOURCE_DIR}/packaging/cmake/embed_rules.lua")
  list(TRANSFORM ARGN REPLACE "(.+)" "${compiled_folder}/\\1c" OUTPUT_VARIABLE files)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${OPCOST_LUA_PROGRAM}" "${script}" "${output}" "${PROJECT_SOURCE_DIR}/rules" "${compiled_folder}" ${ARGN}
    DEPENDS ${files} "${script}"
    VERBATIM)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL "${output}")
  target_link_libraries(${target} PRIVATE opcost_lua_headers)
  add_dependencies(${target} opcost_compiled_rules)
endfunction()

function(opcost_install_rules)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/rules" "${compiled_folder}" DESTINATION share/opcost)
endfunction()
