-- Reductions and softmax, and the scans and sorts that borrow from them.
local Call = require("runtimes.gpu.call")
local images = require("runtimes.gpu.images")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local reduce = require("cuda.reduce")
local softmax = require("cuda.softmax")
local views = require("runtimes.gpu.views")

local rules = require("opcost.rules").new {}

-- Operations for each value. The kinds that are not listed also compare or square it.
local WEIGHTS = { sum = 1, mean = 1, product = 1, logical = 1 }
local OTHER_WEIGHT = 2

---@param call gpu.Call
---@return cuda.Rows
local function rows_of(call)
  local geometry = call.geometry
  return {
    outer = geometry.outer,
    reduced = geometry.reduced,
    inner = geometry.inner,
    element_bytes = call:element_bytes(),
  }
end

---Whether the values of one result lie in several runs, as when images are reduced to their channels.
---@param source opcost.Tensor
---@param geometry table
---@return boolean
local function is_scattered(source, geometry)
  if geometry.inner > 1 then return false end
  local dims = source:dims()
  local run = 1
  for i = #dims, 1, -1 do
    if run >= geometry.reduced then break end
    run = run * dims[i]
  end
  return run ~= geometry.reduced
end

---A reduction follows the order of its source in memory. With the channels last, either they are what is reduced, or
---they are the adjacent results.
---@param reduction cuda.Reduction changed in place
---@param channels integer
local function with_channels_last(reduction, channels)
  local results = reduction.outer * reduction.inner
  local keeps_channels = reduction.inner == 1 and results % channels == 0
  reduction.inner = keeps_channels and channels or 1
  reduction.outer = results // reduction.inner
  reduction.scattered = false
end

rules:family("reduction", Call.rule(function(call)
  local source = call.operands.source
  local reduction = rows_of(call) --[[@as cuda.Reduction]]
  reduction.weight = WEIGHTS[call.geometry.kind] or OTHER_WEIGHT
  reduction.scattered = is_scattered(source, call.geometry)
  if images.strided_channels_last(source) then with_channels_last(reduction, source:dim(2)) end
  local kernel, needs_counter = reduce.reduction(call.card, reduction)
  if needs_counter then call:before(kernels.empty("clear counter")) end
  call:main(kernel)
end))

rules:family("softmax", Call.rule(function(call)
  local source = call.operands.source
  local kernel, passes = softmax(call.card, rows_of(call))
  views.make_contiguous(call, source)
  if call.geometry.kind == "softmax_gradient" then -- PyTorch first multiplies the gradient by the result
    local product = loops.vectorized(call.card, call.geometry.elements, 1)
    call:before(kernels.moving(product, "weight gradient", 2 * source.bytes, source.bytes))
    call:scratch(source.bytes)
  end
  call:main(kernel)
  call:read(source, passes * source.bytes)
end))

rules:family("scan", Call.rule(function(call)
  call:main(reduce.scan(call.card, call.geometry))
end))

-- A radix selection or sort makes a further pass over the keys for each of their bytes.
rules:family("sort", Call.rule(function(call)
  local geometry, bytes = call.geometry, call:element_bytes()
  local elements = geometry.rows * geometry.length
  local pass = reduce.sort_pass(call.card, { elements = elements, element_bytes = bytes, k = geometry.k })
  local kept_bytes = geometry.rows * geometry.k * bytes
  call:before(kernels.moving(pass, "radix pass", elements * bytes, kept_bytes), math.ceil(bytes))
  call:main(pass)
end))

return rules
