# The readers, with the code that protoc-c makes from proto/.
pkg_check_modules(OPCOST_PROTOBUF_C REQUIRED IMPORTED_TARGET libprotobuf-c)
pkg_check_modules(OPCOST_JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(OPCOST_ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(OPCOST_MINIZIP REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(OPCOST_YAJL REQUIRED IMPORTED_TARGET yajl)
find_program(OPCOST_PROTOC_C protoc-c REQUIRED)
find_library(OPCOST_CSV csv REQUIRED)

file(GLOB_RECURSE read_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/read/*.c")
foreach(schema onnx tensorflow)
  set(stem "${PROJECT_BINARY_DIR}/generated/${schema}.pb-c")
  add_custom_command(
    OUTPUT "${stem}.c" "${stem}.h"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/generated"
    COMMAND "${OPCOST_PROTOC_C}" "--c_out=${PROJECT_BINARY_DIR}/generated" ${schema}.proto
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/proto"
    DEPENDS "${PROJECT_SOURCE_DIR}/proto/${schema}.proto"
    VERBATIM)
  list(APPEND read_sources "${stem}.c" "${stem}.h")
endforeach()

add_library(opcost_read OBJECT EXCLUDE_FROM_ALL ${read_sources})
target_link_libraries(opcost_read PUBLIC PkgConfig::OPCOST_PROTOBUF_C PkgConfig::OPCOST_JANSSON PkgConfig::OPCOST_ZLIB
  PkgConfig::OPCOST_MINIZIP PkgConfig::OPCOST_YAJL "${OPCOST_CSV}" m)
