-- Pools.
local pools = require("ops.onnx.common.pools")

local rules = require("opcost.rules").new { dialect = "onnx" }

rules:op("MaxPool", pools.windowed("max"))
rules:op("AveragePool", pools.windowed("average"))
rules:op("LpPool", pools.windowed("lp"))

rules:op("GlobalMaxPool", pools.global("max"))
rules:op("GlobalAveragePool", pools.global("mean"))
rules:op("GlobalLpPool", pools.global("l2"))

return rules
