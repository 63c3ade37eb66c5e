local rules = require("opcost.rules").new { extends = "roofline" }

rules:primitives { exp = 20 }
rules:param("share", 1, { min = 0.1, max = 1, description = "of the peak that a product reaches" })
rules:family("product", function(_, work, ctx)
  work.compute_efficiency = ctx.params.share
  return work
end)
rules:op("my:Smooth", {
  defaults = { passes = 2 },
  shape = function(op) return op.inputs[1] end,
  cost = function(op) return { ops = op.attrs.passes * op.outputs[1].elements } end,
})

return rules
