-- Gives a server's own work in a step a node, which the `vllm` rules time.
local function run(graph)
  for _, input in ipairs(graph:inputs()) do
    if input.dtype:find("int") then
      graph:add { op = "Serve", domain = "opcost", name = "server", scope = "server", inputs = { input } }
      return
    end
  end
  graph:note("No input has tokens, so the time is that of the kernels alone, without a server's own work.")
end

return { description = "a node for a server's scheduling and sampling", stage = "runtime", run = run }
