-- Einstein summation. A label is a letter, or a number for a dim under "...", counted from the right.
local dims = require("shapes.dims")
local fail = require("shapes.fail")

local einsum = {}

---@alias shapes.Label string|integer

---@class shapes.Einsum
---@field inputs shapes.Label[][] a label for each dim of each operand
---@field output shapes.Label[]
---@field labels shapes.Label[] each label once, in order of appearance
---@field sizes table<shapes.Label, integer> the dim of each label

---@param term string
---@return string before, boolean ellipsis, string after
local function split(term)
  local before, dots, after = term:match("^(%a*)(%.*)(%a*)$")
  if not before or (dots ~= "" and dots ~= "...") then fail("'%s' is not an einsum term", term) end
  return before, dots ~= "", after
end

---@param term string
---@param hidden integer how many dims "..." stands for
---@return shapes.Label[]
local function labels_of(term, hidden)
  local before, has_ellipsis, after = split(term)
  local labels = {}
  for letter in before:gmatch(".") do
    labels[#labels + 1] = letter
  end
  if has_ellipsis then
    for from_the_right = hidden, 1, -1 do
      labels[#labels + 1] = from_the_right
    end
  end
  for letter in after:gmatch(".") do
    labels[#labels + 1] = letter
  end
  return labels
end

---With no arrow, the output is "..." and then the letters that appear once, in order.
---@param left string
---@return string
local function implicit_output(left)
  local once = {}
  for letter in ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"):gmatch(".") do
    local first = left:find(letter, 1, true)
    if first and not left:find(letter, first + 1, true) then once[#once + 1] = letter end
  end
  return "..." .. table.concat(once)
end

---Sizes broadcast: a dim of 1 gives way to any other.
---@param plan shapes.Einsum
---@param label shapes.Label
---@param dim integer
local function note_size(plan, label, dim)
  local size = plan.sizes[label]
  if not size then plan.labels[#plan.labels + 1] = label end
  if not size or size == 1 then
    plan.sizes[label] = dim
    return
  end
  if dim == 1 or dim == size then return end
  if dims.conflict(size, dim) then
    local name = type(label) == "string" and label or "..."
    fail("einsum label '%s' is both %d and %d", name, size, dim)
  end
  plan.sizes[label] = math.max(size, dim, -1)
end

---Adds an operand to the plan, and returns how many dims its "..." stands for: nil if that is unknown.
---@param plan shapes.Einsum
---@param term string
---@param shape integer[]|false
---@return integer?
local function add_operand(plan, term, shape)
  local before, ellipsis, after = split(term)
  if ellipsis and not shape then return nil end
  local hidden = shape and #shape - #before - #after or 0
  if hidden < 0 or (hidden > 0 and not ellipsis) then fail("the einsum term '%s' does not fit %s", term, shape) end
  local labels = labels_of(term, hidden)
  for i, label in ipairs(labels) do
    note_size(plan, label, shape and shape[i] or -1)
  end
  plan.inputs[#plan.inputs + 1] = labels
  return hidden
end

---Returns nil if an operand with "..." has an unknown rank.
---@param equation string
---@param operands (integer[]|false)[] their shapes; false for an unknown rank
---@return shapes.Einsum?
function einsum.parse(equation, operands)
  local text = equation:gsub("%s", "")
  local left, right = text:match("^(.-)%->(.*)$")
  left = left or text
  local terms = {}
  for term in (left .. ","):gmatch("([^,]*),") do
    terms[#terms + 1] = term
  end
  if #terms ~= #operands then fail("the equation '%s' does not have %d operands", equation, #operands) end

  local plan = { inputs = {}, labels = {}, sizes = {} }
  local most_hidden = 0
  for i, term in ipairs(terms) do
    local hidden = add_operand(plan, term, operands[i])
    if not hidden then return nil end
    most_hidden = math.max(most_hidden, hidden)
  end
  plan.output = labels_of(right or implicit_output(left), most_hidden)
  for _, label in ipairs(plan.output) do
    if not plan.sizes[label] then fail("the output of '%s' has a label that no operand has", equation) end
  end
  return plan
end

---The size of each letter, where its dims are equal and do not broadcast. The graph learns that they are.
---@param plan shapes.Einsum
---@param operands (integer[]|false)[]
---@param ctx opcost.Context
---@return table<shapes.Label, integer>
local function equate_letters(plan, operands, ctx)
  local sizes = {}
  local function equate(letter, dim)
    local size = sizes[letter] or -1
    if dims.conflict(size, dim) then
      sizes[letter] = plan.sizes[letter]
    else
      sizes[letter] = dims.merge(size, dim, ctx)
    end
  end
  for i, labels in ipairs(plan.inputs) do
    for position, dim in ipairs(operands[i] or {}) do
      if type(labels[position]) == "string" then equate(labels[position], dim) end
    end
  end
  return sizes
end

---@param equation string
---@param tensors opcost.Tensor[]
---@param ctx opcost.Context? with it, only the dims under "..." broadcast
---@return shapes.Shape
function einsum.shape(equation, tensors, ctx)
  local operands = {}
  for i, tensor in ipairs(tensors) do
    operands[i] = tensor.shape or false
  end
  local plan = einsum.parse(equation, operands)
  if not plan then return nil end
  local equated = ctx and equate_letters(plan, operands, ctx) or {}
  local shape = {}
  for i, label in ipairs(plan.output) do
    shape[i] = equated[label] or plan.sizes[label]
  end
  return shape
end

return einsum
