# The shipped rules, compiled into one archive. The engine takes a chunk from it only while its source is unchanged.
file(GLOB_RECURSE rule_names CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/rules" "${PROJECT_SOURCE_DIR}/rules/*.lua")
list(TRANSFORM rule_names PREPEND "${PROJECT_SOURCE_DIR}/rules/" OUTPUT_VARIABLE rule_files)
set(rule_archive "${PROJECT_BINARY_DIR}/share/opcost/rules.compiled")

set(script "${PROJECT_SOURCE_DIR}/packaging/cmake/compile_rules.lua")
add_custom_command(
  OUTPUT "${rule_archive}"
  COMMAND "${OPCOST_LUA_PROGRAM}" "${script}" "${PROJECT_SOURCE_DIR}" "${rule_archive}" ${rule_names}
  DEPENDS ${rule_files} "${script}" "${dump_script}" "${PROJECT_SOURCE_DIR}/lua/opcost/runtime/compile.lua"
    "${PROJECT_SOURCE_DIR}/lua/opcost/runtime/checkpoints.lua"
  COMMENT "Compiling the rules"
  VERBATIM)
add_custom_target(opcost_compiled_rules ALL DEPENDS "${rule_archive}")

function(opcost_install_rules)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/rules" DESTINATION share/opcost)
  install(FILES "${rule_archive}" DESTINATION share/opcost)
endfunction()
