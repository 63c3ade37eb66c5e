-- What every runtime on an NVIDIA GPU includes: the kernels' parameters, and the figures by which the core times them.
-- The other files of this folder each say how long a kind of kernel takes. They know the device and the kernel's sizes,
-- and nothing of ops or graphs.
local Card = require("cuda.card")

local rules = require("opcost.rules").new {
  description = "the parameters of NVIDIA kernels, for a runtime of your own to include",
}

rules:options { overlap = true, residency = true, repeated = true }
rules:device(Card.figures)
rules:include("cuda.params")

return rules
