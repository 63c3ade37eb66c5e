-- Branches, loops and regions, whose arguments have no names and are called arg1, arg2 and so on. Their shape rules
-- enter the bodies, whose nodes carry the cost. The results are as the file records them.
local arguments = require("ops.aten.common.arguments")
local bodies = require("shapes.bodies")
local free = require("families.free")
local loops = require("shapes.loops")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local rules = require("opcost.rules").new { dialect = "aten", domain = "higher_order" }

-- Regions that run once, on all the inputs.
rules:op("wrap_with_set_grad_enabled", { shape = bodies.calling("arg2"), cost = free.control })
rules:op("wrap_with_autocast", { shape = bodies.calling("arg5"), cost = free.control })
rules:op({ "wrap", "tag_activation_checkpoint" }, { shape = bodies.calling("arg1"), cost = free.control })

rules:op("cond", {
  shape = function(op, ctx)
    local predicate, chosen = arguments.optional(op, "arg1"), op.attrs.arg1
    if predicate then chosen = tensors.truth(predicate) end
    local operands = shapes.sub(op.inputs, predicate and 2 or 1) --[[@as opcost.Tensor[] ]]
    if type(chosen) == "boolean" then
      return bodies.call(ctx, bodies.graph(op, chosen and "arg2" or "arg3"), operands)
    end
    local how = { alternative = true, guess = "the branch depends on data, so the more expensive one counts" }
    ctx:enter(bodies.graph(op, "arg2"), operands, how)
    ctx:enter(bodies.graph(op, "arg3"), operands, how)
  end,
  cost = free.control,
})

---@class aten.WhileLoop: shapes.Loop
---@field settled opcost.TensorSpec[]
---@field trips integer
---@field guess string?

---@param op opcost.Op
---@param ctx opcost.Context
---@param initial shapes.State
---@return aten.WhileLoop
local function follow(op, ctx, initial)
  local condition, body = bodies.graph(op, "arg1"), bodies.graph(op, "arg2")
  local fixed = shapes.sub(op.inputs, #initial + 1)
  local loop = bodies.while_loop(ctx, condition, body, initial, fixed) --[[@as aten.WhileLoop]]
  loop.settled = loops.settle(initial, loop.step)
  loop.trips, loop.guess = loops.estimate(loop, loop.settled)
  return loop
end

---The state, with zero for each integer scalar whose value is not known. `torch.tensor(0)` is stored with the weights.
---@param state shapes.State
---@return shapes.State
local function counting_from_zero(state)
  local assumed = {}
  for i, tensor in ipairs(state) do
    local is_counter = tensor.rank == 0 and tensor.dtype:find("^int") and not tensor.value
    assumed[i] = is_counter and { dtype = tensor.dtype, shape = {}, value = { 0 } } or tensor
  end
  return assumed
end

rules:op("while_loop", {
  shape = function(op, ctx)
    local carried = shapes.sub(op.inputs, 1, #bodies.graph(op, "arg2").outputs) --[[@as opcost.Tensor[] ]]
    local loop = follow(op, ctx, carried)
    if loop.guess and loop.trips == 1 then
      local from_zero = follow(op, ctx, counting_from_zero(carried))
      if from_zero.trips > 1 then
        loop = from_zero
        loop.guess = loop.guess or "the counter's first value is not in the graph, and counts as 0"
      end
    end
    loops.enter(ctx, loop, loop.settled, loop.trips, loop.guess)
  end,
  cost = free.control,
})

---A body that runs once for each slice of some inputs along their first dim.
---@param name string the argument that lists those inputs
---@return opcost.OpRules
local function over_slices(name)
  return {
    shape = function(op, ctx)
      local inputs, length = {}, -1
      for i, tensor in ipairs(op.inputs) do
        local is_known_scalar = tensor.rank == 0 and tensor.value -- its value holds only for the first step
        inputs[i] = is_known_scalar and { dtype = tensor.dtype, shape = {} } or tensor
      end
      for _, tensor in ipairs(arguments.tensors(op, name)) do
        local shape = shapes.at_least(tensor.shape, 1, "a scanned input") or { -1 }
        length = math.max(length, table.remove(shape, 1))
        inputs[tensor.position] = { dtype = tensor.dtype, shape = tensor.rank and shape }
      end
      local how = length >= 0 and { times = length } or { guess = "the length is unknown, so one step counts" }
      ctx:enter(bodies.graph(op, "arg1"), inputs, how)
    end,
    cost = free.control,
  }
end

rules:op("scan", over_slices("arg3"))
rules:op("map_impl", over_slices("arg2"))

return rules
