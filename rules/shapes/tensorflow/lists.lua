-- Tensor lists and optionals, and the tensor arrays of TensorFlow 1. See handles.lua for what they hold.
local dims = require("shapes.dims")
local elements = require("shapes.elements")
local handles = require("shapes.tensorflow.handles")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local input, held, hinted = operands.input, handles.held, shapes.hinted

local rules = require("shapes.tensorflow.unmoved")()

---@param element opcost.TensorSpec
---@param length shapes.Element
---@return opcost.TensorSpec
local function list_of(element, length)
  if type(length) == "number" and length < 0 then length = values.UNKNOWN end
  return { dtype = "variant", shape = {}, holds = { element }, value = { length } }
end

---@param op opcost.Op
---@param i integer? the list; the first input by default
---@return shapes.Element
local function length_of(op, i) return operands.scalar(op, i or 1) end

---The shape in an `element_shape` input, where -1 is an unknown dim, and a scalar an unknown rank.
---@param op opcost.Op
---@param i integer
---@return shapes.Shape
local function element_shape(op, i)
  return input(op, i).rank == 1 and values.to_shape(operands.elements(op, i), true) or nil
end

---The elements of a list once an item is among them.
---@param before opcost.TensorSpec
---@param item opcost.TensorSpec
---@return opcost.TensorSpec
local function with_item(before, item)
  if not tensors.is_unwritten(before) then return tensors.relax(before, item) end
  item.shape = hinted(item.shape, before.shape)
  return item
end

---An input without its first dim, or with that dim unknown if it is `cut` into parts along it.
---@param op opcost.Op
---@param i integer
---@param cut boolean?
---@return opcost.TensorSpec
local function row_of(op, i, cut)
  local shape = operands.at_least(op, i, 1)
  return { dtype = input(op, i).dtype, shape = cut and shapes.with(shape, 1, -1) or shapes.sub(shape, 2) }
end

---An element that is read from the list in the first input.
---@param op opcost.Op
---@param hint shapes.Shape
---@return opcost.TensorSpec
local function item_of(op, hint)
  local item = held(input(op, 1))
  item.dtype, item.shape = op.attrs.element_dtype or item.dtype, hinted(item.shape, hint)
  return item
end

---@param item opcost.TensorSpec
---@param count integer
---@return opcost.TensorSpec
local function stacked(item, count) return { dtype = item.dtype, shape = shapes.join({ count }, item.shape) } end

---The elements end to end along their first dim, and the length of each.
---@param item opcost.TensorSpec
---@param length shapes.Element
---@return opcost.TensorSpec, opcost.TensorSpec
local function joined(item, length)
  local count, shape = values.to_dim(length, true), shapes.at_least(item.shape, 1, "an element")
  shape = shape and shapes.with(shape, 1, dims.multiply(shape[1], count))
  return { dtype = item.dtype, shape = shape }, { dtype = "int64", shape = { count } }
end

rules:shape("TensorListReserve", function(op) return list_of({ shape = element_shape(op, 1) }, length_of(op, 2)) end)
rules:shape("EmptyTensorList", function(op) return list_of({ shape = element_shape(op, 1) }, 0) end)

rules:shape("TensorListFromTensor", function(op)
  local row, shape = row_of(op, 1), operands.shape(op, 1)
  return list_of(with_item({ shape = element_shape(op, 2) }, row), values.from_dim(shape and shape[1] or -1))
end)

rules:shape({ "TensorListScatter", "TensorListScatterV2" }, function(op)
  local length = op:input(4) and length_of(op, 4) or values.UNKNOWN
  return list_of(with_item({ shape = element_shape(op, 3) }, row_of(op, 1)), length)
end)

rules:shape("TensorListSplit", function(op)
  local length = values.from_dim(operands.ranked(op, 3, 1)[1])
  return list_of(with_item({ shape = element_shape(op, 2) }, row_of(op, 1, true)), length)
end)

rules:shape("TensorListSetItem", function(op)
  local length = op.attrs.resize_if_index_out_of_bounds and values.UNKNOWN or length_of(op)
  return list_of(with_item(held(input(op, 1)), input(op, 3):copy()), length)
end)

rules:shape("TensorListPushBack", function(op)
  return list_of(with_item(held(input(op, 1)), input(op, 2):copy()), elements.add(length_of(op), 1))
end)

rules:shape("TensorListScatterIntoExistingList", function(op)
  return list_of(with_item(held(input(op, 1)), row_of(op, 2)), values.UNKNOWN)
end)

rules:shape("TensorListResize", function(op) return list_of(held(input(op, 1)), length_of(op, 2)) end)

rules:shape("TensorListConcatLists", function(op)
  local element = held(tensors.relax(input(op, 1), input(op, 2)))
  return list_of(element, elements.add(length_of(op, 1), length_of(op, 2)))
end)

rules:shape("TensorListGetItem", function(op) return item_of(op, element_shape(op, 3)) end)

rules:shape("TensorListPopBack", function(op)
  return list_of(held(input(op, 1)), elements.subtract(length_of(op), 1)), item_of(op, element_shape(op, 2))
end, { outputs = { "output_handle", "tensor" } })

rules:shape("TensorListStack", function(op)
  local count = op.attrs.num_elements
  return stacked(item_of(op, element_shape(op, 2)), count >= 0 and count or values.to_dim(length_of(op), true))
end, { defaults = { num_elements = -1 } })

rules:shape("TensorListGather", function(op)
  return stacked(item_of(op, element_shape(op, 3)), operands.ranked(op, 2, 1)[1])
end)

rules:shape({ "TensorListConcat", "TensorListConcatV2" }, function(op)
  local hint = op:input(2) and element_shape(op, 2) or operands.shape_attr(op, "element_shape")
  return joined(item_of(op, hint), length_of(op))
end, { outputs = { "tensor", "lengths" } })

rules:shape({ "TensorListLength", "TensorArraySizeV3" }, function(op)
  return { dtype = "int32", shape = {}, value = { length_of(op) } }
end)

rules:shape("TensorListElementShape", function(op)
  local shape = held(input(op, 1)).shape
  return { dtype = op.attrs.shape_type, shape = shape and { #shape }, value = values.from_shape(shape) }
end)

rules:shape({ "OptionalFromValue", "OptionalNone" }, function(op)
  local contents = {}
  for i, tensor in ipairs(op.inputs) do
    contents[i] = tensor:copy()
  end
  return { dtype = "variant", shape = {}, holds = contents[1] and contents, value = { #contents } }
end)

rules:shape("OptionalGetValue", function(op)
  local results, contents = operands.declared(op.attrs.output_types, op.attrs.output_shapes), input(op, 1).holds or {}
  for i, result in ipairs(results) do
    result.shape = hinted(result.shape, contents[i] and contents[i].shape)
  end
  return table.unpack(results)
end)

rules:shape("OptionalHasValue", operands.scalar_of("bool"))

-- A tensor array's handle never changes, so it holds the declared element, and what is written goes with the flow.

---@param element opcost.TensorSpec?
---@return opcost.TensorSpec
local function flow_of(element) return { dtype = "float32", shape = {}, holds = { element or {} } } end

---@param shape shapes.Shape
---@param length shapes.Element
---@return opcost.TensorSpec handle, opcost.TensorSpec flow
local function array_of(shape, length)
  return { dtype = "resource", shape = { 2 }, holds = { { shape = shape } }, value = { length } }, flow_of()
end

---An element of the array in the first input.
---@param op opcost.Op
---@param flow integer the input that is its flow
---@return opcost.TensorSpec
local function array_item(op, flow)
  local shape = hinted(held(input(op, flow)).shape, held(input(op, 1)).shape)
  return { dtype = op.attrs.dtype, shape = hinted(shape, operands.shape_attr(op, "element_shape")) }
end

rules:shape("TensorArrayV3", function(op)
  return array_of(operands.shape_attr(op, "element_shape"), op.attrs.dynamic_size and values.UNKNOWN or length_of(op))
end, { outputs = { "handle", "flow" }, defaults = { dynamic_size = false } })

rules:shape({ "TensorArrayGradV3", "TensorArrayGradWithShape" }, function(op)
  local prefix = {} ---@type shapes.Shape
  if op:input(3) then prefix = operands.stated_shape(op, 3) end
  return array_of(shapes.join(prefix, array_item(op, 2).shape), length_of(op))
end, { outputs = { "grad_handle", "flow_out" } })

rules:shape("TensorArrayWriteV3", function(op) return flow_of(with_item(held(input(op, 4)), input(op, 3):copy())) end)
rules:shape("TensorArrayScatterV3", function(op) return flow_of(with_item(held(input(op, 4)), row_of(op, 3))) end)
rules:shape("TensorArraySplitV3", function(op) return flow_of(with_item(held(input(op, 4)), row_of(op, 2, true))) end)
rules:shape("TensorArrayReadV3", function(op) return array_item(op, 3) end)
rules:shape("TensorArrayGatherV3", function(op) return stacked(array_item(op, 3), operands.ranked(op, 2, 1)[1]) end)

rules:shape("TensorArrayConcatV3", function(op)
  return joined(array_item(op, 2), length_of(op))
end, { outputs = { "value", "lengths" } })

rules:shape("TensorArrayCloseV3", operands.nothing)

return rules.set
