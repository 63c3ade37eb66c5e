-- TensorFlow's ops, and the rules that belong to no single one.

local rules = require("opcost.rules").new { dialect = "tensorflow" }

rules:index("ops.tensorflow.index")

rules:param("lookup_scale", 8, { min = 1, max = 1024, description = "operations per element that a lookup finds" })
rules:param("string_key_scale", 16, { min = 1, max = 1024, description = "how many times more string keys cost" })

-- Most graphs leave no shape open, so the table is read on meeting one that does.
rules:constrain("*", function(op)
  for _, tensor in ipairs(op.inputs) do
    if not tensor.known then return require("ops.tensorflow.common.input_shapes")(op) end
  end
end)

return rules
