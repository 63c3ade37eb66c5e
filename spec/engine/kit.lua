-- Small graphs and rule sets for the engine's specs.
local Folder = require("spec.support.folder")
local describe_graph = require("opcost.spec.describe").graph
local lines = require("spec.rules.tensorflow_kit")
local opcost = require("opcost")

local kit = { new_rules = require("opcost.rules").new, node = lines.node, body = lines.body }

kit.TEN = { gigaops = 10, gb_per_sec = 10 }

---An engine of ten operations and ten bytes a nanosecond, with these sets on top of roofline.
function kit.engine(...) return opcost.new { device = kit.TEN, rules = { "roofline", ... } } end

---A set of one cost rule.
function kit.costing(op, rule, options)
  local rules = kit.new_rules(options)
  rules:cost(op, rule)
  return rules
end

---A model whose one input is `x`, and whose output is `y`.
function kit.model(engine, x, nodes, weights)
  local graph = lines.body({ x = x }, nodes, { "y" })
  graph.weights = weights
  return engine:graph(describe_graph(graph))
end

local folders = {}

---A scratch folder with these files, by name. `kit.tidy` removes it.
function kit.folder(texts)
  local folder = Folder.new()
  os.remove(folder.path .. "/ten.lua")
  os.remove(folder.path .. "/net.onnx")
  for name, text in pairs(texts) do folder:write(name, text) end
  folders[#folders + 1] = folder
  return folder.path
end

function kit.tidy()
  while #folders > 0 do table.remove(folders):remove() end
end

function kit.totals(model) return model:estimate():summary().totals end

---The one node of `y = OP(x)` on 100 floats.
function kit.unary(engine, op) return kit.model(engine, "f32[100]", { ("y = %s(x)"):format(op) }):estimate():node(1) end

---A rule that counts its calls in `calls.n`.
function kit.counted(rule)
  local calls = { n = 0 }
  return function(...)
    calls.n = calls.n + 1
    return rule(...)
  end, calls
end

return kit
