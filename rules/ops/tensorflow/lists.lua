-- Tensor lists and optionals. They refer to their tensors, so only stacking and unstacking copy anything.
local containers = require("families.containers")
local elements = require("shapes.elements")
local free = require("families.free")
local handles = require("ops.tensorflow.common.handles")
local list_items = require("ops.tensorflow.common.list_items")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local held, scalar = handles.held, operands.scalar

---@param element opcost.TensorSpec
---@param length shapes.Element
---@return opcost.TensorSpec
local function list_of(element, length)
  if type(length) == "number" and length < 0 then length = values.UNKNOWN end
  return { dtype = "variant", shape = {}, holds = { element }, value = { length } }
end

---The shape in an `element_shape` input, where -1 is an unknown dim, and a scalar an unknown rank.
---@param op opcost.Op
---@param i integer
---@return shapes.Shape
local function element_shape(op, i)
  if input(op, i).rank ~= 1 then return nil end
  return values.to_shape(operands.elements(op, i), true)
end

---A new list of such items.
---@param op opcost.Op
---@param shape_input integer the input that is its `element_shape`
---@param item opcost.TensorSpec
---@param length shapes.Element
---@return opcost.TensorSpec
local function new_list(op, shape_input, item, length)
  local declared = { shape = element_shape(op, shape_input) }
  return list_of(list_items.including(declared, item), length)
end

---The list in the first input, once an item is written to it.
---@param op opcost.Op
---@param item opcost.TensorSpec
---@param length shapes.Element
---@return opcost.TensorSpec
local function written_list(op, item, length)
  local before = held(input(op, 1))
  return list_of(list_items.including(before, item), length)
end

---An element that is read from the list in the first input.
---@param op opcost.Op
---@param hint shapes.Shape
---@return opcost.TensorSpec
local function item_of(op, hint)
  local item = held(input(op, 1))
  item.dtype = op.attrs.element_dtype or item.dtype
  item.shape = shapes.hinted(item.shape, hint)
  return item
end

---Adds an input to the list in the first input.
---@param op opcost.Op
---@param work opcost.Work
---@param item integer
---@return opcost.Work
local function store(op, work, item)
  return containers.store(work, 1, input(op, item), containers.contents(operands.output(op)))
end

rules:op("TensorListReserve", {
  shape = function(op) return list_of({ shape = element_shape(op, 1) }, scalar(op, 2)) end,
  cost = free.control,
})

rules:op("EmptyTensorList", {
  shape = function(op) return list_of({ shape = element_shape(op, 1) }, 0) end,
  cost = free.control,
})

rules:op("TensorListFromTensor", {
  shape = function(op)
    local row = list_items.row(op, 1)
    local shape = operands.shape(op, 1)
    local rows = shape and shape[1] or -1
    return new_list(op, 2, row, values.from_dim(rows))
  end,
  cost = list_items.unstack_cost(1),
})

rules:op({ "TensorListScatter", "TensorListScatterV2" }, {
  shape = function(op)
    local length = op:input(4) and scalar(op, 4) or values.UNKNOWN
    return new_list(op, 3, list_items.row(op, 1), length)
  end,
  cost = list_items.unstack_cost(1),
})

rules:op("TensorListSplit", {
  shape = function(op)
    local length = values.from_dim(operands.length(op, 3))
    return new_list(op, 2, list_items.part(op, 1), length)
  end,
  cost = list_items.unstack_cost(1),
})

rules:op("TensorListSetItem", {
  shape = function(op)
    local length = op.attrs.resize_if_index_out_of_bounds and values.UNKNOWN or scalar(op, 1)
    return written_list(op, input(op, 3):copy(), length)
  end,
  cost = function(op) return store(op, free.control(), 3) end,
})

rules:op("TensorListPushBack", {
  shape = function(op) return written_list(op, input(op, 2):copy(), elements.add(scalar(op, 1), 1)) end,
  cost = function(op) return store(op, free.control(), 2) end,
})

rules:op("TensorListScatterIntoExistingList", {
  shape = function(op) return written_list(op, list_items.row(op, 2), values.UNKNOWN) end,
  cost = function(op) return store(op, list_items.unstacking(input(op, 2)), 2) end,
})

rules:op("TensorListResize", {
  shape = function(op) return list_of(held(input(op, 1)), scalar(op, 2)) end,
  cost = containers.update,
})

rules:op("TensorListConcatLists", {
  shape = function(op)
    local either = tensors.relax(input(op, 1), input(op, 2))
    local length = elements.add(scalar(op, 1), scalar(op, 2))
    return list_of(held(either), length)
  end,
  cost = function(op)
    local work = free.control()
    work.output_bytes = containers.contents(operands.output(op))
    return work
  end,
})

rules:op("TensorListGetItem", {
  shape = function(op) return item_of(op, element_shape(op, 3)) end,
  cost = free.control,
})

rules:op("TensorListPopBack", {
  outputs = { "output_handle", "tensor" },
  shape = function(op)
    local rest = list_of(held(input(op, 1)), elements.subtract(scalar(op, 1), 1))
    return rest, item_of(op, element_shape(op, 2))
  end,
  cost = containers.update,
})

rules:op("TensorListStack", {
  defaults = { num_elements = -1 },
  shape = function(op)
    local count = op.attrs.num_elements
    if count < 0 then count = values.to_dim(scalar(op, 1), true) end
    return list_items.stacked(item_of(op, element_shape(op, 2)), count)
  end,
  cost = list_items.stack_cost,
})

rules:op("TensorListGather", {
  shape = function(op) return list_items.stacked(item_of(op, element_shape(op, 3)), operands.length(op, 2)) end,
  cost = list_items.stack_cost,
})

rules:op({ "TensorListConcat", "TensorListConcatV2" }, {
  outputs = { "tensor", "lengths" },
  shape = function(op)
    local stated = op:input(2) and element_shape(op, 2)
    local item = item_of(op, stated or operands.shape_attr(op, "element_shape"))
    return list_items.joined(item, scalar(op, 1))
  end,
  cost = list_items.stack_cost,
})

rules:op("TensorListLength", { shape = list_items.length, cost = free.control })

rules:op("TensorListElementShape", {
  shape = function(op)
    local shape = held(input(op, 1)).shape
    return { dtype = op.attrs.shape_type, shape = shape and { #shape }, value = values.from_shape(shape) }
  end,
  cost = free.control,
})

rules:op({ "OptionalFromValue", "OptionalNone" }, {
  shape = function(op)
    local contents = {}
    for i, tensor in ipairs(op.inputs) do
      contents[i] = tensor:copy()
    end
    return { dtype = "variant", shape = {}, holds = contents[1] and contents, value = { #contents } }
  end,
  cost = containers.of_inputs,
})

rules:op("OptionalGetValue", {
  shape = function(op)
    local results = operands.declared(op.attrs.output_types, op.attrs.output_shapes)
    local contents = input(op, 1).holds or {}
    for i, result in ipairs(results) do
      result.shape = shapes.hinted(result.shape, contents[i] and contents[i].shape)
    end
    return table.unpack(results)
  end,
  cost = free.control,
})

rules:op("OptionalHasValue", { shape = operands.scalar_of("bool"), cost = free.control })

return rules
