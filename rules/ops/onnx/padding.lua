-- Ops that pad, repeat, reverse or blank out parts of a tensor.
local attribute = require("ops.onnx.common.attribute")
local axis_lists = require("ops.onnx.common.axis_lists")
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

---@param dim integer
---@param before shapes.Element
---@param after shapes.Element
---@return integer
local function padded(dim, before, after)
  local a, b = math.tointeger(before), math.tointeger(after)
  if not (a and b) then return -1 end
  -- A negative pad removes, and may remove what the other one adds.
  local grown = dims.grow(dim, math.max(a, b))
  return dims.grow(grown, math.min(a, b))
end

local PADS, PAD_AXES = 2, 4 -- the inputs of Pad

rules:op({ "Pad", "com.microsoft:Pad" }, {
  shape = function(op)
    local shape = shape_of(op, 1)
    local name = op.attrs.paddings and "paddings" or "pads" -- opset 1 has the longer name
    local pads, given = operands.list(op, name, PADS)
    if not given then fail("the pads are missing") end
    if not shape then
      local pads_tell_rank = pads and not op:input(PAD_AXES)
      return like(op, pads_tell_rank and shapes.filled(#pads // 2) or nil)
    end
    local positions = axis_lists.positions(op, PAD_AXES, #shape, #shape)
    if not positions then return like(op, shapes.filled(#shape)) end
    if pads and #pads ~= 2 * #positions then fail("%d pads do not fit %d axes of %s", #pads, #positions, shape) end
    for j, position in ipairs(positions) do
      local before = operands.entry(pads, j)
      local after = operands.entry(pads, #positions + j)
      shape[position] = padded(shape[position], before, after)
    end
    return like(op, shape)
  end,
  cost = function(op) return copy.whole(op, "pad", { mode = attribute.text(op, "mode", "constant") }) end,
})

rules:op("CenterCropPad", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local sizes = operands.elements(op, 2)
    if not shape then return like(op, nil) end
    local positions = axis_lists.positions(op, 3, #shape, #shape) or {}
    if sizes and #sizes ~= #positions then fail("%d sizes do not fit %d axes of %s", #sizes, #positions, shape) end
    for j, position in ipairs(positions) do
      shape[position] = values.to_dim(operands.entry(sizes, j))
    end
    return like(op, shape)
  end,
  cost = function(op)
    if output(op).elements < input(op, 1).elements then return copy.slice(op) end
    return copy.whole(op, "pad", { mode = "constant" })
  end,
})

---How often a Tile repeats each dim. Before opset 6 it has one count and one axis.
---@param op opcost.Op
---@return shapes.Shape
local function repeats_of(op)
  if op.opset >= 6 then return operands.sizes(op, 2) end
  local rank = input(op, 1).rank
  local axis = rank and math.tointeger(operands.scalar(op, 3))
  if not (rank and axis) then return nil end
  return shapes.with(shapes.filled(rank, 1), shapes.axis(axis, rank), operands.dim(op, 2))
end

rules:op("Tile", {
  shape = function(op)
    local x = input(op, 1)
    local repeats = repeats_of(op)
    local result = like(op, layout.tile(x.shape, repeats))
    if x.partial then result.value = require("shapes.fold").tile(x, repeats) end
    return result
  end,
  cost = function(op) return copy.whole(op, "tile") end,
})

rules:op("ReverseSequence", {
  shape = operands.like_input,
  cost = function(op) return copy.whole(op, "reverse") end,
})

rules:op({ "Trilu", "com.microsoft:Trilu" }, {
  shape = operands.like_input,
  cost = function(op) return copy.whole(op, "copy") end,
})

return rules
