-- The ops of every dialect. The `shapes` set takes their shapes, and `roofline` their costs.
local rules = require("opcost.rules").new {}

rules:index("ops.onnx.index", { dialect = "onnx" })
rules:index("ops.stablehlo.index", { dialect = "stablehlo" })
rules:index("ops.opcost.index", { dialect = "onnx" })
rules:include("ops.tensorflow")
rules:index("ops.aten.index", { dialect = "aten" })

-- Release 1.0 gave MLIR's own ops the dialect `tensorflow`, and hosts and op records may still say so. An index of
-- that former dialect serves the ops of both.
rules:index("ops.mlir.index", { dialect = "tensorflow" })

return rules
