# How every file is compiled. All of it holds for this folder alone, and what reaches the cache (such as what
# pkg-config finds) is named OPCOST_*, so that a host's project is left as it was.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(PkgConfig REQUIRED)

# Fused multiply-adds would round differently from one processor to the next.
add_compile_options(-Wall -Wextra -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
include_directories(BEFORE src "${PROJECT_BINARY_DIR}/generated")
if(OPCOST_SANITIZE)
  add_compile_options(-fsanitize=${OPCOST_SANITIZE} -fno-sanitize-recover=all -g)
  add_compile_definitions(OC_CHECKED_MEMORY)
  add_link_options(-fsanitize=${OPCOST_SANITIZE})
endif()
if(OPCOST_SANITIZE MATCHES address)
  set_source_files_properties(src/base/arena.c PROPERTIES COMPILE_DEFINITIONS OC_POISON_ARENAS)
endif()

# Leaves a shared object with no symbols but those that match a pattern.
function(opcost_export_only target pattern)
  set(script "${PROJECT_BINARY_DIR}/generated/${target}.map")
  file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${pattern}; local: *; };\n")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
endfunction()
