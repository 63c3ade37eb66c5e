# `cpack` makes a .deb of all that is installed. Under /usr, stock lua5.4 finds the module.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The opcost maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Says what each op of an ONNX, PyTorch, JAX or TensorFlow model, and the whole graph,
costs on a device. Holds the command, the C library and the Lua module.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lua-filesystem, lua-argparse") # loaded by `require`, so no binary names them
# To load the module, to run a rule file's specs, and to link the static library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "lua5.4, lua-busted, liblua5.4-dev, libprotobuf-c-dev, libjansson-dev, libcsv-dev, zlib1g-dev, libminizip-dev, libyajl-dev")

set(shlibs "${PROJECT_BINARY_DIR}/generated/shlibs")
file(WRITE "${shlibs}" "libopcost ${PROJECT_VERSION_MAJOR} opcost (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${shlibs}")
include(CPack)
