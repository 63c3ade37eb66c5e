-- Small models for the specs of the training rewrite. All their floats have four bytes.
local kit = require("spec.engine.kit")
local spec = require("opcost.spec")

local training = { rules = spec.rules("roofline"), node = kit.node, body = kit.body }

---A graph whose output is `y`. A node may be a line such as "y = Relu(x)".
function training.graph(inputs, weights, nodes)
  local graph = kit.body(inputs, nodes, { "y" })
  graph.weights = weights
  return graph
end

function training.step(graph, params) return training.rules:rewrite("training", graph, params) end

---`h` has this shape and needs a gradient, since a weight of the same shape is added to it. That saves nothing.
function training.after_weight(shape, nodes, weights, inputs)
  local all_nodes = { "h = Add(x, shift)", table.unpack(nodes) }
  local all_weights = { "shift: f32" .. shape, table.unpack(weights or {}) }
  return training.graph({ "x: f32" .. shape, table.unpack(inputs or {}) }, all_weights, all_nodes)
end

function training.scoped(scope, line)
  local node = kit.node(line)
  node.scope = scope
  return node
end

---The nodes of a phase; with `origin`, only those derived from that forward node.
function training.nodes(report, phase, origin)
  local found = {}
  for _, node in ipairs(report.nodes) do
    local is_wanted = node.phase == phase and node.origin == (origin or node.origin)
    if is_wanted then table.insert(found, node) end
  end
  return found
end

---The ops of those nodes that start a kernel, as one text.
function training.kernels(report, phase, origin)
  local ops = {}
  for _, node in ipairs(training.nodes(report, phase, origin)) do
    if node.bound ~= "free" then table.insert(ops, node.op) end
  end
  return table.concat(ops, " ")
end

function training.macs(report, phase)
  local macs = 0
  for _, node in ipairs(training.nodes(report, phase)) do macs = macs + node.macs * node.runs end
  return macs
end

function training.notes(report) return table.concat(report.rewrite_notes or {}, "\n") end

return training
