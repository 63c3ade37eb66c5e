-- A step of a language model under vLLM, from its plain graph; see docs/vllm.md. What vLLM has no kernel of its own for
-- runs as in `gpu`.
local rules = require("opcost.rules").new {
  extends = "gpu",
  description = "the time of a step of a vLLM server",
}

for _, name in ipairs { "params", "products", "attention", "all_reduce", "fusion" } do
  rules:include("runtimes.vllm." .. name)
end

return rules
