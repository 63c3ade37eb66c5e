# What a wheel holds beside the Python files. The prefix is the package's own folder, laid out like any other install.
install(TARGETS opcost_python DESTINATION lib)
opcost_install_rules()
install(FILES packaging/copyright DESTINATION licences)

# The Lua module, with which busted runs the specs that `opcost new` writes.
install(TARGETS opcost_lua DESTINATION lib/lua/5.4/opcost)
install(DIRECTORY lua/opcost DESTINATION share/lua/5.4 REGEX "${uninstalled_lua}" EXCLUDE)

install(SCRIPT packaging/cmake/bundle.cmake)
