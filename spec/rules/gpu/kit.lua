-- A small card with round figures, and ways to see which kernels the gpu rules start on it.
local lines = require("spec.rules.tensorflow_kit")
local spec = require("opcost.spec")

-- So slow a launch that a small op's time, in launches, is the number of its kernels.
local LAUNCH_NS = 100000

local kit = { node = lines.node }

---Ten multiprocessors of 128 lanes at one cycle a nanosecond, with any fields changed.
function kit.card(changes)
  local card = {
    gigaops = 2560, gb_per_sec = 1000, intermediate_bytes = 1 << 22, multiprocessors = 10, clock_mhz = 1000,
    peaks = { vector = { float32 = 2560 }, matrix = { float16 = 40000, bfloat16 = 40000, tf32 = 20000 } },
  }
  for field, value in pairs(changes or {}) do card[field] = value end
  return card
end

function kit.rules(params, options)
  options = options or {}
  return spec.rules(options.rules or "gpu", {
    device = kit.card(options.card), params = params, overlap = "auto", dialect = options.dialect,
  })
end

kit.gpu = kit.rules()
kit.counting = kit.rules { launch_ns = LAUNCH_NS }

---A graph whose nodes are lines such as "y = Relu(x)". The last one gives its outputs.
function kit.description(inputs, weights, nodes)
  local graph = lines.body(inputs, nodes, {})
  graph.weights, graph.outputs = weights, graph.nodes[#nodes].outputs
  return graph
end

---The names of a node's kernels, in order.
function kit.names_at(report, index)
  local names = {}
  for i, kernel in ipairs(report:explain(index).kernels) do names[i] = kernel.name end
  return names
end

function kit.kernel_names(rules, ...)
  local report = rules:model_of(...):estimate()
  return kit.names_at(report, report:count())
end

---The report of such a graph, with its nodes also by name.
function kit.graph(rules, inputs, weights, nodes)
  local report = rules:graph(kit.description(inputs, weights, nodes))
  for _, node in ipairs(report.nodes) do report.nodes[node.name] = node end
  return report
end

function kit.kernels(node) return node.time_ns // LAUNCH_NS end

function kit.kernels_of(...) return kit.kernels(kit.counting:op(...)) end

---How many kernels each node of a graph starts, with any parameters changed.
function kit.kernels_by_node(inputs, weights, nodes, changes)
  local params = { launch_ns = LAUNCH_NS }
  for name, value in pairs(changes or {}) do params[name] = value end
  local rules = changes and kit.rules(params) or kit.counting
  local counts = {}
  for i, node in ipairs(kit.graph(rules, inputs, weights, nodes).nodes) do counts[i] = kit.kernels(node) end
  return counts
end

function kit.time(...) return kit.gpu:op(...).time_ns end

return kit
