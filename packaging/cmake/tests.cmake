# The C tests (target `tests`) and the fuzz targets (`fuzzers`). They link the library's objects, to reach inside it.
enable_testing()
enable_language(CXX)
find_package(Threads REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(test_folder "${PROJECT_BINARY_DIR}/tests")

add_library(test_support STATIC EXCLUDE_FROM_ALL spec/c/support.c)
target_link_libraries(test_support PUBLIC ${library_parts} PkgConfig::OPCOST_LUA PkgConfig::CMOCKA Threads::Threads)
target_compile_definitions(test_support PUBLIC
  "SEEDS=\"${PROJECT_SOURCE_DIR}/spec/fuzz/seeds\"" "EXAMPLES=\"${PROJECT_SOURCE_DIR}/examples\"")

add_custom_target(tests)
file(GLOB test_sources CONFIGURE_DEPENDS spec/c/*_test.c spec/c/*_test.cc)
foreach(source ${test_sources})
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL "${source}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${test_folder}")
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${test_folder}")
endforeach()

target_sources(allocation_test PRIVATE spec/c/scarce_memory.c)
target_compile_options(header_test PRIVATE -std=c++11 -pedantic-errors)

# A locale with a decimal comma, made here so that the system need not have one.
add_custom_command(OUTPUT "${test_folder}/de_DE/LC_NUMERIC" COMMAND localedef -i de_DE -f ISO-8859-1 "${test_folder}/de_DE"
                   VERBATIM)
target_sources(locale_test PRIVATE "${test_folder}/de_DE/LC_NUMERIC")
set_tests_properties(locale_test PROPERTIES ENVIRONMENT "LOCPATH=${test_folder}")

# These link only where OPCOST_SANITIZE has fuzzer-no-link, which needs clang.
add_custom_target(fuzzers)
foreach(name model disk measurements pt2)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL spec/fuzz/${name}.c spec/fuzz/harness.c)
  target_link_libraries(fuzz_${name} PRIVATE ${library_parts} PkgConfig::OPCOST_LUA)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
