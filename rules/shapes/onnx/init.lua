-- Rules that have yet to move to rules/ops.
local rules = require("opcost.rules").new {}

local ONNX_FILES = {
  "elementwise", "layers", "views", "reductions", "indexing", "attention", "images", "quantized", "control",
  "microsoft", "microsoft_attention", "sequences", "searches", "generators", "classical", "rare",
}
for _, name in ipairs(ONNX_FILES) do
  rules:include("shapes.onnx." .. name, { lazy = "onnx" })
end

return rules
