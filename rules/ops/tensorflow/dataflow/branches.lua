-- Conditionals in the Switch and Merge form. Where the predicate is known, only its side runs.
local dataflow = require("ops.tensorflow.dataflow.graph")

local role = dataflow.role

local branches = {}

local GUESS = "the branch depends on data, so every side counts"

---What is remembered of one graph, by the names of its ops.
---@class tensorflow.BranchNotes
---@field done table<string, boolean> switches whose predicate has been dealt with
---@field within table<string, { dead: boolean }> a side that the op is known to lie in
---@field readers table<string, string[]|false> see `readers_of`

---@class tensorflow.Side
---@field switches tensorflow.OpSet
---@field port integer their output that leads to this side
---@field nodes tensorflow.OpSet
---@field inputs_within table<string, integer> of a Merge, so far; a second look goes on from there
---@field readers_within table<string, integer> of an op, likewise

---Whether a Merge gets nothing but from this side, its own loop aside.
---@param merge opcost.Op
---@param side tensorflow.Side
---@return boolean
local function depends_wholly(merge, side)
  local count = side.inputs_within[merge.name] or 0
  while merge:input(count + 1) do
    local source, port = merge:producer(count + 1)
    local from_switch = side.switches:mark(source) and port == side.port
    local within = from_switch or side.nodes:mark(source)
    if not within and role(source) ~= "next" then break end
    count = count + 1
  end
  side.inputs_within[merge.name] = count
  return not merge:input(count + 1)
end

---The names of the ops that read this one; false if it is part of the control flow, or feeds a Switch.
---@param op opcost.Op
---@return string[]|false
local function readers_of(op)
  if role(op) then return false end
  local names = {}
  for i, consumer in ipairs(op:consumers()) do
    if role(consumer) == "switch" then return false end
    names[i] = consumer.name
  end
  return names
end

---Whether an op works for this side alone. What comes from outside a branch comes through a Switch, so such an op lies
---within it, tied to the predicate by a control edge.
---@param op opcost.Op
---@param side tensorflow.Side
---@param notes tensorflow.BranchNotes
---@return boolean
local function serves_only(op, side, notes)
  local name = op.name
  if notes.readers[name] == nil then notes.readers[name] = readers_of(op) end
  local readers = notes.readers[name]
  if not readers then return false end
  local count = side.readers_within[name] or 0
  while side.nodes.marks[readers[count + 1]] do
    count = count + 1
  end
  side.readers_within[name] = count
  return count == #readers
end

---The ops that run only if the switches choose that output.
---@param switches tensorflow.OpSet
---@param port integer
---@param notes tensorflow.BranchNotes
---@return opcost.Op[]
local function side_of(switches, port, notes)
  local side = { switches = switches, port = port, nodes = dataflow.op_set(), inputs_within = {}, readers_within = {} }
  local function reach(consumers)
    for _, op in ipairs(consumers) do
      if role(op) ~= "merge" or depends_wholly(op, side) then side.nodes:add(op) end
    end
  end
  for _, switch in ipairs(switches.ops) do
    reach(switch:consumers(port))
  end
  for _, op in ipairs(side.nodes.ops) do
    reach(op:consumers())
    for _, source in ipairs(dataflow.producers(op)) do
      if not side.nodes:mark(source) and serves_only(source, side, notes) then side.nodes:add(source) end
    end
  end
  return side.nodes.ops
end

---The output that a Switch chooses, if that is known. Any index out of range picks the last.
---@param switch opcost.Op
---@return integer?
local function chosen_port(switch)
  local value = switch.inputs[2].value
  local index = value and value[1]
  if not index then return nil end
  local ports = #switch.outputs
  if index < 0 or index >= ports then return ports end
  return index + 1
end

---Whether the switches all lie in one side of another conditional, which has said all that theirs would.
---@param switches opcost.Op[]
---@param chosen integer?
---@param notes tensorflow.BranchNotes
---@return boolean
local function adds_nothing(switches, chosen, notes)
  local outer = notes.within[switches[1].name]
  for _, switch in ipairs(switches) do
    if notes.within[switch.name] ~= outer then return false end
  end
  return outer ~= nil and (outer.dead or not chosen)
end

---All the switches that have the same predicate as this one.
---@param switch opcost.Op
---@return opcost.Op[]
local function siblings_of(switch)
  local predicate, port = switch:producer(2)
  if not predicate then return { switch } end
  return dataflow.switches_of(predicate, port or 1)
end

---Says that a side never runs, if another is known to be chosen; or else that it counts as a guess.
---@param ops opcost.Op[]
---@param dead boolean
---@param notes tensorflow.BranchNotes
local function mark_side(ops, dead, notes)
  local side = { dead = dead }
  for _, op in ipairs(ops) do
    notes.within[op.name] = side
    if dead then
      op:runs(0)
    else
      op:runs(1, GUESS)
    end
  end
end

---Says how often each side runs. The first of the switches with one predicate does so for them all.
---@param switch opcost.Op
---@param notes tensorflow.BranchNotes
function branches.choose(switch, notes)
  if not notes.done then
    notes.done = {}
    notes.within = {}
    notes.readers = {}
  end
  if notes.done[switch.name] or not switch:input(2) then return end
  local belongs_to_loop = role(switch:producer(2)) == "test"
  if belongs_to_loop then return end

  local switches = dataflow.op_set()
  for _, op in ipairs(siblings_of(switch)) do
    switches:add(op)
    notes.done[op.name] = true
  end
  local chosen = chosen_port(switch)
  if adds_nothing(switches.ops, chosen, notes) then return end
  for port = 1, #switch.outputs do
    if port ~= chosen then mark_side(side_of(switches, port, notes), chosen ~= nil, notes) end
  end
end

return branches
