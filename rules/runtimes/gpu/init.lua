-- What PyTorch's eager kernels achieve on an NVIDIA GPU when they are replayed as a CUDA graph; see docs/gpu.md.
-- The counts stay the roofline's. This folder says which kernels an op starts, and rules/cuda how long each takes.
local rules = require("opcost.rules").new {
  extends = "roofline",
  description = "the time of PyTorch's kernels in a CUDA graph",
}

rules:param("channels_last", 0, {
  min = 0, max = 1, switch = true,
  description = "1 if the model and its input were converted to the channels-last (NHWC) memory format",
})

rules:include("cuda")
for _, name in ipairs {
  "attention", "collective", "convolution", "copy", "elementwise", "indexing", "normalization", "product", "reduction",
  "window",
} do
  rules:include("runtimes.gpu.families." .. name)
end
rules:include("runtimes.gpu.fusion")
rules:include("runtimes.gpu.decompositions")

return rules
