-- The graph that a rewrite gets. lua/opcost/types/rewrites.lua describes its methods. They check what they are given,
-- and the draft in C makes the change.
local dialects = require("opcost.runtime.dialects")
local expect = require("opcost.runtime.expect")
local new_objects = require("opcost.runtime.rewrite.objects")
local tables = require("opcost.runtime.tables")

local ABSENT = 0 -- the draft's number for an operand that is left out

local LABELS = {
  scope = "a string or false",
  device = "a string or false",
  phase = "a string or false",
  origin = "a table",
  inaccurate = "a string or false",
  stream = "a string or false",
}
local NODE_CHANGES = tables.merge({ attrs = "a table" }, LABELS)
local COPIED_NODE = tables.merge({
  name = "a string",
  inputs = "a table",
  after = "a table",
  before = "a table",
}, LABELS)
local NEW_NODE = tables.merge({
  op = "a string",
  domain = "a string",
  dialect = dialects.CHOICES,
  opset = "a whole number, 0 or more",
  outputs = "a count or a table",
  attrs = "a table",
}, COPIED_NODE)
local TENSOR_CHANGES = { dtype = "a string", shape = "a table", value = "a table", holds = "a table" }
local NEW_TENSOR = tables.merge({ name = "a string" }, TENSOR_CHANGES)

---@class opcost.runtime.Editor what is behind one graph
---@field draft table
---@field nodes opcost.runtime.ObjectKind
---@field tensors opcost.runtime.ObjectKind
---@field origins table<string, integer> by name: the nodes that others were derived from
---@field notes string[]
---@field noted table<string, boolean>

local methods = {}

---@param editor opcost.runtime.Editor
function methods.nodes(editor) return editor.nodes.all(editor.draft.nodes()) end

---@param editor opcost.runtime.Editor
function methods.inputs(editor) return editor.tensors.all(editor.draft.inputs()) end

---@param editor opcost.runtime.Editor
function methods.outputs(editor) return editor.tensors.all(editor.draft.outputs()) end

---@param editor opcost.runtime.Editor
function methods.parameters(editor) return editor.tensors.all(editor.draft.parameters()) end

---@param editor opcost.runtime.Editor
---@param tensor opcost.GraphTensor|false
---@return integer
local function operand_number(editor, tensor)
  if tensor == false then return ABSENT end
  return editor.tensors.check(tensor)
end

---A nil in the list is an error, since it is most often a role that the node does not have.
---@param editor opcost.runtime.Editor
---@param list (opcost.GraphTensor|false)[]
---@return integer[]
local function operand_numbers(editor, list)
  local numbers, count = {}, 0
  if editor.tensors.numbers[list] then error("a list of tensors expected, got one tensor", 0) end
  for _ in next, list do
    count = count + 1
    numbers[count] = operand_number(editor, list[count])
  end
  return numbers
end

---@param tensor opcost.GraphTensor
---@return opcost.TensorSpec
local function type_of(tensor) return { dtype = tensor.dtype, shape = tensor.shape, holds = tensor.holds } end

---A table for each output, in the place of a tensor that it is declared to be like.
---@param editor opcost.runtime.Editor
---@param given (opcost.TensorSpec|opcost.GraphTensor|false)[]
---@return (opcost.TensorSpec|false)[]
local function plain_outputs(editor, given)
  if editor.tensors.numbers[given] then error("'outputs' is a list of tensors, not one tensor", 0) end
  local outputs = {}
  for i, output in ipairs(given) do
    local is_tensor = editor.tensors.numbers[output]
    outputs[i] = is_tensor and type_of(output --[[@as opcost.GraphTensor]]) or output
  end
  return outputs
end

---A node's fields as the draft takes them, with no node or tensor among them.
---@param editor opcost.runtime.Editor
---@param spec table
---@return table
local function plain_fields(editor, spec)
  local fields = tables.merge({}, spec)
  if type(spec.outputs) == "table" then fields.outputs = plain_outputs(editor, spec.outputs) end
  if spec.origin then
    local number = editor.nodes.check(spec.origin)
    fields.origin = editor.draft.node.name(number)
    editor.origins[fields.origin] = number
  end
  return fields
end

---@param editor opcost.runtime.Editor
---@param spec table
---@param anchor? opcost.GraphNode
---@param relation? "after"|"before"|"instead"
---@param original? integer the node that it is a copy of
---@return integer
local function add_node(editor, spec, anchor, relation, original)
  if not original and (spec.op == nil or spec.op == "") then error("a node needs its 'op'", 0) end
  local inputs = operand_numbers(editor, spec.inputs or {})
  local anchor_number = anchor and editor.nodes.check(anchor)
  return editor.draft.add(plain_fields(editor, spec), inputs, anchor_number, relation, original)
end

---@param editor opcost.runtime.Editor
---@param spec table
---@param original? integer
local function add_in_place(editor, spec, original)
  if spec.after and spec.before then error("a node takes 'after' or 'before', not both", 0) end
  local relation = spec.before and "before" or "after"
  return editor.nodes.get(add_node(editor, spec, spec.before or spec.after, relation, original))
end

---@param editor opcost.runtime.Editor
---@param spec opcost.NewNode
function methods.add(editor, spec)
  expect.fields("graph:add", "node field", spec, NEW_NODE)
  return add_in_place(editor, spec)
end

---@param editor opcost.runtime.Editor
---@param node opcost.GraphNode
---@param spec? opcost.CopiedNode
function methods.copy(editor, node, spec)
  local original = editor.nodes.check(node)
  expect.fields("graph:copy", "node field", spec or {}, COPIED_NODE)
  local like_node = { inputs = node.inputs, scope = node.scope or false, device = node.device or false, origin = node }
  return add_in_place(editor, tables.merge(like_node, spec or {}), original)
end

---@param editor opcost.runtime.Editor
---@param node opcost.GraphNode
---@param spec opcost.NewNode
function methods.replace(editor, node, spec)
  local draft, old = editor.draft, editor.nodes.check(node)
  expect.fields("graph:replace", "node field", spec, NEW_NODE)
  if spec.after or spec.before then error("a replacement takes the place of the old node", 0) end
  local new = add_node(editor, tables.merge({ inputs = node.inputs }, spec), node, "instead")
  for position = 1, #node.outputs do
    local from, to = draft.output(old, position), draft.output(new, position)
    if to then draft.redirect(draft.uses(from), from, to) end
  end
  draft.remove(old, new)
  return editor.nodes.get(new)
end

---@param editor opcost.runtime.Editor
---@param node opcost.GraphNode
function methods.remove(editor, node) editor.draft.remove(editor.nodes.check(node)) end

---@param editor opcost.runtime.Editor
---@param spec opcost.TensorSpec
---@param kind "input"|"weight"|"buffer"
local function add_source(editor, spec, kind)
  local method = "graph:add_" .. kind
  expect.fields(method, "tensor field", spec, NEW_TENSOR)
  if not (spec.name and spec.dtype and spec.shape) then expect.fail(method, "a name, a dtype and a shape expected") end
  return editor.tensors.get(editor.draft.add_source(spec, kind))
end

function methods.add_input(editor, spec) return add_source(editor, spec, "input") end
function methods.add_weight(editor, spec) return add_source(editor, spec, "weight") end
function methods.add_buffer(editor, spec) return add_source(editor, spec, "buffer") end

---@param editor opcost.runtime.Editor
---@param spec opcost.TensorSpec
function methods.add_constant(editor, spec)
  expect.fields("graph:add_constant", "tensor field", spec, NEW_TENSOR)
  if not (spec.dtype and spec.shape) then error("graph:add_constant: a dtype and a shape expected", 0) end
  local node = add_node(editor, { op = "Constant", name = spec.name, attrs = { value = spec } })
  return editor.tensors.get(editor.draft.output(node, 1))
end

---@param editor opcost.runtime.Editor
---@param node opcost.GraphNode
---@param position integer|string or a role
---@param tensor opcost.GraphTensor|false
function methods.set_input(editor, node, position, tensor)
  local number = editor.nodes.check(node)
  if type(position) == "string" then
    local positions = node.positions
    if not positions[position] then
      error(("node '%s' has no operand '%s'%s"):format(node.name, position, expect.nearest(position, positions)), 0)
    end
    position = positions[position]
  end
  editor.draft.set_input(number, position, operand_number(editor, tensor))
end

---@param editor opcost.runtime.Editor
---@param old opcost.GraphTensor
---@param new opcost.GraphTensor|fun(old: opcost.GraphTensor): opcost.GraphTensor
function methods.redirect(editor, old, new)
  local number = editor.tensors.check(old)
  local uses = editor.draft.uses(number)
  if type(new) == "function" then new = new(old) end
  editor.draft.redirect(uses, number, editor.tensors.check(new))
  return new
end

---@param editor opcost.runtime.Editor
---@param tensors opcost.GraphTensor[]
function methods.set_outputs(editor, tensors)
  expect.value("graph:set_outputs", "the outputs", tensors, "a table")
  editor.draft.set_outputs(operand_numbers(editor, tensors))
end

---@param a? integer[]
---@param b? integer[]
---@return boolean
local function same_shape(a, b) return a ~= nil and b ~= nil and table.concat(a, ",") == table.concat(b, ",") end

---@param editor opcost.runtime.Editor
---@param tensor opcost.GraphTensor
---@param changes opcost.TensorSpec
local function set_tensor(editor, tensor, changes)
  expect.fields("graph:set", "tensor field", changes, TENSOR_CHANGES)
  local only_dtype = changes.dtype and not (changes.shape or changes.value or changes.holds)
  if only_dtype then return editor.draft.set_dtype(editor.tensors.check(tensor), changes.dtype) end
  local before = type_of(tensor)
  local after = tables.merge({}, before, changes)
  if not after.value and same_shape(before.shape, after.shape) then after.value = tensor.value end
  editor.draft.set_tensor(editor.tensors.check(tensor), after)
end

---@param editor opcost.runtime.Editor
---@param target opcost.GraphNode|opcost.GraphTensor
---@param changes table
function methods.set(editor, target, changes)
  local node = editor.nodes.numbers[target]
  if node then
    expect.fields("graph:set", "node field", changes, NODE_CHANGES)
    editor.draft.set_node(node, plain_fields(editor, changes))
  elseif editor.tensors.numbers[target] then
    set_tensor(editor, target --[[@as opcost.GraphTensor]], changes)
  else
    error(("a node or a tensor of this graph expected, got %s"):format(tostring(target)), 0)
  end
end

---@param editor opcost.runtime.Editor
---@param node opcost.GraphNode
function methods.infer(editor, node) editor.draft.infer(editor.nodes.check(node)) end

---@param editor opcost.runtime.Editor
---@param tensor opcost.GraphTensor
---@param shape integer[]
function methods.resize(editor, tensor, shape)
  expect.value("graph:resize", "a shape", shape, "a table")
  editor.draft.resize(editor.tensors.check(tensor), shape)
end

---@param editor opcost.runtime.Editor
---@param count integer
function methods.set_devices(editor, count)
  expect.value("graph:set_devices", "the count", count, "a whole number, 0 or more")
  editor.draft.set_devices(math.max(count, 1))
end

---@param editor opcost.runtime.Editor
---@param node opcost.GraphNode
---@param hints table
function methods.hint(editor, node, hints)
  expect.value("graph:hint", "the hints", hints, "a table")
  editor.draft.hint(editor.nodes.check(node), { hints = hints })
end

---@param editor opcost.runtime.Editor
---@param leader opcost.GraphNode
---@param others opcost.GraphNode[]
function methods.group(editor, leader, others)
  expect.value("graph:group", "the other nodes", others, "a table")
  local number = editor.nodes.check(leader)
  editor.draft.join(number, number)
  for _, node in ipairs(others) do
    editor.draft.join(editor.nodes.check(node), number)
  end
end

---@param editor opcost.runtime.Editor
---@param text string
function methods.note(editor, text)
  expect.value("graph:note", "a note", text, "a string")
  if not editor.noted[text] then editor.notes[#editor.notes + 1] = text end
  editor.noted[text] = true
end

---@param draft table the native functions of one run
---@param notes string[] gets what the rewrite notes
---@return opcost.EditableGraph
return function(draft, notes)
  local origins = {}
  local nodes, tensors = new_objects(draft, origins)
  local editor = { draft = draft, nodes = nodes, tensors = tensors, origins = origins, notes = notes, noted = {} }
  local graph, bound = {}, {}
  for name, method in next, methods do
    bound[name] = function(self, ...)
      if self ~= graph then error(("graph:%s is called with a colon"):format(name), 2) end
      return method(editor, ...)
    end
  end
  setmetatable(bound, {
    __index = function(_, key) error(("unknown graph method '%s'%s"):format(key, expect.nearest(key, methods)), 2) end,
  })
  return setmetatable(graph, { __index = bound, __newindex = tables.refuse_write })
end
