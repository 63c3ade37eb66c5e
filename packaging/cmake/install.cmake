# An installed tree holds no path to itself, so it can be moved. Rules and Lua files are found by their place in it,
# so those folders are fixed.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

opcost_install_rules()
install(FILES packaging/copyright DESTINATION share/doc/opcost)
if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs examples DESTINATION share/doc/opcost PATTERN __pycache__ EXCLUDE PATTERN opcost.1 EXCLUDE)
  install(FILES README.md CHANGELOG.md DESTINATION share/doc/opcost)
endif()
if(TARGET opcost_lua)
  install(TARGETS opcost_lua DESTINATION lib/lua/5.4/opcost)
  install(DIRECTORY lua/opcost DESTINATION share/lua/5.4 REGEX "${uninstalled_lua}" EXCLUDE)
endif()
if(OPCOST_COMMAND)
  install(TARGETS opcost)
  install(TARGETS opcost_command_lua DESTINATION lib/lua/5.4)
  install(FILES docs/opcost.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

install(FILES src/opcost.h src/opcost_lua.h TYPE INCLUDE)
install(TARGETS opcost_shared opcost_static EXPORT opcost INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/opcost")
set(rules_in_tree share/opcost/rules)
configure_package_config_file(packaging/opcost-config.cmake.in generated/opcost-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS rules_in_tree NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(generated/opcost-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT opcost NAMESPACE opcost:: FILE opcost-targets.cmake DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/generated/opcost-config.cmake"
  "${PROJECT_BINARY_DIR}/generated/opcost-config-version.cmake" DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN static_needs " " pc_needs)
configure_file(packaging/opcost.pc.in generated/opcost.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/generated/opcost.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
