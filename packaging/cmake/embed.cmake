# Lua code that is no rule is compiled into the binaries: parsing it would slow every short run.
find_program(OPCOST_LUA_PROGRAM NAMES lua5.4 lua54 lua REQUIRED)
set(dump_script "${PROJECT_SOURCE_DIR}/packaging/cmake/dump.lua")

# Makes generated/STEM.c, whose table of that name holds the files that follow, each given as NAME=FILE.
function(opcost_embed stem table)
  list(TRANSFORM ARGN REPLACE "^[^=]*=" "" OUTPUT_VARIABLE files)
  set(output "${PROJECT_BINARY_DIR}/generated/${stem}.c")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${OPCOST_LUA_PROGRAM}" "${PROJECT_SOURCE_DIR}/packaging/cmake/embed.lua" "${output}" ${table} ${ARGN}
    DEPENDS ${files} "${dump_script}" "${PROJECT_SOURCE_DIR}/packaging/cmake/embed.lua"
    VERBATIM)
endfunction()

# Sets `out` to NAME=FILE for each Lua file under a folder, named as `require` would name it.
function(opcost_modules_in out folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.lua")
  list(FILTER files EXCLUDE REGEX "^opcost/(types|spec)/")
  set(modules "")
  foreach(file IN LISTS files)
    string(REGEX REPLACE "(/init)?\\.lua$" "" name "${file}")
    string(REPLACE "/" "." name "${name}")
    list(APPEND modules "${name}=${folder}/${file}")
  endforeach()
  set(${out} ${modules} PARENT_SCOPE)
endfunction()
