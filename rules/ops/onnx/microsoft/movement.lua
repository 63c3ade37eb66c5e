-- onnxruntime's views, copies and gathers.
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local dims = require("shapes.dims")
local free = require("families.free")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")
local windows = require("shapes.windows")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---@param op opcost.Op
---@return opcost.Work
local function plain_copy(op) return copy.whole(op, "copy") end

rules:op("TorchEmbedding", {
  shape = function(op) return like(op, layout.gather(shape_of(op, 1, 2), shape_of(op, 2), 0)) end,
  cost = function(op) return indexing.along(op, input(op, 1), 0, op:input(2)) end,
})

rules:op("ExpandDims", {
  shape = function(op)
    local x = input(op, 1)
    local axis = values.known(operands.scalar(op, 2))
    if not x.rank then return like(op, nil) end
    if not axis then return like(op, shapes.filled(x.rank + 1)) end
    return like(op, layout.unsqueeze(x.shape, { axis }))
  end,
  cost = free.first_view,
})

rules:op("UnfoldTensor", {
  shape = function(op)
    local shape = shape_of(op, 1)
    local window = { size = attribute.count(op, "size"), stride = attribute.count(op, "step", 1), dilation = 1 }
    if not shape then return like(op, nil) end
    local position = shapes.axis(attribute.integer(op, "dim", -1), #shape)
    shape[position] = windows.output(shape[position], window)
    return like(op, shapes.join(shape, { window.size }))
  end,
  cost = plain_copy,
})

rules:op("RemovePadding", {
  shape = function(op)
    local batch, length, width = table.unpack(shape_of(op, 1, 3))
    local tokens = like(op, { -1, width })
    local offsets = like(op, { batch, length }, 2)
    local starts = like(op, { dims.add(batch, 1) }, 2)
    local longest = like(op, { 1 }, 2)
    return tokens, offsets, starts, longest
  end,
  cost = plain_copy,
})

rules:op("RestorePadding", {
  shape = function(op)
    local batch, length = table.unpack(shape_of(op, 2, 2))
    local width = shape_of(op, 1, 2)[2]
    return like(op, { batch, length, width })
  end,
  cost = plain_copy,
})

return rules
