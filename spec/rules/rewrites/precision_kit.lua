-- Small models for the specs of the precision and QDQ rewrites.
local kit = require("spec.engine.kit")
local spec = require("opcost.spec")

local precision = { rules = spec.rules("roofline"), node = kit.node }

---A graph whose output is `y`. A node may be a line such as "y = Relu(x)".
function precision.graph(inputs, weights, nodes, outputs)
  local graph = kit.body(inputs, nodes, outputs or { "y" })
  graph.weights = weights
  return graph
end

---`x` is f32[2,3] and `w` is f32[3,5].
function precision.layer(nodes, more_weights)
  return precision.graph({ "x: f32[2,3]" }, { "w: f32[3,5]", table.unpack(more_weights or {}) }, nodes)
end

---Ten trips of `x = Relu(x w)` on f32[2,3].
function precision.loop()
  local nodes = { "h = MatMul(x, w)", "next = Relu(h)" }
  local trip = kit.body({ "i: i64[]", "go: bool[]", "x: f32[2,3]" }, nodes, { "go", "next" })
  local loop = { op = "Loop", inputs = { "trips", "", "start" }, outputs = { "y" }, attrs = { body = trip } }
  return precision.graph({ "start: f32[2,3]" }, { "trips: i64[]={10}", "w: f32[3,3]" }, { loop })
end

function precision.run(mode, graph, params)
  params = params or {}
  params.mode = mode
  return precision.rules:rewrite("precision", graph, params)
end

---Each node's op and the dtype of its first output, as in "MatMul:float16 Relu:float16".
function precision.dtypes(report)
  local words = {}
  for i, node in ipairs(report.nodes) do words[i] = node.op .. ":" .. node.outputs[1].dtype end
  return table.concat(words, " ")
end

return precision
