-- Loops, branches and calls. Their shape rules enter the bodies, whose nodes carry the cost.
local bodies = require("shapes.bodies")
local fail = require("shapes.fail")
local free = require("families.free")
local layout = require("shapes.layout")
local loops = require("shapes.loops")
local operands = require("ops.stablehlo.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

local EITHER = {
  alternative = true,
  returns = true,
  guess = "the branch depends on data, so the most expensive one counts",
}

rules:op({ "return", "sdy:return" }, { shape = function() end, cost = free.control })

rules:op("composite", { shape = bodies.calling("decomposition"), cost = free.control })
rules:op("sdy:named_computation", { shape = bodies.calling("region1"), cost = free.control })

---Enters the branch that is taken, or else all of them. They take what they need from around the op.
---@param ctx opcost.Context
---@param branches opcost.Graph[]
---@param taken integer?
---@return opcost.TensorSpec ...
local function branch(ctx, branches, taken)
  if #branches == 1 then taken = 1 end
  if taken then return bodies.call(ctx, branches[taken], {}) end
  local results = { tensors.unpack(ctx:enter(branches[1], {}, EITHER)) }
  for i = 2, #branches do
    local outputs = ctx:enter(branches[i], {}, EITHER)
    if #outputs ~= #results then fail("one branch has %d results and another %d", #results, #outputs) end
    for j, output in ipairs(outputs) do results[j] = tensors.relax(results[j], output) end
  end
  return table.unpack(results)
end

---@param op opcost.Op
---@return opcost.Graph[]
local function branches_of(op)
  local branches = {}
  repeat
    branches[#branches + 1] = bodies.graph(op, "region" .. #branches + 1)
  until not op.attrs["region" .. #branches + 1]
  return branches
end

rules:op("if", {
  shape = function(op, ctx)
    local branches = { bodies.graph(op, "region1"), bodies.graph(op, "region2") }
    local holds = tensors.truth(input(op, 1))
    if holds == nil then return branch(ctx, branches, nil) end
    return branch(ctx, branches, holds and 1 or 2)
  end,
  cost = free.control,
})

-- An index that is out of range picks the last branch.
rules:op("case", {
  shape = function(op, ctx)
    local branches, index = branches_of(op), tensors.number(input(op, 1))
    if not index then return branch(ctx, branches, nil) end
    return branch(ctx, branches, branches[index + 1] and index + 1 or #branches)
  end,
  cost = free.control,
})

-- XLA keeps what a loop carries in one place, so its results take no memory of their own. JAX carries the weights too.
rules:op("while", {
  shape = function(op, ctx)
    local condition, body = bodies.graph(op, "region1"), bodies.graph(op, "region2")
    if #body.outputs ~= #op.inputs then fail("the body has %d results for %d inputs", #body.outputs, #op.inputs) end
    local loop = bodies.while_loop(ctx, condition, body, { tensors.unpack(op.inputs) }, {})
    local settled = loops.settle(loop.initial, loop.step)
    local trips, guess = loops.estimate(loop, settled)
    if guess then loop.limit = loops.unknown_limit(loop) end
    return tensors.unpack(loops.enter(ctx, loop, settled, trips, guess))
  end,
  cost = function(op)
    local work = free.views(op)
    work.family = "control"
    return work
  end,
})

-- The body takes a slice of each input and then the carried tensors, and returns slices and carried tensors likewise.
rules:op("chlo:scan", {
  shape = function(op, ctx)
    local body, axis = bodies.graph(op, "region1"), operands.attr(op, "dimension")
    local arguments, length, carried = {}, op.attrs.scan_dim_size or -1, 0
    for i, tensor in ipairs(op.inputs) do
      local shape = operands.shape(op, i)
      if body.inputs[i] and body.inputs[i].rank == #shape then
        carried = carried + 1
      else
        length = operands.at(shape, { axis })[1]
        shape = operands.without(shape, { axis })
      end
      arguments[i] = { dtype = tensor.dtype, shape = shape }
    end
    local how = length >= 0 and { times = length } or { times = 1, guess = loops.UNKNOWN_TRIPS }
    local results = {}
    for i, result in ipairs(ctx:enter(body, arguments, how)) do
      local is_stacked = i <= #body.outputs - carried
      local shape = is_stacked and layout.unsqueeze(result.shape, { axis }, length) or shapes.sub(result.shape)
      results[i] = { dtype = result.dtype, shape = shape }
    end
    return table.unpack(results)
  end,
  cost = free.control,
})

-- A future is a handle that holds the results of the region.
rules:op("async_start", {
  shape = function(op, ctx)
    local region = bodies.graph(op, "region1")
    local results = ctx:enter(region, shapes.sub(op.inputs, 1, #region.inputs))
    return { dtype = "sequence", shape = {}, holds = { tensors.unpack(results) } }
  end,
  cost = free.control,
})

rules:op("async_done", {
  shape = function(op) return tensors.unpack(input(op, 1).holds or {}) end,
  cost = free.control,
})

return rules
