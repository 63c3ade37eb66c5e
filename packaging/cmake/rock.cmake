# The prefix is the rock's own folder. LuaRocks moves bin/, lua/ and lib/ into its tree, and leaves the rest.
install(TARGETS opcost_lua DESTINATION lib/opcost)
install(DIRECTORY lua/opcost DESTINATION lua REGEX "${uninstalled_lua}" EXCLUDE)
opcost_install_rules()
install(FILES packaging/copyright DESTINATION doc)

if(OPCOST_COMMAND)
  install(TARGETS opcost DESTINATION bin)
  install(TARGETS opcost_command_lua DESTINATION lib)
  # The command finds the files of its pages beside its rules.
  install(DIRECTORY lua/opcost/report/html DESTINATION share/lua/5.4/opcost/report)
endif()
