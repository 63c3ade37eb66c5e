-- Walking the Switch and Merge form of control flow.
local dataflow = {}

local ROLES = {
  Enter = "enter",
  RefEnter = "enter",
  Exit = "exit",
  RefExit = "exit",
  Merge = "merge",
  RefMerge = "merge",
  Switch = "switch",
  RefSwitch = "switch",
  _SwitchN = "switch",
  NextIteration = "next",
  RefNextIteration = "next",
  LoopCond = "test",
}

---The part that an op plays in control flow, if any.
---@param op opcost.Op?
---@return string?
function dataflow.role(op) return op and ROLES[op.type] end

---The ops that make an op's inputs.
---@param op opcost.Op
---@return opcost.Op[]
function dataflow.producers(op)
  local producers = {}
  for i = 1, #op.inputs do
    producers[#producers + 1] = op:producer(i)
  end
  return producers
end

---The Switch ops that an op's output steers.
---@param op opcost.Op
---@param port integer
---@return opcost.Op[]
function dataflow.switches_of(op, port)
  local switches = {}
  for _, consumer in ipairs(op:consumers(port)) do
    if dataflow.role(consumer) == "switch" and #consumer.inputs > 1 then
      local predicate = consumer:producer(2)
      if predicate and predicate.name == op.name then table.insert(switches, consumer) end
    end
  end
  return switches
end

---@class tensorflow.OpSet
---@field ops opcost.Op[] in the order in which they were added; `ipairs` also reaches those added meanwhile
---@field marks table<string, any> by name
local OpSet = {}
OpSet.__index = OpSet

---Adds an op, unless it is there already.
---@param op opcost.Op
---@param mark any? `true` by default
function OpSet:add(op, mark)
  local name = op.name
  if self.marks[name] then return end
  table.insert(self.ops, op)
  self.marks[name] = mark or true
end

---The op's mark, or nil if it is not in the set.
---@param op opcost.Op?
---@return any
function OpSet:mark(op) return op and self.marks[op.name] end

---An empty set of ops.
---@return tensorflow.OpSet
function dataflow.op_set() return setmetatable({ ops = {}, marks = {} }, OpSet) end

return dataflow
