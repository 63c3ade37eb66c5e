-- Branches and loops whose bodies are functions or regions.
local calls = require("ops.tensorflow.common.calls")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local free = require("families.free")
local loops = require("shapes.loops")
local operands = require("ops.tensorflow.common.operands")
local tensors = require("shapes.tensors")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local EITHER = {
  alternative = true,
  returns = true,
  guess = "the branch depends on data, so the most expensive one counts",
}

---Enters the branch that is taken, or else all of them. The inputs after the first are their arguments.
---@param op opcost.Op
---@param ctx opcost.Context
---@param branches opcost.Graph[]
---@param taken integer?
---@return opcost.TensorSpec ...
local function branch(op, ctx, branches, taken)
  local arguments = table.move(op.inputs, 2, #op.inputs, 1, {})
  if #branches == 1 then taken = 1 end
  if taken then return calls.call(op, ctx, branches[taken], arguments) end
  local results = ctx:enter(branches[1], arguments, EITHER) ---@type shapes.Tensor[]
  for i = 2, #branches do
    local outputs = ctx:enter(branches[i], arguments, EITHER)
    if #outputs ~= #results then fail("one branch has %d outputs and another %d", #results, #outputs) end
    for j, output in ipairs(outputs) do
      results[j] = tensors.relax(results[j], output)
    end
  end
  return table.unpack(calls.completed(op, results))
end

---A condition that is not a scalar is true unless it is empty.
---@param condition shapes.Tensor?
---@return boolean?
local function truth(condition)
  local shape = condition and condition.shape
  if not shape then return nil end
  if #shape == 0 then return tensors.truth(condition) end
  local size = dims.product(shape)
  if size < 0 then return nil end
  return size > 0
end

rules:op("ToBool", {
  shape = function(op)
    local result = { dtype = "bool", shape = {} }
    local holds = truth(input(op, 1))
    if holds ~= nil then result.value = { holds and 1 or 0 } end
    return result
  end,
  cost = free.control,
})

---@param then_name string the attribute with that branch
---@param else_name string
---@return opcost.OpRules
local function conditional(then_name, else_name)
  local function shape(op, ctx)
    local holds = truth(input(op, 1))
    local branches = { calls.graph_of(op, then_name), calls.graph_of(op, else_name) }
    if holds == nil then return branch(op, ctx, branches, nil) end
    return branch(op, ctx, branches, holds and 1 or 2)
  end
  return { shape = shape, cost = calls.cost(then_name) }
end

rules:op({ "If", "StatelessIf", "_If", "XlaIf" }, conditional("then_branch", "else_branch"))
rules:op("IfRegion", conditional("region1", "region2"))

---One branch of a Case, from its list of functions or its regions.
---@param op opcost.Op
---@param place integer
---@return any
local function case_at(op, place)
  local listed = op.attrs.branches or {}
  return listed[place] or op.attrs["region" .. place]
end

rules:op({ "Case", "StatelessCase", "CaseRegion" }, {
  shape = function(op, ctx)
    local index = operands.integer(op, 1)
    local branches = {}
    repeat
      local place = #branches + 1
      branches[place] = calls.as_graph(case_at(op, place), "branches")
    until not case_at(op, place + 1)
    if not index then return branch(op, ctx, branches, nil) end
    -- An index that is out of range picks the last branch.
    local in_range = index >= 0 and index < #branches
    return branch(op, ctx, branches, in_range and index + 1 or #branches)
  end,
  cost = function(op) return calls.work(case_at(op, 1)) end,
})

---@param op opcost.Op
---@param ctx opcost.Context
---@param test opcost.Graph
---@param body opcost.Graph
---@return shapes.Tensor ...
local function loop_results(op, ctx, test, body)
  local initial = calls.completed(op, op.inputs)
  if #body.outputs < #initial then fail("the body has %d outputs for %d inputs", #body.outputs, #initial) end
  local loop = {
    initial = initial,
    body = body,
    condition = test,
    step = function(state) return calls.completed(op, ctx:infer(body, state)) end,
    test = function(state) return truth(ctx:infer(test, state)[1]) end,
  }
  local settled = loops.settle(initial, loop.step)
  local count, guess = loops.estimate(loop, settled)
  if guess then loop.limit = loops.unknown_limit(loop) end
  return table.unpack(loops.enter(ctx, loop, settled, count, guess), 1, #initial)
end

---@param test_name string the attribute with the condition
---@param body_name string
---@return opcost.OpRules
local function looping(test_name, body_name)
  local function shape(op, ctx)
    local test = calls.graph_of(op, test_name)
    local body = calls.graph_of(op, body_name)
    return loop_results(op, ctx, test, body)
  end
  return { shape = shape, cost = calls.cost(body_name) }
end

rules:op({ "While", "StatelessWhile", "_While", "XlaWhile" }, looping("cond", "body"))
rules:op("WhileRegion", looping("region1", "region2"))

return rules
