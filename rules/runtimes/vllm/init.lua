-- A step of a language model under vLLM, from its plain graph; see docs/vllm.md. What vLLM has no kernel of its own for
-- runs as in `gpu`.
local rules = require("opcost.rules").new {
  extends = "gpu",
  description = "the time of a step of a vLLM server",
}

for _, name in ipairs { "params", "products", "attention", "all_reduce", "fusion" } do
  rules:include("runtimes.vllm." .. name)
end

rules:options { rewrites = { { name = "server" } } }

rules:family("server", function(_, work, ctx)
  work.overhead_ns = ctx.params.step_ns + work.geometry.sequences * ctx.params.sequence_ns
  return work
end)

return rules
