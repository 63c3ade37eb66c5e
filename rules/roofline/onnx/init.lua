-- Rules that have yet to move to rules/ops.
local rules = require("opcost.rules").new {}

local ONNX_FILES = {
  "elementwise", "layers", "movement", "reductions", "attention", "images", "control", "quantized",
  "microsoft", "microsoft_attention", "signals", "training", "ml", "microsoft_batching",
}
for _, name in ipairs(ONNX_FILES) do
  rules:include("roofline.onnx." .. name, { lazy = "onnx" })
end

return rules
