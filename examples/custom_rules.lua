-- A rule file of one's own. With no `extends` it lies on the rule set that is in use:
--   opcost estimate examples/bert_base.onnx --dim batch=8 --dim sequence=128 --rules examples/custom_rules.lua
local rules = require("opcost.rules").new { description = "products below peak, a slower Gelu and a custom op" }

rules:param("product_share", 0.7, { min = 0.05, max = 1, description = "the share of the peak that a product reaches" })

-- One callback serves MatMul, Gemm, Einsum and TensorFlow's products.
rules:family("product", function(_, work, ctx)
  work.compute_efficiency = ctx.params.product_share
  return work
end)

-- Operations per element. An op that the shipped rules do not know also needs its shape.
rules:elementwise { Gelu = 40, ["my.domain:Swish"] = 14 }
rules:shape("my.domain:Swish", function(op) return op.inputs[1] end)

return rules
