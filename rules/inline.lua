-- A layer for `grappler` and `tfrt`, which do not enter calls. TensorFlow inlines a model's functions and prunes it to
-- its signature before it costs anything, and so does this. See docs/grappler.md.
local rules = require("opcost.rules").new {
  description = "on grappler or tfrt: enter calls, loops and branches, and keep to the signature",
}

rules:options { enter = true, each_function = false }

---@return opcost.Work
local function nothing()
  return { cost = 0, read = 0, written = 0, output_bytes = 0, launches = 0, inaccurate = false, unknown_shapes = false }
end

-- Inlining leaves nothing of a call, or of the op that ends its body.
rules:cost("*", function(op, ctx)
  if ctx:enters(op) then return nothing() end
end)

rules:cost({ "Yield", "tf_executor:yield", "tf_executor:fetch", "tf_device:return", "func:return" }, nothing)

return rules
