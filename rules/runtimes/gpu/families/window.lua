-- Pools and resizes.
local Call = require("runtimes.gpu.call")
local images = require("runtimes.gpu.images")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local product = require("opcost.rules").product
local windows = require("cuda.windows")

local rules = require("opcost.rules").new {}

local INDEX_BYTES = 8 -- PyTorch's indices are int64
local FETCHED_PER_SAMPLE = 2 -- whole sectors are fetched, skipped columns included; chosen to match the measured times

---PyTorch always writes where each maximum was, whether or not the op returns that.
---@param call gpu.Call
---@param results integer
local function write_indices(call, results)
  local index_bytes = results * INDEX_BYTES
  call.work.written = call.result.bytes + index_bytes
  if not call.geometry.returns_indices then call:scratch(index_bytes) end
end

---A thread takes each element of the input, and goes through the windows that hold it. A maximum's gradient is
---cleared first.
---@param call gpu.Call
local function pool_gradient(call)
  local card, geometry = call.card, call.geometry
  local results = product(geometry.batch, geometry.channels, geometry.input)
  local windows_each = product(geometry.kernel, geometry.output) / math.max(product(geometry.input), 1)
  local maximum = geometry.kind == "max"
  if maximum then call:before(kernels.moving(loops.vectorized(card, results, 0), "fill", 0, call.result.bytes)) end
  call:main(windows.pool(card, { results = results, taps = windows_each, maximum = maximum }))
end

---@param call gpu.Call
local function pool(call)
  local geometry = call.geometry
  local results = product(geometry.batch, geometry.channels, geometry.output)
  local maximum = geometry.kind == "max"
  call:main(windows.pool(call.card, { results = results, taps = product(geometry.kernel), maximum = maximum }))
  if maximum then write_indices(call, results) end
end

rules:family("pool", Call.rule(function(call)
  local format = images.format(call)
  images.make_dense(call, format, call.operands.source)
  if call.geometry.gradient then
    pool_gradient(call)
  else
    pool(call)
  end
  images.keep_format(call, format)
end))

---@param dims integer[] of a planar image
---@return integer
local function planes_of(dims)
  if #dims <= 2 then return 1 end
  local batch, channels = table.unpack(dims)
  return batch * channels
end

rules:family("resize", Call.rule(function(call)
  local card, geometry, source = call.card, call.geometry, call.operands.source
  local results, taps = geometry.elements, geometry.taps
  local format = images.format(call)
  images.keep_format(call, format)
  if taps > 1 and not format.channels_last then
    call:main(windows.interpolate_planes(card, { results = results, planes = planes_of(geometry.output), taps = taps }))
    return
  end
  local fetched_bytes = FETCHED_PER_SAMPLE * results * taps * call:element_bytes()
  call:main(windows.resize(card, { results = results, sources = source.elements, taps = taps }))
  call:read(source, math.min(source.bytes, fetched_bytes))
end))

return rules
