-- Calls of ATen ops in a few words, as graph tables and as rows for spec/support/op_cases.lua:
--
--   { "add(_) sub(_)", "f32[2,3]", "other: f32[3]", alpha = 2, gives = "f32[2,3]", ops = 12 }
--
-- The ops come first, and "add(_)" is both `add` and `add_`. Their tensors follow, named as in the schema, where the
-- name `self` may be left out. A list has ";" between its tensors, or after its only one, and "-" is None. Strides
-- follow a "/". Any key that op_cases does not know is an argument. bench/op_cases/aten.py holds them to PyTorch.
local terse = require("opcost.terse")

local calls = {}

local OF_THE_CASE = { gives = true, macs = true, ops = true, read = true, written = true, marked = true, when = true }

local function tensor(text, name)
  if text == "-" then return { name = "", absent = true } end
  local sizes, strides = text:match("^(.-)/(.*)$")
  local result = terse.parse(sizes or text)
  result.name = name
  if strides then result.strides = terse.parse(("i64[%s]"):format(strides)).shape end
  return result
end

local function tensors(text, prefix)
  local list = {}
  for item in text:gmatch("[^; ]+") do list[#list + 1] = tensor(item, prefix .. #list + 1) end
  return list
end

---A node, and the tensors that it reads. Those of the form "@x" are the graph's own, and "y=f32[2]" names a result.
function calls.node(op, call)
  local domain, name = op:match("^(.+):(.+)$")
  local node = { op = name or op, domain = domain, inputs = {}, outputs = {}, attrs = {}, kept = true }
  local inputs, positions = {}, {}
  for i = 2, #call do
    local argument, text = call[i]:match("^([%w_]+): (.*)$")
    argument, text = argument or "self", text or call[i]
    local places = {}
    for item in text:gmatch("[^; ]+") do
      local reference = item:match("^@(.+)")
      local input = not reference and tensor(item, "x" .. #node.inputs + 1)
      if input and not input.absent then table.insert(inputs, input) end
      table.insert(node.inputs, reference or input.name)
      table.insert(places, #node.inputs)
    end
    positions[argument] = text:find(";") and places or places[1]
  end
  for item in call.gives:gmatch("[^; ]+") do
    local result, text = item:match("^([%w_]+)=(.+)$")
    table.insert(node.outputs, tensor(text or item, result or "y" .. #node.outputs + 1))
  end
  for key, value in pairs(call) do
    if type(key) == "string" and not OF_THE_CASE[key] then node.attrs[key] = value end
  end
  if next(positions) then node.attrs._inputs = { fields = positions } end
  return node, inputs
end

---A graph of `inputs` and `weights`, as in "x=f32[2]; i=i64[]", and calls that read them. It returns `outputs`.
function calls.graph(description)
  local graph = { dialect = "aten", typed = true, inputs = {}, weights = {}, nodes = {}, outputs = description.outputs }
  for _, list in ipairs { "inputs", "weights" } do
    for name, text in (description[list] or ""):gmatch("([%w_]+)=([^; ]+)") do
      table.insert(graph[list], tensor(text, name))
    end
  end
  for i, call in ipairs(description) do graph.nodes[i] = calls.node(call[1], call) end
  return graph
end

local function row_of(op, call)
  local node, inputs = calls.node(op, call)
  local row = { op, graph = { typed = true, inputs = inputs, nodes = { node } } }
  for key in pairs(OF_THE_CASE) do row[key] = call[key] end
  row.gives = tensors(call.gives, "y")
  return row
end

---A row for each op of each call.
function calls.rows(list)
  local rows = {}
  for _, call in ipairs(list) do
    for op, twin in call[1]:gmatch("([%w_:.]+)(%S*)") do
      table.insert(rows, row_of(op, call))
      if twin == "(_)" then table.insert(rows, row_of(op .. "_", call)) end
    end
  end
  return rows
end

return calls
