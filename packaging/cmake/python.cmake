# The library that the Python package loads. It holds the whole command, so that Python runs the same code.
find_library(OPCOST_LFS NAMES lfs.so PATH_SUFFIXES lua/5.4 REQUIRED)
add_library(opcost_python MODULE src/python/session.c)
target_link_libraries(opcost_python PRIVATE ${program_parts} "${OPCOST_LFS}" PkgConfig::OPCOST_LUA m)
set_target_properties(opcost_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY python/opcost/lib)
opcost_export_only(opcost_python "opcost_python_*; opcost_version")

# With build/python on PYTHONPATH, `import opcost` gives this build, and an edit needs no install.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/python/opcost/_measure")
file(GLOB_RECURSE python_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" python/opcost/*.py)
foreach(file IN LISTS python_files)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${file}" "${PROJECT_BINARY_DIR}/${file}" SYMBOLIC)
endforeach()
