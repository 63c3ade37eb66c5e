-- Calls, branches and loops. Functions and regions are entered, so that their nodes count as often as they run.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local loops = require("shapes.loops")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---@param graph any an attribute
---@param name string
---@return opcost.Graph
local function as_graph(graph, name)
  if type(graph) == "string" then fail("the function '%s' is not in the model", graph) end
  if not (graph and graph.outputs) then fail("the attribute '%s' must be a function", name) end
  return graph
end

---@param op opcost.Op
---@param name string
---@return opcost.Graph
local function graph_of(op, name) return as_graph(op.attrs[name], name) end

---Tensors with their values, completed from the op's `output_shapes`.
---@param op opcost.Op
---@param list shapes.Tensor[]
---@return opcost.TensorSpec[]
local function completed(op, list)
  local results, declared = {}, op.attrs.output_shapes or {}
  for i, tensor in ipairs(list) do
    local known = tensors.plain(tensor)
    local shape = shapes.hinted(known.shape, declared[i] and declared[i].shape)
    results[i] = { dtype = known.dtype, shape = shape, value = known.value, holds = known.holds }
  end
  return results
end

---@param op opcost.Op
---@param ctx opcost.Context
---@param graph opcost.Graph
---@param arguments opcost.Tensor[]
---@return opcost.TensorSpec ...
local function call(op, ctx, graph, arguments)
  return table.unpack(completed(op, ctx:enter(graph, arguments, { returns = true })))
end

rules:shape({
  "PartitionedCall", "StatefulPartitionedCall", "LegacyCall", "BatchFunction",
}, function(op, ctx) return call(op, ctx, graph_of(op, "f"), op.inputs) end)

rules:shape("XlaLaunch", function(op, ctx) return call(op, ctx, graph_of(op, "function"), op.inputs) end)

rules:shape({ "tf_executor:graph", "tf_executor:island", "tf_device:cluster", "tf_device:launch" }, function(op, ctx)
  return call(op, ctx, graph_of(op, "region1"), {})
end)

-- The branch that ends a function's first block owns all the others.
rules:shape({ "cf:br", "cf:cond_br", "cf:switch" }, function(op, ctx)
  local blocks = op.attrs.blocks
  if not blocks then return end
  return table.unpack(ctx:enter(blocks, blocks.inputs, { returns = true, guess = "each block counts once" }))
end)

rules:shape({
  "func:return", "Yield", "tf_executor:yield", "tf_executor:fetch", "tf_device:return",
}, operands.nothing)

local EITHER = { alternative = true, returns = true, guess = "the branch depends on data, so the dearest one counts" }

---Enters the branch that is taken, or else all of them. The inputs after the first are their arguments.
---@param op opcost.Op
---@param ctx opcost.Context
---@param branches opcost.Graph[]
---@param taken integer?
---@return opcost.TensorSpec ...
local function branch(op, ctx, branches, taken)
  local arguments = table.move(op.inputs, 2, #op.inputs, 1, {})
  if taken or #branches == 1 then return call(op, ctx, branches[taken or 1], arguments) end
  local results = ctx:enter(branches[1], arguments, EITHER) ---@type shapes.Tensor[]
  for i = 2, #branches do
    local outputs = ctx:enter(branches[i], arguments, EITHER)
    if #outputs ~= #results then fail("one branch has %d outputs and another %d", #results, #outputs) end
    for j, output in ipairs(outputs) do
      results[j] = tensors.relax(results[j], output)
    end
  end
  return table.unpack(completed(op, results))
end

---A condition that is not a scalar is true unless it is empty.
---@param condition shapes.Tensor?
---@return boolean?
local function truth(condition)
  local shape = condition and condition.shape
  if not shape or #shape == 0 then return shape and tensors.truth(condition) end
  if dims.product(shape) >= 0 then return dims.product(shape) > 0 end
end

rules:shape("ToBool", function(op)
  local holds = truth(input(op, 1))
  return { dtype = "bool", shape = {}, value = holds ~= nil and { holds and 1 or 0 } or nil }
end)

---@param yes string the attribute with that branch
---@param no string
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function conditional(yes, no)
  return function(op, ctx)
    local holds = truth(input(op, 1))
    return branch(op, ctx, { graph_of(op, yes), graph_of(op, no) }, holds ~= nil and (holds and 1 or 2) or nil)
  end
end

rules:shape({ "If", "StatelessIf", "_If", "XlaIf" }, conditional("then_branch", "else_branch"))
rules:shape("IfRegion", conditional("region1", "region2"))

-- An index that is out of range picks the last branch.
rules:shape({ "Case", "StatelessCase", "CaseRegion" }, function(op, ctx)
  local branches, listed, index = {}, op.attrs.branches or {}, operands.integer(op, 1)
  repeat
    local place = #branches + 1
    branches[place] = as_graph(listed[place] or op.attrs["region" .. place], "branches")
  until not (listed[place + 1] or op.attrs["region" .. place + 1])
  return branch(op, ctx, branches, index and (index >= 0 and index < #branches and index + 1 or #branches))
end)

---Whether a carried tensor changes in shape from one trip to another.
---@param initial shapes.State
---@param settled shapes.State
---@return boolean
local function changes_shape(initial, settled)
  for i, tensor in ipairs(initial) do
    if dims.product(tensor.shape) >= 0 and dims.product(settled[i].shape) < 0 then return true end
  end
  return false
end

---@param test_name string the attribute with the condition
---@param body_name string
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function looping(test_name, body_name)
  return function(op, ctx)
    local test, body, initial = graph_of(op, test_name), graph_of(op, body_name), completed(op, op.inputs)
    if #body.outputs < #initial then fail("the body has %d outputs for %d inputs", #body.outputs, #initial) end
    local loop = {
      initial = initial,
      step = function(state) return completed(op, ctx:infer(body, state)) end,
      test = function(state) return truth(ctx:infer(test, state)[1]) end,
    }
    local settled = loops.settle(initial, loop.step)
    local trips, guess = loops.estimate(loop, settled)
    ctx:enter(test, settled, { times = trips + 1, guess = guess })
    ctx:enter(body, settled, { times = trips, guess = guess })
    if guess then return table.unpack(settled) end
    local final = loops.final(loop, settled, trips)
    if changes_shape(initial, settled) then final = loops.refine(final, initial, loop.step, trips) end
    return table.unpack(final, 1, #initial)
  end
end

rules:shape({ "While", "StatelessWhile", "_While", "XlaWhile" }, looping("cond", "body"))
rules:shape("WhileRegion", looping("region1", "region2"))

-- The function takes the state, an element of the dataset, and what it captures.
rules:shape("ReduceDataset", function(op, ctx)
  local f, results = graph_of(op, "f"), operands.declared(op.attrs.output_types, op.attrs.output_shapes)
  local arguments, captured = f.inputs, #op.inputs - 1 - #results
  if captured < 0 or #arguments < #results + captured then fail("the inputs do not fit the function '%s'", f.name) end
  table.move(op.inputs, #op.inputs - captured + 1, #op.inputs, #arguments - captured + 1, arguments)
  for i = 1, #results do
    arguments[i] = results[i] --[[@as opcost.Tensor]]
  end
  ctx:enter(f, arguments, { guess = "the length of the dataset is unknown, so one element counts" })
  return table.unpack(results)
end)

-- In the dataflow form, both sides of a Switch get the tensor. Cost rules decide how often each side runs.

rules:shape({ "Enter", "RefEnter", "Exit", "RefExit", "NextIteration", "RefNextIteration", "LoopCond" }, function(op)
  return operands.passed_on(input(op, 1))
end)

rules:shape({ "Switch", "RefSwitch" }, function(op)
  local data = operands.passed_on(input(op, 1))
  return data, data
end, { outputs = { "output_false", "output_true" } })

rules:shape("_SwitchN", function(op)
  return table.unpack(operands.repeated({}, input(op, 1):copy(), operands.output_count(op, "num_outs")))
end)

rules:shape({ "Merge", "RefMerge" }, function(op)
  local present = {}
  for _, tensor in ipairs(op.inputs) do
    if not tensor.absent then present[#present + 1] = tensor end
  end
  return tensors.relax_all(present), { dtype = "int32", shape = {} }
end, { outputs = { "output", "value_index" } })

rules:shape("RefSelect", function(op) return tensors.relax_all(operands.inputs(op, 2)) end)

return rules.set
