local function run(graph, params)
  for _, node in ipairs(graph:nodes()) do
    if node.type == "Relu" then graph:replace(node, { op = params.op }) end
  end
end

return { params = { op = "Exp" }, run = run }
