-- Prints each ATen case as a line of JSON, for aten.py: its `title`, its `node`, and the `inputs` of that.
package.path = "lua/?.lua;lua/?/init.lua;" .. package.path
package.cpath = "build/lib/lua/5.4/?.so;" .. package.cpath

local json = require("opcost.json")

for _, path in ipairs(arg) do
  for _, row in ipairs(dofile(path)) do
    local node = row.graph.nodes[1]
    if #row.graph.nodes == 1 and node.domain ~= "higher_order" and node.domain ~= "torch" then
      print(json.encode { title = table.concat({ row[1], row.when }, ", "), node = node, inputs = row.graph.inputs })
    end
  end
end
