-- The nodes and tensors that a rewrite sees. Each stands for a number of the draft in C, and there is one object for
-- each number, so they can be compared and used as keys.
local expect = require("opcost.runtime.expect")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.ObjectKind
---@field numbers table<table, integer> by object
---@field get fun(number: integer?): table?
---@field all fun(numbers: integer[]): table[]
---@field check fun(value: any): integer

local function refuse_write() error("nodes and tensors are read-only: change them with graph:set", 2) end

---@param draft table
---@param what "node"|"tensor"
---@param getters table<string, fun(number: integer): any> may be filled in later
---@return opcost.runtime.ObjectKind
local function new_kind(draft, what, getters)
  local objects, numbers = {}, {}
  local meta = { __newindex = refuse_write, __metatable = false }

  local function refuse_key(key)
    error(("unknown %s field '%s'%s"):format(what, key, expect.nearest(key, getters)), 3)
  end

  meta.__index = draft.field_reader(getters, numbers, refuse_key)

  -- `pairs` sorts by this text, which the number keeps apart for objects of one name.
  function meta.__tostring(object) return ("%s '%s' #%d"):format(what, object.name, numbers[object]) end

  local function create(_, number)
    if number == nil then return nil end
    local object = setmetatable({}, meta)
    objects[number], numbers[object] = object, number
    return object
  end

  setmetatable(objects, { __index = create })
  local function get(number) return objects[number] end

  local function all(list)
    for i = 1, #list do
      list[i] = objects[list[i]]
    end
    return list
  end

  local function check(value)
    local number = numbers[value]
    if not number then error(("a %s of this graph expected, got %s"):format(what, tostring(value)), 0) end
    return number
  end

  return { numbers = numbers, get = get, all = all, check = check }
end

---@param list integer[]
---@return integer[]
local function distinct(list)
  if #list < 2 then return list end
  local seen, kept = {}, {}
  for _, item in ipairs(list) do
    if not seen[item] then kept[#kept + 1] = item end
    seen[item] = true
  end
  return kept
end

---@class opcost.runtime.FamilyFacts what the families say of an op, without the tensors of any one node
---@field family? string
---@field macs? number
---@field geometry? table
---@field inputs table<string|integer, integer> by role: the position of the input that has it
---@field outputs table<string|integer, integer> the same, for a role that an output has
---@field viewed? integer the position of the input that its first output is a view of
---@field overwritten? integer the position of the input that it writes its first output into

---@param value any
---@return any
local function unless_tensor(value)
  if type(value) ~= "userdata" then return value end
end

---@param op opcost.Op
---@param work opcost.Work
---@return opcost.runtime.FamilyFacts
local function read_facts(op, work)
  local facts = { family = work.family, macs = work.macs, inputs = {}, outputs = {} }
  local alias = work.alias
  if type(alias) == "table" then alias = alias[1] end
  local moves_data = work.written ~= nil and work.written ~= 0
  if moves_data then
    facts.overwritten = alias
  else
    facts.viewed = alias
  end
  if not work.geometry then return facts end
  facts.geometry = tables.copy(work.geometry, unless_tensor)
  facts.geometry.operands = nil
  for role, tensor in next, work.geometry.operands or {} do
    local position = type(tensor) == "userdata" and (tensor --[[@as opcost.Tensor]]).position
    if position then
      local side = op.inputs[position] == tensor and facts.inputs or facts.outputs
      side[role] = position
    end
  end
  return facts
end

---The fields that come from the families. A node that this rewrite added has none yet.
---@param getters table<string, function>
---@param draft table
---@param tensors opcost.runtime.ObjectKind
local function add_family_getters(getters, draft, tensors)
  local NOTHING = { inputs = {}, outputs = {} }
  local by_result = {} -- since equal ops share one

  local function find_facts(facts_of, node)
    local result = draft.node.result(node)
    if result then by_result[result] = by_result[result] or draft.with_work(node, read_facts) end
    facts_of[node] = by_result[result] or NOTHING
    return facts_of[node]
  end

  local facts_of = setmetatable({}, { __index = find_facts }) -- by node

  function getters.family(node) return facts_of[node].family end
  function getters.macs(node) return math.ceil(facts_of[node].macs or 0) end
  function getters.geometry(node) return tables.copy(facts_of[node].geometry) end

  function getters.kind(node)
    local geometry = facts_of[node].geometry
    return geometry and (geometry.kind or geometry.computes)
  end

  function getters.source(node)
    local position = facts_of[node].inputs.source
    return position and tensors.get(draft.input(node, position))
  end

  function getters.operands(node)
    local facts, operands = facts_of[node], {}
    for role, position in next, facts.inputs do
      operands[role] = tensors.get(draft.input(node, position))
    end
    for role, position in next, facts.outputs do
      operands[role] = tensors.get(draft.output(node, position))
    end
    return operands
  end

  function getters.positions(node) return tables.copy(facts_of[node].inputs) end

  for _, field in ipairs { "viewed", "overwritten" } do
    getters[field] = function(node)
      local position = facts_of[node][field]
      return position and tensors.get(draft.input(node, position))
    end
  end
end

---A node keeps its origin as a name, so that the link outlasts the rewrite that made it.
---@param draft table
---@param by_name table<string, integer> has the origins that this rewrite gives, and gets the other nodes
---@return fun(node: integer): integer?
local function origin_finder(draft, by_name)
  local listed = false
  return function(node)
    local name = draft.node.origin(node)
    if name and not listed then
      listed = true
      for _, number in ipairs(draft.nodes()) do by_name[draft.node.name(number)] = number end
    end
    return by_name[name]
  end
end

---@param draft table the native functions of one run
---@param origins table<string, integer> nodes by name
---@return opcost.runtime.ObjectKind nodes
---@return opcost.runtime.ObjectKind tensors
return function(draft, origins)
  local node_getters = tables.merge({}, draft.node)
  local tensor_getters = tables.merge({}, draft.tensor)
  local nodes, tensors = new_kind(draft, "node", node_getters), new_kind(draft, "tensor", tensor_getters)

  local function input(node, position)
    local tensor = tensors.get(draft.input(nodes.check(node), position))
    if tensor and not tensor.absent then return tensor end
  end

  local function output(node, position)
    local tensor = tensors.get(draft.output(nodes.check(node), position))
    if tensor and not tensor.absent then return tensor end
  end

  node_getters.result = nil -- it serves only the families' fields
  function node_getters.input() return input end
  function node_getters.output() return output end
  function node_getters.inputs(node) return tensors.all(draft.inputs_of(node)) end
  function node_getters.outputs(node) return tensors.all(draft.outputs_of(node)) end
  function node_getters.owner(node) return nodes.get(draft.node.owner(node)) end
  function node_getters.inner(node) return nodes.all(draft.node.inner(node)) end
  local find_origin = origin_finder(draft, origins)
  function node_getters.origin(node) return nodes.get(find_origin(node)) end
  add_family_getters(node_getters, draft, tensors)

  function tensor_getters.producer(tensor) return nodes.get(draft.tensor.producer(tensor)) end
  function tensor_getters.outer(tensor) return tensors.get(draft.tensor.outer(tensor)) end
  function tensor_getters.sole_consumer(tensor) return nodes.get(draft.tensor.sole_consumer(tensor)) end
  function tensor_getters.consumers(tensor) return nodes.all(distinct(draft.tensor.consumers(tensor))) end
  return nodes, tensors
end
