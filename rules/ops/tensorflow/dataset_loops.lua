-- Loops over a dataset. AutoGraph turns `for x in dataset` into a ScanDataset that holds the body, a TakeWhileDataset
-- if the loop has a `break`, and a ReduceDataset that keeps the last state.
local calls = require("ops.tensorflow.common.calls")
local fail = require("shapes.fail")
local free = require("families.free")
local lengths = require("ops.tensorflow.common.dataset_lengths")
local loops = require("shapes.loops")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local DATASET = 1 -- its place among the inputs

---The components of an element, with that many rows where the dataset leaves their number open.
---@param declared opcost.Tensor[]
---@param rows integer?
---@param certain boolean
---@return opcost.TensorSpec[]
local function element_of(declared, rows, certain)
  local element = {}
  for i, tensor in ipairs(declared) do
    local shape = tensor.shape
    element[i] = tensor:copy()
    if rows and shape and shape[1] and shape[1] < 0 then
      local batch = { dtype = tensor.dtype, shape = shapes.with(shape, 1, rows) }
      element[i] = certain and batch or tensors.assuming(tensor, batch)
    end
  end
  return element
end

---Enters the op's function for each element, and returns the last state. The op takes the dataset, the first state and
---what the function captures. The function takes the state, an element and what it captures, and gives the state first.
---@param op opcost.Op
---@param ctx opcost.Context
---@param state_count integer
---@return shapes.State
local function iterate(op, ctx, state_count)
  local body = calls.graph_of(op, "f")
  local captured = shapes.sub(op.inputs, DATASET + state_count + 1)
  local last_component = #body.inputs - #captured
  if #op.inputs <= state_count or math.min(last_component, #body.outputs) < state_count then
    fail("the inputs do not fit the function '%s'", body.name)
  end
  local components = shapes.sub(body.inputs, state_count + 1, last_component)

  -- Enters the body that many times with one kind of element, and returns the state after them.
  local function run(initial, element, trips, guess, first_trip)
    local loop = { initial = initial, body = body, limit = DATASET, first_trip = first_trip }
    function loop.arguments(state) return shapes.join(state, element, captured) end
    function loop.step(state) return shapes.sub(ctx:infer(body, loop.arguments(state)), 1, state_count) end
    return loops.enter(ctx, loop, loops.settle(initial, loop.step), trips, guess)
  end

  local state = {}
  for i = 1, state_count do
    state[i] = op.inputs[DATASET + i]:copy()
    state[i].shape = shapes.hinted(state[i].shape, body.inputs[i].shape)
  end
  local length = lengths.of(op, DATASET)
  local rows, last_rows = lengths.batches(op, DATASET)
  local element = element_of(components, rows, last_rows ~= nil)
  if not length then return run(state, element, 1, "the length of the dataset is unknown, so one element counts") end
  local ends_short = length > 0 and last_rows and last_rows ~= rows
  if not ends_short then return run(state, element, length) end
  state = run(state, element, length - 1)
  return run(state, element_of(components, last_rows, true), 1, nil, length)
end

rules:op("ReduceDataset", {
  shape = function(op, ctx)
    local state_count = #operands.attr(op, "output_types")
    return table.unpack(calls.completed(op, iterate(op, ctx, state_count)))
  end,
  cost = calls.cost("f"),
})

rules:op("ScanDataset", {
  shape = function(op, ctx)
    iterate(op, ctx, #operands.attr(op, "Tstate"))
    -- The loop that reads it then has no unknown of its own to report.
    local length = lengths.of(op, DATASET)
    return tensors.assuming(lengths.handle(length), lengths.handle(length or 1))
  end,
  cost = calls.cost("f"),
})

-- A dataset makes only the elements that are asked for.
rules:annotate("ScanDataset", function(op)
  local readers = op:consumers()
  local is_read_once = #readers == 1 and readers[1].type == "ReduceDataset"
  if not is_read_once then op:runs(1, loops.ENDS_EARLY) end
end)

rules:op("TakeWhileDataset", {
  shape = function(op) return tensors.assuming(lengths.handle(), lengths.handle(lengths.of(op, DATASET))) end,
  cost = free.control,
})

return rules
