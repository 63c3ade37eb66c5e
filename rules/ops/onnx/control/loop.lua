-- Loop. Its state is the trip's number, the condition, the carried tensors, and what the last trip gave to stack.
local loops = require("shapes.loops")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")
local bodies = require("ops.onnx.common.bodies")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

local TRIP, CONDITION, FIRST_CARRIED = 1, 2, 3 -- places in the state, and among the op's inputs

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
    step = function(state) return next_state(state, ctx:infer(body, arguments(state))) end,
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

---Whether a carried tensor starts as one known number that then changes, as a counter or a sequence's length does.
---@param initial shapes.State
---@param settled opcost.TensorSpec[]
---@return boolean
local function carries_a_count(initial, settled)
  for i = FIRST_CARRIED, #initial do
    if tensors.number(initial[i]) and not tensors.number(settled[i]) then return true end
  end
  return false
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return opcost.TensorSpec ...
local function loop_shape(op, ctx)
  local initial = initial_state(op)
  local body = bodies.of(op, #initial, #initial - 1)
  local loop = loop_of(ctx, body, initial)
  local settled = loops.settle(initial, loop.step)
  local trips = count_trips(op, loop, settled)

  local how = bodies.repeated(trips, "the trip count is unknown, so one trip counts")
  local last = next_state(settled, ctx:enter(body, settled, how))
  if trips > 0 and carries_a_count(initial, settled) then last = loops.final(loop, settled, trips) end
  last = loops.refine(last, initial, loop.step, trips)

  local carried = last
  if trips == 0 then carried = initial end
  if trips < 0 then carried = settled end
  local results = {}
  for i = FIRST_CARRIED, #initial do
    results[#results + 1] = tensors.plain(carried[i])
  end
  for i = #initial + 1, #last do
    results[#results + 1] = bodies.stacked(last[i], 0, trips)
  end
  return table.unpack(results)
end

rules:op("Loop", { shape = loop_shape, cost = bodies.cost })

return rules
