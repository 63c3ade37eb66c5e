-- The stacks on which a TensorFlow 1 loop keeps tensors for its gradient. No data edge leads from a push to its pop, so
-- the handle holds blank dim variables: a push equates them with what it stores, and the graph tells the pop.
local dims = require("shapes.dims")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

local ROOM = 8 -- dims in a note; the place before them says how many there are
local SHAPE, VALUE = 1, 2 -- the notes that a handle holds

---@param op opcost.Op
---@param which integer
---@return shapes.Shape
local function note_of(op, which)
  local notes = input(op, 1).holds
  return notes and notes[which] and notes[which].rank == ROOM + 1 and notes[which].shape or nil
end

---@param note shapes.Shape
---@param list shapes.Shape
---@param ctx opcost.Context
local function write(note, list, ctx)
  if not (note and list) or #list > ROOM then return end
  for i = 0, #list do
    local dim = list[i] or #list
    if not dims.conflict(note[i + 1], dim) then dims.merge(note[i + 1], dim, ctx) end
  end
end

---@param note shapes.Shape
---@return shapes.Shape
local function read(note) return note and note[1] >= 0 and shapes.sub(note, 2, math.min(note[1], ROOM) + 1) or nil end

---A tensor's value, if it could be a shape: gradients keep the shapes of what they broadcast.
---@param tensor opcost.Tensor
---@return shapes.Shape
local function sizes_in(tensor)
  local value = tensor.rank == 1 and values.of(tensor)
  if not value or #value > ROOM then return nil end
  for _, element in ipairs(value) do
    local is_size = type(element) == "table" and element.dim < -1 or math.type(element) == "integer" and element >= 0
    if not is_size then return nil end
  end
  return values.to_shape(value)
end

rules:shape("StackV2", function()
  local blank = { shape = shapes.filled(ROOM + 1) }
  return { dtype = "resource", shape = { 2 }, holds = { blank, blank } }
end)

rules:shape("StackPushV2", function(op, ctx)
  local item = input(op, 2)
  write(note_of(op, SHAPE), item.shape, ctx)
  write(note_of(op, VALUE), sizes_in(item), ctx)
  return item
end)

rules:shape("StackPopV2", function(op)
  local value = values.from_shape(read(note_of(op, VALUE)))
  return { dtype = op.attrs.elem_type, shape = read(note_of(op, SHAPE)), value = value }
end)

rules:shape("StackCloseV2", operands.nothing)

return rules.set
