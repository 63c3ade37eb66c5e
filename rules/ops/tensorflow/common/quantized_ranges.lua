-- Most quantised ops return their result with its range: the least and the greatest real number that it stands for.
-- The two are scalars, and add no operations.
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")

local input = operands.input

local ranges = {}

ranges.BOUND = { dtype = "float32", shape = {} }
ranges.OUTPUTS = { "output", "output_min", "output_max" }
ranges.ROUND_TRIP = p.quantize + p.dequantize -- operations per element

---A rule for a result and its range. Its dtype is in `out_type` or `Toutput`, or else is the first input's.
---@param shape_of fun(op: opcost.Op, ctx: opcost.Context): ... gives the result's shape
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
function ranges.around(shape_of)
  return function(op, ctx)
    local dtype = op.attrs.out_type or op.attrs.Toutput or input(op, 1).dtype
    return { dtype = dtype, shape = shape_of(op, ctx) }, ranges.BOUND, ranges.BOUND
  end
end

ranges.unchanged = ranges.around(function(op) return operands.shape(op, 1) end)

return ranges
