-- The tensor arrays of TensorFlow 1. An array's handle never changes, so it holds the declared element, and what is
-- written goes with the scalar "flow" that orders the array's ops. Only stacking and unstacking copy anything.
local containers = require("families.containers")
local free = require("families.free")
local handles = require("ops.tensorflow.common.handles")
local list_items = require("ops.tensorflow.common.list_items")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local held, scalar = handles.held, operands.scalar

local FLOW = 4 -- the input, of an op that writes

---@param element opcost.TensorSpec?
---@return opcost.TensorSpec
local function flow_of(element) return { dtype = "float32", shape = {}, holds = { element or {} } } end

---@param shape shapes.Shape
---@param length shapes.Element
---@return opcost.TensorSpec handle, opcost.TensorSpec flow
local function array_of(shape, length)
  local handle = { dtype = "resource", shape = { 2 }, holds = { { shape = shape } }, value = { length } }
  return handle, flow_of()
end

---An element of the array in the first input.
---@param op opcost.Op
---@param flow integer the input that is its flow
---@return opcost.TensorSpec
local function array_item(op, flow)
  local written = held(input(op, flow))
  local declared = held(input(op, 1))
  local shape = shapes.hinted(written.shape, declared.shape)
  return { dtype = op.attrs.dtype, shape = shapes.hinted(shape, operands.shape_attr(op, "element_shape")) }
end

---The flow after an item is written.
---@param op opcost.Op
---@param item opcost.TensorSpec
---@return opcost.TensorSpec
local function flow_after(op, item) return flow_of(list_items.including(held(input(op, FLOW)), item)) end

---Adds an input to the array, whose memory goes with its flow.
---@param op opcost.Op
---@param work opcost.Work
---@param item integer
---@return opcost.Work
local function store(op, work, item)
  local length = input(op, 1).value
  local capacity = containers.bytes(operands.output(op).holds, length and length[1])
  return containers.store(work, FLOW, input(op, item), capacity)
end

rules:op("TensorArrayV3", {
  defaults = { dynamic_size = false },
  outputs = { "handle", "flow" },
  shape = function(op)
    local length = op.attrs.dynamic_size and values.UNKNOWN or scalar(op, 1)
    return array_of(operands.shape_attr(op, "element_shape"), length)
  end,
  cost = free.control,
})

rules:op({ "TensorArrayGradV3", "TensorArrayGradWithShape" }, {
  outputs = { "grad_handle", "flow_out" },
  shape = function(op)
    local prefix = {} ---@type shapes.Shape
    if op:input(3) then prefix = operands.stated_shape(op, 3) end
    local shape = shapes.join(prefix, array_item(op, 2).shape)
    return array_of(shape, scalar(op, 1))
  end,
  cost = free.control,
})

rules:op("TensorArrayWriteV3", {
  shape = function(op) return flow_after(op, input(op, 3):copy()) end,
  cost = function(op) return store(op, free.control(), 3) end,
})

rules:op("TensorArrayScatterV3", {
  shape = function(op) return flow_after(op, list_items.row(op, 3)) end,
  cost = function(op) return store(op, list_items.unstacking(input(op, 3)), 3) end,
})

rules:op("TensorArraySplitV3", {
  shape = function(op) return flow_after(op, list_items.part(op, 2)) end,
  cost = function(op) return store(op, list_items.unstacking(input(op, 2)), 2) end,
})

rules:op("TensorArrayReadV3", { shape = function(op) return array_item(op, 3) end, cost = free.control })

rules:op("TensorArrayGatherV3", {
  shape = function(op) return list_items.stacked(array_item(op, 3), operands.length(op, 2)) end,
  cost = list_items.stack_cost,
})

rules:op("TensorArrayConcatV3", {
  outputs = { "value", "lengths" },
  shape = function(op) return list_items.joined(array_item(op, 2), scalar(op, 1)) end,
  cost = list_items.stack_cost,
})

rules:op("TensorArraySizeV3", { shape = list_items.length, cost = free.control })
rules:op("TensorArrayCloseV3", { shape = operands.nothing, cost = free.control })

return rules
