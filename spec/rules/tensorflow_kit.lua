-- Short ways to write TensorFlow ops and graphs, for the specs of their shape and cost rules.
local assert = require("luassert")
local spec = require("opcost.spec")

local kit = { rules = spec.rules("roofline", { dialect = "tensorflow" }), tensor = spec.tensor }

---Asserts what an op gives.
function kit.gives(expected, op, inputs, attrs)
  assert.gives(expected, kit.rules:op(op, inputs, attrs, { outputs = #expected }))
end

---Asserts that an op is refused with a message that has those words.
function kit.refuses(words, op, inputs, attrs)
  assert.error_matches(function() kit.rules:op(op, inputs, attrs) end, words, nil, true)
end

---The report of one op. `outputs` is their number, or else their tensors, which makes the op a record.
function kit.cost(op, inputs, attrs, outputs) return kit.rules:op(op, inputs, attrs, { outputs = outputs }) end

---A node from a line such as "a, b = Split(axis, x)". It is called by its first output, or else by its op.
function kit.node(line, attrs)
  local left, op, right = line:match("^(.-)%s*=?%s*([%w_:]+)%((.*)%)$")
  local node = { op = op, inputs = {}, outputs = {}, attrs = attrs }
  for name in left:gmatch("[^,%s]+") do table.insert(node.outputs, name) end
  for name in right:gmatch("[^,%s]+") do table.insert(node.inputs, name) end
  node.name = node.outputs[1] or op
  return node
end

function kit.const(name, tensor) return kit.node(name .. " = Const()", { value = spec.tensor(tensor) }) end

---A graph description. A node may be a line alone.
function kit.body(inputs, nodes, outputs)
  local graph = { inputs = inputs, nodes = {}, outputs = outputs }
  for i, node in ipairs(nodes) do graph.nodes[i] = type(node) == "string" and kit.node(node) or node end
  return graph
end

---The report of a graph, with its nodes also by name.
function kit.graph(inputs, nodes, outputs)
  local report = kit.rules:graph(kit.body(inputs, nodes, outputs))
  for _, node in ipairs(report.nodes) do report.nodes[node.name] = node end
  return report
end

---Window attributes for images with channels last.
function kit.window(padding, stride, more)
  local attrs = { padding = padding, strides = { 1, stride, stride, 1 } }
  for name, value in pairs(more or {}) do attrs[name] = value end
  return attrs
end

return kit
