local rules = require("opcost.rules").new { extends = "roofline" }

rules:param("call_ns", 100, { min = 1, max = 10000, description = "time to call a product" })
rules:family("product", function(_, work, ctx)
  work.overhead_ns = ctx.params.call_ns
  return work
end)

return rules
