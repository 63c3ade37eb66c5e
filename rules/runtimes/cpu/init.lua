-- What onnxruntime's CPU provider achieves with its default optimisations; see docs/cpu.md.
-- The counts stay the roofline's. This folder says which kernels an op starts, and rules/cpu how long each takes.
local rules = require("opcost.rules").new {
  extends = "roofline",
  description = "the time of onnxruntime's kernels on a CPU",
}

rules:param("optimize", 1, {
  min = 0,
  max = 1,
  switch = true,
  description = "0 runs each op by itself, as PyTorch does: nothing is fused, folded or left in blocks",
})

rules:include("cpu.params")
for _, name in ipairs { "copies", "elementwise", "images", "products", "rows" } do
  rules:include("runtimes.cpu.families." .. name)
end
rules:include("runtimes.cpu.fusion.epilogues")
rules:include("runtimes.cpu.fusion.formulas")

return rules
