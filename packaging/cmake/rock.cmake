# The prefix is the rock's own folder. LuaRocks moves lua/ and lib/ into its tree, and leaves the rest.
install(TARGETS opcost_lua DESTINATION lib/opcost)
install(DIRECTORY lua/opcost DESTINATION lua REGEX "${uninstalled_lua}" EXCLUDE)
install(DIRECTORY rules DESTINATION share/opcost)
install(FILES packaging/copyright DESTINATION doc)
