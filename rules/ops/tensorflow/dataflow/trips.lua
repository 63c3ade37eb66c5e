-- The trip count of a Switch and Merge loop, found by following the arithmetic on its scalars.
local dataflow = require("ops.tensorflow.dataflow.graph")
local elements = require("shapes.elements")
local loops = require("shapes.loops")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local role, UNKNOWN = dataflow.role, values.UNKNOWN

local trips = {}

local MAX_DEPTH = 64 -- ops between a counter and its test, and through the loops that it starts from

local OPERATIONS = {
  Add = elements.add,
  AddV2 = elements.add,
  Sub = elements.subtract,
  Mul = elements.multiply,
  FloorDiv = elements.floor_divide,
  FloorMod = elements.modulo,
  Minimum = elements.min,
  Maximum = elements.max,
  Less = elements.less,
  LessEqual = elements.less_equal,
  Greater = elements.greater,
  GreaterEqual = elements.greater_equal,
  Equal = elements.equal,
  NotEqual = elements.not_equal,
  LogicalAnd = elements.logical_and,
  LogicalOr = elements.logical_or,
  LogicalNot = elements.logical_not,
}

local PASSES_ON = { Identity = true, StopGradient = true, Cast = true, ToBool = true, Squeeze = true, Reshape = true }

---@class tensorflow.Trip
---@field known table<string, shapes.Element> values in this trip, by the name of their op
---@field solved table<string, tensorflow.Solution> the loops met so far, by the name of their LoopCond

---@class tensorflow.Solution
---@field trips integer
---@field guess string?
---@field final table<string, shapes.Element> what each Merge gives after the last trip

local solve ---@type fun(test: opcost.Op, solved: table, depth: integer): tensorflow.Solution
local evaluate ---@type fun(op: opcost.Op, i: integer, trip: tensorflow.Trip, depth: integer): shapes.Element

---What leaves another loop. A gradient's loop counts down from the forward one's counter.
---@param exit opcost.Op
---@param trip tensorflow.Trip
---@param depth integer
---@return shapes.Element
local function exit_value(exit, trip, depth)
  local switch = exit:producer(1)
  if not switch or role(switch) ~= "switch" then return UNKNOWN end
  local merge, test = switch:producer(1), switch:producer(2)
  if not (merge and test) or role(test) ~= "test" then return UNKNOWN end
  local solution = solve(test, trip.solved, depth)
  return solution.final[merge.name] or UNKNOWN
end

---@param op opcost.Op
---@param trip tensorflow.Trip
---@param depth integer
---@return shapes.Element
local function result_of(op, trip, depth)
  local part = role(op)
  if part == "exit" then return exit_value(op, trip, depth) end
  if part == "merge" then return UNKNOWN end
  local operation = OPERATIONS[op.type]
  if not (operation or part or PASSES_ON[op.type]) then return UNKNOWN end
  local x = evaluate(op, 1, trip, depth)
  if operation then x = operation(x, evaluate(op, 2, trip, depth)) end
  return elements.cast(x, op.outputs[1].dtype)
end

-- The value of an op's scalar input in one trip.
function evaluate(op, i, trip, depth)
  local tensor = op:input(i)
  if not tensor or values.count(tensor.shape) ~= 1 or depth > MAX_DEPTH then return UNKNOWN end
  local number = tensors.number(tensor)
  if number then return number end
  local source = op:producer(i)
  if not source then return UNKNOWN end
  trip.known[source.name] = trip.known[source.name] or result_of(source, trip, depth + 1)
  return trip.known[source.name]
end

---The Merge ops of a loop, each with its two inputs.
---@param test opcost.Op
---@return { merge: opcost.Op, first: integer, next: integer }[]
local function variables_of(test)
  local variables = {}
  for _, switch in ipairs(dataflow.switches_of(test, 1)) do
    local merge = switch:producer(1)
    if merge and role(merge) == "merge" and #merge.inputs == 2 then
      local variable = { merge = merge, first = 1, next = 2 }
      if role(merge:producer(1)) == "next" then variable.first, variable.next = 2, 1 end
      table.insert(variables, variable)
    end
  end
  return variables
end

---The loop as `shapes.loops` wants it, with a scalar for each variable, and a state that fits every trip.
---@param test opcost.Op
---@param variables table[]
---@param solved table<string, tensorflow.Solution>
---@param depth integer
---@return shapes.Loop, opcost.TensorSpec[]
local function scalar_loop(test, variables, solved, depth)
  local function trip_in(state)
    local known = {}
    for i, tensor in ipairs(state) do
      known[variables[i].merge.name] = tensors.number(tensor) or UNKNOWN
    end
    return { known = known, solved = solved }
  end
  local function state_from(which_input, trip)
    local state = {}
    for i, variable in ipairs(variables) do
      local value = evaluate(variable.merge, variable[which_input], trip, depth)
      state[i] = { shape = {}, value = { value } }
    end
    return state
  end
  local function goes_on(state)
    local value = evaluate(test, 1, trip_in(state), depth)
    return tensors.truth { value = { value } }
  end
  local loop = {
    initial = state_from("first", trip_in {}),
    step = function(state) return state_from("next", trip_in(state)) end,
    test = goes_on,
  }
  return loop, loops.settle(loop.initial, loop.step)
end

function solve(test, solved, depth)
  if solved[test.name] then return solved[test.name] end
  -- It is stored before it is complete, so that a loop whose bounds depend on itself is not followed for ever.
  local solution = { trips = 1, final = {} }
  solved[test.name] = solution
  local variables = variables_of(test)
  local loop, settled = scalar_loop(test, variables, solved, depth)
  solution.trips, solution.guess = loops.estimate(loop, settled)
  if solution.guess then return solution end
  for i, tensor in ipairs(loops.final(loop, settled, solution.trips)) do
    solution.final[variables[i].merge.name] = tensors.number(tensor)
  end
  return solution
end

---How many trips to count, and the reason if that is a guess.
---@param test opcost.Op the loop's LoopCond
---@param solved table<string, tensorflow.Solution> the graph's loops so far
---@return integer, string?
function trips.count(test, solved)
  local solution = solve(test, solved, 0)
  return solution.trips, solution.guess
end

return trips
