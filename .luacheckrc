std = "lua54"
max_line_length = 120
exclude_files = { "build*/" }
files["**/*_spec.lua"] = { std = "+busted" }
files["rules/devices"] = { max_line_length = false } -- `opcost fit` writes what it was fitted to on one line
files["lua/opcost/types"] = { unused = false, ignore = { "241" } }
