-- The shape rules that lie beneath every stack of rule sets.
local rules = require("opcost.rules").new { description = "shapes and small values of every dialect's ops" }

rules:include("ops.dialects", { only = "shape" })

return rules
