-- The dtype in which PyTorch's autocast runs each kind of op on CUDA: the lists of ATen/autocast_mode.h, by family. An
-- op that is in neither runs in the widest dtype of its operands. The precision rewrite adds casts by these lists, and
-- ATen's rules find by them the casts that an exported autocast region hides.
local autocast = {}

---@alias autocast.Class "lower"|"float32"

-- A kind is a family, or `family:name` with the geometry's `computes` or `kind`.
local KINDS = {
  lower = "product convolution attention recurrent elementwise:prelu",
  float32 = [[
    softmax:softmax softmax:log_softmax resize
    normalization:layer normalization:group normalization:rms normalization:lp
    reduction:sum reduction:product reduction:l1 reduction:l2 reduction:sum_square reduction:log_sum
    reduction:log_sum_exp scan:sum scan:product
    elementwise:acos elementwise:asin elementwise:cosh elementwise:erfinv elementwise:exp elementwise:expm1
    elementwise:log elementwise:log10 elementwise:log1p elementwise:log2 elementwise:power elementwise:reciprocal
    elementwise:rsqrt elementwise:sinh elementwise:softplus elementwise:square elementwise:tan elementwise:loss
  ]],
}

---@type table<string, autocast.Class> by kind
autocast.CLASSES = {}
for class, kinds in pairs(KINDS) do
  for kind in kinds:gmatch("%S+") do autocast.CLASSES[kind] = class end
end

---@param family string?
---@param name string? the geometry's `kind` or `computes`
---@param classes? table<string, autocast.Class> PyTorch's by default
---@return autocast.Class?
function autocast.class_of(family, name, classes)
  classes = classes or autocast.CLASSES
  return name and classes[family .. ":" .. name] or classes[family]
end

---Whether the op's kernel reads 16 bits and writes float32 by itself, so that no cast runs before it.
---@param family string?
---@param name string?
---@param dtype string of the operand
---@return boolean
function autocast.widens_itself(family, name, dtype)
  if family == "softmax" then return dtype == "float16" end
  return family == "reduction" and name ~= "log_sum_exp"
end

return autocast
