-- Prints TensorFlow's table of cases for bench/op_cases/tensorflow.py: one JSON object a line, each with a graph.
local describe = require("opcost.spec.describe")
local json = require("dkjson")
local op_cases = require("spec.support.op_cases")

---@param row table
---@return table
local function graph_of(row)
  if row.graph then return describe.graph(row.graph) end
  return describe.single(row[1], row[2] or {}, row[3], { outputs = #row.gives, weights = row.weights })
end

for _, file in ipairs(op_cases.files("tensorflow")) do
  for _, row in ipairs(file.rows) do
    local case = {
      topic = file.topic,
      op = row[1],
      node = row.node,
      when = row.when,
      graph = graph_of(row),
      gives = describe.tensors(row.gives),
    }
    print(json.encode(case))
  end
end
