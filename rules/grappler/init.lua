-- TensorFlow 2.19.1's own estimator, to the nanosecond and byte, with all its quirks. See docs/grappler.md.
local device = require("grappler.device")
local sizes = require("grappler.sizes")
local verdicts = require("grappler.verdicts")
local product = require("opcost.rules").product

local rules = require("opcost.rules").new {
  extends = false,
  dialect = "tensorflow",
  description = "TensorFlow's Grappler estimator, exactly",
}

rules:options {
  enter = false,
  overlap = false,
  schedule = "ready",
  control_bytes = 4,
  widths = { string = 0, int4 = 8, uint4 = 8 },
  assume_dims = false,
  negative_work = true, -- a VALID window over an unknown extent has a negative number of places
}

rules:device(device)

rules:elementwise(require("grappler.weights"))
rules:per_element(function(op, weight)
  local count = sizes.elementwise_count(op)
  return { ops = weight == 1 and count or product(count, weight) }
end)

rules:index("grappler.index")
rules:cost("*", verdicts.unruled)

return rules
