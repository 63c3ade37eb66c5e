-- Loops in the Switch and Merge form. A loop's frame is all that lies between its Enter and Exit ops.
local dataflow = require("ops.tensorflow.dataflow.graph")
local trips = require("ops.tensorflow.dataflow.trips")

local role = dataflow.role

local frames = {}

local DEEPER = { enter = 1, exit = -1 } -- how many frames an op's outputs lie below its inputs

---The ops of a loop, each marked with how many loops within this one its outputs lie.
---@param test opcost.Op the loop's LoopCond
---@return tensorflow.OpSet
local function frame_of(test)
  local frame = dataflow.op_set()
  frame:add(test, 0)
  for _, op in ipairs(frame.ops) do
    local depth = frame:mark(op)
    for _, consumer in ipairs(op:consumers()) do
      local level = depth + (DEEPER[role(consumer)] or 0)
      if level >= 0 then frame:add(consumer, level) end
    end
    local input_depth = depth - (DEEPER[role(op)] or 0)
    if input_depth >= 0 then
      for _, producer in ipairs(dataflow.producers(op)) do
        frame:add(producer, input_depth)
      end
    end
  end
  return frame
end

---The ops that decide whether to go on. They run once more than the body.
---@param test opcost.Op
---@param frame tensorflow.OpSet
---@return tensorflow.OpSet
local function condition_of(test, frame)
  local condition = dataflow.op_set()
  for _, switch in ipairs(dataflow.switches_of(test, 1)) do
    condition:add(switch)
  end
  condition:add(test)
  for _, op in ipairs(condition.ops) do
    for _, producer in ipairs(dataflow.producers(op)) do
      local depth = frame:mark(producer)
      local ends_trip = depth == 0 and role(producer) == "next"
      if depth and not ends_trip then condition:add(producer) end
    end
  end
  return condition
end

---Says how often each op of a loop runs. The counts of nested loops multiply.
---@param test opcost.Op the loop's LoopCond
---@param solved table<string, tensorflow.Solution> the graph's loops so far
function frames.count_trips(test, solved)
  local frame = frame_of(test)
  local condition = condition_of(test, frame)
  local count, guess = trips.count(test, solved)
  for _, op in ipairs(frame.ops) do
    local enters_here = role(op) == "enter" and frame:mark(op) == 0
    local runs = condition:mark(op) and count + 1 or count
    if not enters_here then op:runs(runs, guess) end
  end
end

return frames
