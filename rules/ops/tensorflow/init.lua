-- TensorFlow's ops, and the rules that belong to no single one.
local rules = require("opcost.rules").new { dialect = "tensorflow" }

rules:index("ops.tensorflow.index")

return rules
