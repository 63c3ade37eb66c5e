-- A rewrite: replace each layer's k by n weights with a k by rank matrix and a rank by n one.
local function run(graph, params)
  for _, node in ipairs(graph:nodes()) do
    local operands = node.family == "product" and node.operands
    if operands and operands.weights.weight then
      local k, n, rank = node.geometry.k, node.geometry.n, params.rank
      local dtype = operands.weights.dtype
      local down = graph:add_weight { name = node.name .. ".down", dtype = dtype, shape = { k, rank } }
      local up = graph:add_weight { name = node.name .. ".up", dtype = dtype, shape = { rank, n } }
      local narrow = graph:add { op = "MatMul", inputs = { operands.source, down }, before = node }
      local wide = graph:replace(node, { op = "MatMul", inputs = { narrow.outputs[1], up } })
      if operands.bias then
        graph:redirect(wide.outputs[1], function(result)
          return graph:add({ op = "Add", inputs = { result, operands.bias } }).outputs[1]
        end)
      end
    end
  end
end

return { params = { rank = 128 }, run = run }
