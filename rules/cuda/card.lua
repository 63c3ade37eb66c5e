-- The device as the formulas see it: datasheet figures, scaled by the parameters.
local max, min = math.max, math.min

-- For a device file that does not say. The first two are the A100's.
local DEFAULT_CLOCK_MHZ = 1410
local DEFAULT_RESIDENT_THREADS = 2048
local OPERATIONS_PER_CYCLE = 256 -- of one multiprocessor: 128 lanes of multiply-adds

local KINDS = { uint8 = "int8", uint4 = "int4" } -- the peaks that they share

---@class gpu.Card
---@field device opcost.Device
---@field params table<string, number>
---@field multiprocessors number
---@field ghz number
---@field resident_threads number the most that one multiprocessor holds
---@field in_model boolean? other kernels run before and after
local Card = {}
Card.__index = Card

local card = {}

---@param device opcost.Device
---@param params table<string, number>
---@return gpu.Card
local function new(device, params)
  local ghz, extra = (device.clock_mhz or DEFAULT_CLOCK_MHZ) / 1000, device.extra
  return setmetatable({
    device = device,
    params = params,
    ghz = ghz,
    multiprocessors = device.multiprocessors or math.ceil(device.gigaops / ghz / OPERATIONS_PER_CYCLE),
    resident_threads = extra and extra.resident_threads or DEFAULT_RESIDENT_THREADS,
  }, Card)
end

---@param op opcost.Op
---@param ctx opcost.Context
---@return gpu.Card
function card.of(op, ctx)
  local gpu = new(ctx.device, ctx.params)
  gpu.in_model = not op.is_record
  return gpu
end

---The figures by which the core times a kernel.
---@param device opcost.Device
---@param params table<string, number>
---@return table
function card.figures(device, params)
  local gpu = new(device, params)
  local sure, most = gpu:cache_bytes()
  local read, write = gpu:cache_rates()
  return {
    gb_per_sec = gpu:memory_rate(),
    intermediate_read_gb_per_sec = read,
    intermediate_write_gb_per_sec = write,
    intermediate_bytes = math.floor(most),
    resident_bytes = math.floor(sure),
    launch_ns = params.launch_ns,
    record_launch_ns = params.record_launch_ns,
    miss_ns = params.miss_ns,
    overlap_exponent = params.overlap_exponent,
  }
end

---@return number rate bytes a nanosecond
function Card:memory_rate()
  return self.device.gb_per_sec * self.params.bandwidth_share
end

---@return number read, number write bytes a nanosecond through L2
function Card:cache_rates()
  local cycles = self.multiprocessors * self.ghz
  return cycles * self.params.l2_read_bytes, cycles * self.params.l2_write_bytes
end

---@return number sure, number most the traffic that data always outlives in L2, and the traffic that it never does
function Card:cache_bytes()
  local most = (self.device.intermediate_bytes or 0) * self.params.l2_reach
  return most * self.params.l2_sure_share, most
end

---The share of some data that has left L2 after so many bytes of traffic. The core does this between ops; the formulas
---need it between the kernels of one op.
---@param traffic number
---@return number
function Card:evicted(traffic)
  local sure, most = self:cache_bytes()
  return traffic >= most and 1 or max(0, min(1, (traffic - sure) / (most - sure)))
end

---Starting and ending a library's kernel. In a model its code has left the caches since it last ran.
---@param cycles number
---@return number
function Card:start_ns(cycles)
  return cycles / self.ghz + (self.in_model and self.params.code_fetch_ns or 0)
end

---Where products of a dtype run. Without TF32 units that is plain float32, and a dtype with no peak borrows one.
---@param dtype string
---@return "matrix"|"vector" unit, string dtype, number peak operations a nanosecond
function Card:units(dtype)
  local peaks = self.device.peaks
  local matrix, vector = peaks and peaks.matrix, peaks and peaks.vector
  local kind = KINDS[dtype] or dtype:match("^float[48]") or dtype
  if matrix and matrix[kind] and kind ~= "float32" then return "matrix", dtype, matrix[kind] end
  if vector and vector[kind] then return "vector", dtype, vector[kind] end
  return "vector", "float32", vector and vector.float32 or self.device.gigaops --[[@as number]]
end

---The dtype that an op's products are computed in.
---@param op opcost.Op
---@param work opcost.Work
---@param tf32 boolean whether float32 may become TF32, unless an op record says
---@return string
function card.dtype(op, work, tf32)
  local recorded = op.attrs["record.tf32"]
  if recorded ~= nil then tf32 = recorded == true or recorded == 1 end
  return tf32 and work.dtype == "float32" and "tf32" or work.dtype or "float32"
end

---The bytes of one element of an op's first input, or failing that of its result.
---@param op opcost.Op
---@return number
function card.element_bytes(op)
  local tensor = op:input(1) or op:output(1)
  return tensor and tensor.bits > 0 and tensor.bits / 8 or 4
end

return card
