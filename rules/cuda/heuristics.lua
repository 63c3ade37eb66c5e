-- The algorithm that cuDNN picks for a convolution: by its heuristics, or with `autotune` by timing them all.
local cudnn = require("cuda.cudnn")
local hardware = require("cuda.hardware")
local FLOAT32, WIDE_LOAD = hardware.FLOAT32, hardware.WIDE_LOAD

-- Read from the names of the measured kernels.
local MOST_DIRECT_CHANNELS = 64 -- up to this many float32 channels may be faster where they lie

local heuristics = {}

---@param card cuda.Card
---@param conversions cuda.Kernel[]
---@return number ns
local function time_of_all(card, conversions)
  local total = 0
  for _, kernel in ipairs(conversions) do total = total + card.params.launch_ns + card:time(kernel) end
  return total
end

---@param card cuda.Card
---@param algorithm cuda.Algorithm
---@return number ns
local function duration(card, algorithm)
  return card:time(algorithm.main) + time_of_all(card, algorithm.before) + time_of_all(card, algorithm.after)
end

---@param card cuda.Card
---@param first cuda.Algorithm
---@param second cuda.Algorithm
---@return cuda.Algorithm
local function faster(card, first, second)
  if duration(card, first) <= duration(card, second) then return first end
  return second
end

---Planes that are not aligned make a plain product so slow that converting them may pay.
---@param card cuda.Card
---@param conv cuda.Convolution
---@param has_matrix_units boolean
---@return cuda.Algorithm
local function for_pointwise(card, conv, has_matrix_units)
  local product = cudnn.pointwise(card, conv)
  local has_planes = not conv.channels_last and conv.out_positions > 1
  local unaligned = has_planes and conv.out_positions * conv.element_bytes % WIDE_LOAD ~= 0
  if has_matrix_units and unaligned then return faster(card, product, cudnn.implicit(card, conv)) end
  return product
end

---An image's few channels are padded for the matrix units only in 16 bits, and then for large filters.
---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
local function for_few_channels(card, conv)
  if conv.element_bytes >= FLOAT32 then return cudnn.direct(card, conv) end
  if conv.channels_last then return cudnn.packed(card, conv) end
  if conv.taps <= cudnn.SMALL_FILTER_TAPS then return cudnn.direct(card, conv) end
  return faster(card, cudnn.direct(card, conv), cudnn.packed(card, conv))
end

---@param card cuda.Card
---@param conv cuda.Convolution
---@return cuda.Algorithm
local function for_planar_float32(card, conv)
  local best = cudnn.implicit(card, conv)
  if conv.taps > 1 then best = faster(card, best, cudnn.writing_planar(card, best)) end
  if conv.in_channels <= MOST_DIRECT_CHANNELS then best = faster(card, best, cudnn.direct(card, conv)) end
  return best
end

---@param conv cuda.Convolution
---@return boolean
local function is_plain_product(conv)
  return conv.groups == 1 and conv.taps == 1 and conv.in_positions == conv.out_positions
end

---The heuristics hardly ever offer cuDNN's best 16-bit kernels for few channels, but timing them finds those.
---@param card cuda.Card
---@param conv cuda.Convolution
---@param algorithm cuda.Algorithm changed in place
---@return cuda.Algorithm
local function tuned(card, conv, algorithm)
  local few_channels = conv.groups == 1 and conv.in_channels * conv.element_bytes <= WIDE_LOAD
  if few_channels and conv.element_bytes < FLOAT32 then
    algorithm.main.compute_ns = algorithm.main.compute_ns / card.params.tuned_speed
  end
  return algorithm
end

---@param card cuda.Card
---@param conv cuda.Convolution
---@param has_matrix_units boolean
---@return cuda.Algorithm
local function fastest(card, conv, has_matrix_units)
  local best = tuned(card, conv, cudnn.direct(card, conv))
  if is_plain_product(conv) then best = faster(card, best, cudnn.pointwise(card, conv)) end
  if not has_matrix_units then return best end
  local implicit = faster(card, cudnn.implicit(card, conv), tuned(card, conv, cudnn.packed(card, conv)))
  if conv.dtype == "tf32" and not conv.channels_last then
    implicit = faster(card, implicit, cudnn.writing_planar(card, implicit))
  end
  return faster(card, best, implicit)
end

---@param card cuda.Card
---@param conv cuda.Convolution not a depthwise one
---@return cuda.Algorithm
function heuristics.convolution(card, conv)
  local has_matrix_units = card:units(conv.dtype).unit == "matrix"
  if card.params.autotune == 1 then return fastest(card, conv, has_matrix_units) end
  if is_plain_product(conv) then return for_pointwise(card, conv, has_matrix_units) end
  if not has_matrix_units then return cudnn.direct(card, conv) end
  if conv.groups > 1 then return cudnn.implicit(card, conv) end
  if conv.in_channels * conv.element_bytes <= WIDE_LOAD then return for_few_channels(card, conv) end
  if conv.channels_last or conv.element_bytes < FLOAT32 then return cudnn.implicit(card, conv) end
  return for_planar_float32(card, conv)
end

return heuristics
