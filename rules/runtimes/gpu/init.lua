-- What PyTorch's eager kernels achieve on an NVIDIA GPU when they are replayed as a CUDA graph; see docs/gpu.md.
-- The counts stay the roofline's. families/ says which kernels an op becomes, and kernels/ how long one takes.
local card = require("cuda.card")

local rules = require("opcost.rules").new {
  extends = "roofline",
  description = "the time of PyTorch's kernels in a CUDA graph",
}

rules:options { overlap = true, residency = true, repeated = true }
rules:device(card.figures)

rules:include("runtimes.gpu.params")
for _, name in ipairs {
  "attention", "convolution", "copy", "elementwise", "indexing", "normalization", "product", "reduction", "window",
} do
  rules:include("runtimes.gpu.families." .. name)
end

return rules
