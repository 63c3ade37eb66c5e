-- The three forms of an op: `add` makes a new tensor, `add_` overwrites its first input, and `add.out` writes into
-- tensors that follow its inputs. One cost rule serves all three.
local arguments = require("ops.aten.common.arguments")
local autocast = require("ops.aten.common.autocast")
local shapes = require("shapes.shapes")

local forms = {}

-- The overloads that take their results' tensors, other than those whose names begin or end with "out".
local OUT_OVERLOADS = {
  dim_max = true, dim_min = true, dim_values = true, grad_input = true, values = true, values_stable = true,
}

---@param op opcost.Op
---@return boolean
function forms.in_place(op)
  return op.type:find("[^_]_$") ~= nil or op.type:find("^__i") ~= nil
end

---@param op opcost.Op
---@return boolean
local function takes_results(op)
  local overload = op.attrs._overload
  if not overload or #op.inputs < #op.outputs then return false end
  return OUT_OVERLOADS[overload] or overload:find("^out") ~= nil or overload:find("_out$") ~= nil
end

---The traffic of each tensor, spelt out: the core takes results that have an `alias` to be views, which move nothing.
---@param given number|table<integer, number>|nil
---@param tensors opcost.Tensor[]
---@return number|table<integer, number>
local function traffic(given, tensors)
  if type(given) == "number" then return given end
  local bytes = given or {}
  for i, tensor in ipairs(tensors) do bytes[i] = bytes[i] or tensor.bytes end
  return bytes
end

---@param work opcost.Work
---@param op opcost.Op
---@param targets table<integer, integer> by output, the input that it is written into
---@return opcost.Work
function forms.overwriting(work, op, targets)
  work.read = traffic(work.read, op.inputs)
  work.written = traffic(work.written, op.outputs)
  work.alias = targets
  return work
end

---@param op opcost.Op
---@param cost fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
---@param ctx opcost.Context
---@return opcost.Work
local function into_given_results(op, cost, ctx)
  local count = #op.inputs - #op.outputs
  local functional = arguments.only(op, shapes.sub(op.inputs, 1, count) --[[@as opcost.Tensor[] ]])
  local targets = {}
  for i = 1, #op.outputs do targets[i] = count + i end
  local work = forms.overwriting(cost(functional, ctx), functional, targets)
  if type(work.read) == "table" then
    for _, position in ipairs(targets) do work.read[position] = 0 end
  end
  return work
end

---The ops in a text, in which "add(_)" stands for `add` and `add_`.
---@param text string
---@return string[]
function forms.names(text)
  local names = {}
  for name, twin in text:gmatch("([%w_:.]+)(%S*)") do
    names[#names + 1] = name
    if twin == "(_)" then names[#names + 1] = name .. "_" end
  end
  return names
end

---The arguments of `rules:cost` for all the forms of some ops.
---@param text string as for `forms.names`
---@param cost fun(op: opcost.Op, ctx: opcost.Context): opcost.Work the work of the form that makes new tensors
---@return string[] names, fun(op: opcost.Op, ctx: opcost.Context): opcost.Work rule
function forms.define(text, cost)
  return forms.names(text), function(op, ctx)
    if takes_results(op) then return into_given_results(op, cost, ctx) end
    local work = cost(op, ctx)
    if work.alias then return work end
    if forms.in_place(op) then return forms.overwriting(work, op, { 1 }) end
    return autocast(op, work)
  end
end

return forms
