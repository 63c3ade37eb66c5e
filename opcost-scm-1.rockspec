-- `luarocks --lua-version 5.4 make` in a checkout installs the command, the Lua module and the rules.
rockspec_format = "3.0"
package = "opcost"
version = "scm-1"
source = { url = "git+file://." }
description = {
  summary = "Cost estimator for tensor programs",
  detailed = "Says what each op of an ONNX, PyTorch, JAX or TensorFlow model, and the whole graph, costs on a device.",
}
supported_platforms = { "linux" }
dependencies = { "lua ~> 5.4" }
build = {
  type = "cmake",
  variables = { CMAKE_INSTALL_PREFIX = "$(PREFIX)", OPCOST_ROCK = "ON" },
}
