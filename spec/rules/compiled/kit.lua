-- The compiled rules on the gpu specs' card, and ways to see their kernels.
local gpu_kit = require("spec.rules.gpu.kit")

local kit = { node = gpu_kit.node }

function kit.rules(params, dialect) return gpu_kit.rules(params, { rules = "compiled", dialect = dialect }) end

kit.compiled = kit.rules()

function kit.graph(inputs, weights, nodes, rules)
  return gpu_kit.graph(rules or kit.compiled, inputs, weights, nodes)
end

---The bytes read and written by each node that takes time, but for products and convolutions.
function kit.traffic(...)
  local list = {}
  for _, node in ipairs(kit.graph(...).nodes) do
    local is_extern = node.family == "product" or node.family == "convolution"
    if node.time_ns > 0 and not is_extern then table.insert(list, { node.read_bytes, node.written_bytes }) end
  end
  return list
end

---The names of the kernels that a node starts.
function kit.kernel_names(inputs, weights, nodes, name)
  local graph = require("spec.rules.tensorflow_kit").body(inputs, nodes, {})
  graph.weights, graph.outputs = weights, graph.nodes[#nodes].outputs
  local report, names = kit.compiled:model(graph):estimate(), {}
  for index, other in ipairs(report:column("name")) do
    if other == name then
      for i, kernel in ipairs(report:explain(index).kernels) do names[i] = kernel.name end
    end
  end
  return names
end

return kit
