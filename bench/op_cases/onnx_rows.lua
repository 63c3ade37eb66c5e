-- Prints each ONNX case as a line of JSON, for onnx_shapes.py: its `title`, its `graph`, and what that `gives`.
package.path = "lua/?.lua;lua/?/init.lua;" .. package.path
package.cpath = "build/lib/lua/5.4/?.so;" .. package.cpath

local describe = require("opcost.spec.describe")
local json = require("opcost.json")

local DEFAULT_OPSET = 23 -- that of opcost.spec

---@param row table
---@return table
local function graph_of(row)
  if row.graph then return describe.graph(row.graph) end
  local graph = describe.single(row[1], row[2], row[3], { outputs = #row.gives })
  graph.outputs = graph.nodes[1].outputs
  return graph
end

for _, path in ipairs(arg) do
  for _, row in ipairs(dofile(path)) do
    print(json.encode {
      title = table.concat({ row[1], row.when }, ", "),
      opset = row.opset or DEFAULT_OPSET,
      graph = graph_of(row),
      gives = describe.tensors(row.gives),
    })
  end
end
