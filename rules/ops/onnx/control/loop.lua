-- Loop. Its state is the trip's number, the condition, the carried tensors, and what the last trip gave to stack.
local bodies = require("ops.onnx.common.bodies")
local loops = require("shapes.loops")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

local TRIP, CONDITION, FIRST_CARRIED = 1, 2, 3 -- places in the state, and among the op's inputs
local NO_LIMIT = 0x7fffffff -- exporters write this many trips, or more, for a loop that only its condition ends

---@param dtype string
---@param number number?
---@return opcost.TensorSpec
local function scalar(dtype, number) return { dtype = dtype, shape = {}, value = number and { number } } end

---@param op opcost.Op
---@return shapes.State
local function initial_state(op)
  local condition = 1 ---@type number?
  if op:input(CONDITION) then condition = tensors.number(op:input(CONDITION)) end
  local state = { scalar("int64", 0), scalar("bool", condition) }
  for i = FIRST_CARRIED, #op.inputs do
    state[i] = input(op, i):copy()
  end
  return state
end

---@param state shapes.State
---@param outputs opcost.Tensor[] of the body, whose first is the condition
---@return shapes.State
local function next_state(state, outputs)
  local trip = tensors.number(state[TRIP])
  local control = { scalar("int64", trip and trip + 1), scalar("bool", tensors.number(outputs[1])) }
  return shapes.join(control, shapes.sub(outputs, 2))
end

---@param ctx opcost.Context
---@param body opcost.Graph
---@param initial shapes.State
---@return shapes.Loop # whose test says whether a trip follows the one that starts in that state
local function loop_of(ctx, body, initial)
  local function arguments(state) return shapes.sub(state, 1, #initial) end
  return {
    initial = initial,
    body = body,
    arguments = arguments,
    first_carried = FIRST_CARRIED,
    step = function(state) return next_state(state, ctx:infer(body, arguments(state))) end,
    fits = function(state) return ctx:try(body, arguments(state)) ~= nil end,
    test = function(state)
      -- A search may try a trip beyond the last, whose shapes need not fit.
      local outputs = ctx:try(body, arguments(state))
      if not outputs then return false end
      return tensors.truth(outputs[1])
    end,
  }
end

---How many trips the loop makes, as a dim.
---@param op opcost.Op
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@return integer
local function count_trips(op, loop, settled)
  local limit = op:input(TRIP) and operands.scalar(op, TRIP)
  local known_limit = values.known(limit)
  local starts = tensors.truth(loop.initial[CONDITION])
  if starts == false then return 0 end
  if known_limit and known_limit <= 0 then return 0 end

  local condition_always_holds = not op:input(CONDITION) or tensors.truth(settled[CONDITION])
  if limit and condition_always_holds then return values.to_dim(limit) end
  if starts == nil or (limit and not known_limit) then return -1 end

  local further_limit = known_limit and values.to_dim(known_limit) - 1
  local further_trips = loops.count(loop, settled, further_limit)
  if not further_trips then return -1 end
  return further_trips + 1
end

---The trips that count for a loop that data may end, and why.
---@param op opcost.Op
---@param ctx opcost.Context
---@param loop shapes.Loop
---@param settled opcost.TensorSpec[]
---@return integer, string
local function assume_trips(op, ctx, loop, settled)
  local function condition(state)
    local outputs = ctx:try(loop.body, loop.arguments(state))
    return outputs and tensors.truth(outputs[1])
  end
  local limit = math.min(values.to_dim(tensors.number(op:input(TRIP)) or NO_LIMIT), NO_LIMIT)
  local further_trips = loops.bound({ initial = loop.initial, step = loop.step, test = condition }, settled, limit - 1)
  if not further_trips or further_trips + 1 >= NO_LIMIT then return 1, loops.UNKNOWN_TRIPS end
  return further_trips + 1, loops.ENDS_EARLY
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec ...
local function loop_shape(op, ctx)
  local initial = initial_state(op)
  local loop = loop_of(ctx, bodies.of(op, #initial, #initial - 1), initial)
  if op:input(TRIP) then loop.limit = TRIP end
  local settled = loops.settle(initial, loop.step)
  local length = count_trips(op, loop, settled)
  local trips, guess = length, nil
  if length < 0 then trips, guess = assume_trips(op, ctx, loop, settled) end
  local final = loops.enter(ctx, loop, settled, trips, guess)

  local results = {}
  for i = FIRST_CARRIED, #initial do
    results[#results + 1] = tensors.plain(final[i])
  end
  local last_trip = trips > 0 and final or loop.step(settled)
  for i = #initial + 1, #last_trip do
    local likely = bodies.stacked(tensors.assumed(last_trip[i]), 0, trips)
    results[#results + 1] = tensors.assuming(bodies.stacked(last_trip[i], 0, length), likely)
  end
  return table.unpack(results)
end

rules:op("Loop", { shape = loop_shape, cost = bodies.cost })

return rules
