-- The stacks on which a TensorFlow 1 loop keeps tensors for its gradient. No data edge leads from a push to its pop, so
-- shapes travel through the handle. It holds two lists of unknown dims, called records: one for a shape and one for a
-- value. A push equates those dims with what it stores, and inference then gives the same numbers to the pop.
-- A record's first dim is the number of entries, which follow it.
local containers = require("families.containers")
local dims = require("shapes.dims")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local MAX_DIMS = 8 -- in a record
local SHAPE, VALUE = 1, 2 -- the records' places in the handle

---@param op opcost.Op
---@param place integer
---@return shapes.Shape
local function record_of(op, place)
  local held = input(op, 1).holds
  local record = held and held[place]
  if not record or record.rank ~= MAX_DIMS + 1 then return nil end
  return record.shape
end

---@param record shapes.Shape
---@param list shapes.Shape
---@param ctx opcost.Context
local function write(record, list, ctx)
  if not (record and list) or #list > MAX_DIMS then return end
  for i, entry in ipairs { #list, table.unpack(list) } do
    if not dims.conflict(record[i], entry) then dims.merge(record[i], entry, ctx) end
  end
end

---@param record shapes.Shape
---@return shapes.Shape
local function read(record)
  if not record or record[1] < 0 then return nil end
  local count = math.min(record[1], MAX_DIMS)
  return shapes.sub(record, 2, count + 1)
end

---Whether an element is a known size, or stands for a dim variable.
---@param element shapes.Element
---@return boolean
local function is_size(element)
  if type(element) == "table" then return element.dim < -1 end
  return math.type(element) == "integer" and element >= 0
end

---A tensor's value, if it could be a shape: gradients keep the shapes of what they broadcast.
---@param tensor opcost.Tensor
---@return shapes.Shape
local function sizes_in(tensor)
  local value = tensor.rank == 1 and values.of(tensor)
  if not value or #value > MAX_DIMS then return nil end
  for _, element in ipairs(value) do
    if not is_size(element) then return nil end
  end
  return values.to_shape(value)
end

rules:op("StackV2", {
  shape = function()
    local blank = { shape = shapes.filled(MAX_DIMS + 1) }
    return { dtype = "resource", shape = { 2 }, holds = { blank, blank } }
  end,
  cost = free.control,
})

rules:op("StackPushV2", {
  shape = function(op, ctx)
    local item = input(op, 2)
    write(record_of(op, SHAPE), item.shape, ctx)
    write(record_of(op, VALUE), sizes_in(item), ctx)
    return item
  end,
  cost = function(op) return containers.store(free.control(), 1, input(op, 2)) end,
})

rules:op("StackPopV2", {
  shape = function(op)
    local shape = read(record_of(op, SHAPE))
    local sizes = read(record_of(op, VALUE))
    return { dtype = op.attrs.elem_type, shape = shape, value = values.from_shape(sizes) }
  end,
  cost = free.control,
})

rules:op("StackCloseV2", { shape = operands.nothing, cost = free.control })

return rules
