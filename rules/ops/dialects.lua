-- The ops of every dialect. The `shapes` set takes their shapes, and `roofline` their costs.
local rules = require("opcost.rules").new {}

rules:index("ops.onnx.index", { dialect = "onnx" })
rules:include("ops.tensorflow")
rules:index("ops.mlir.index", { dialect = "mlir" })

return rules
