-- Rules that have yet to move to rules/ops.
local rules = require("opcost.rules").new {}

local TENSORFLOW_FILES = {
  "basics", "elementwise", "layers", "arrays", "variables", "slicing", "control", "lists", "algebra", "gradients",
  "random", "scatters", "updates", "spatial", "images", "inputs", "quantized", "sparse", "parsers", "recurrent",
  "stacks",
}
for _, name in ipairs(TENSORFLOW_FILES) do
  rules:include("shapes.tensorflow." .. name, { lazy = "tensorflow" })
end

-- Most graphs leave no shape open, so the table is read on meeting one that does.
rules:constrain("*", function(op)
  for _, tensor in ipairs(op.inputs) do
    if not tensor.known then return require("shapes.tensorflow.signatures")(op) end
  end
end, { dialect = "tensorflow" })

return rules
