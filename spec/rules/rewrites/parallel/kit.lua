-- Small ONNX graphs for the specs of the parallel rewrites.
local lines = require("spec.rules.tensorflow_kit")
local spec = require("opcost.spec")

local kit = {}

-- A byte takes a nanosecond on a link, and a thousandth of that in memory. A FLOP takes a nanosecond.
kit.DEVICE = {
  gigaops = 1,
  gb_per_sec = 1000,
  links = { devices_per_machine = 4, within = { gb_per_sec = 1 }, between = { gb_per_sec = 0.1 } },
}
kit.roofline = spec.rules("roofline", { device = kit.DEVICE, overlap = true })

---A node from a line such as "y = MatMul(x, w)", with `more` of its fields.
function kit.node(line, attrs, more)
  local domain, plain = line:match("= ([%w.]+):"), line:gsub("= [%w.]+:", "= ")
  local node = lines.node(plain, attrs)
  node.domain = domain
  for key, value in pairs(more or {}) do node[key] = value end
  return node
end

---Eight rows through layers of 16 x 64 and 64 x 16.
function kit.mlp()
  return {
    inputs = { "x: f32[8,16]" },
    weights = { "w1: f32[16,64]", "b1: f32[64]", "w2: f32[64,16]", "b2: f32[16]" },
    nodes = { kit.node("up = Gemm(x, w1, b1)"), kit.node("act = Relu(up)"), kit.node("down = Gemm(act, w2, b2)") },
    outputs = { "down" },
  }
end

---The report of a model after several rewrites, each a name and its parameters.
function kit.estimate(model, ...)
  if type(model) == "table" then model = kit.roofline:model(model) end
  for _, rewrite in ipairs { ... } do model:rewrite(rewrite[1], rewrite[2]) end
  local report = model:estimate()
  local document = report:summary()
  document.nodes, document.named = {}, {}
  for i = 1, report:count() do
    document.nodes[i] = report:node(i)
    document.named[document.nodes[i].name] = document.nodes[i]
  end
  return document
end

function kit.of_type(report, op)
  local found = {}
  for _, node in ipairs(report.nodes) do
    if node.op == op then table.insert(found, node) end
  end
  return found
end

---The shapes of some tensors, as in "8,16 16".
function kit.shapes(tensors)
  local words = {}
  for i, tensor in ipairs(tensors) do words[i] = table.concat(tensor.shape or {}, ",") end
  return table.concat(words, " ")
end

function kit.notes(report) return table.concat(report.rewrite_notes, " ") end

return kit
