-- The device as the formulas see it: datasheet figures, scaled by the parameters.
local hardware = require("cuda.hardware")
local kernels = require("cuda.kernels")

-- For a device file that does not say. These are the A100's, from its datasheet.
local DEFAULT_CLOCK_MHZ = 1410
local DEFAULT_RESIDENT_THREADS = 2048

local FLOPS_PER_CYCLE = 256 -- of one multiprocessor since Ampere's consumer cards: 128 lanes of multiply-adds
local MHZ_PER_GHZ = 1000

local SHARED_PEAKS = { uint8 = "int8", uint4 = "int4" }

---Where the products of a dtype run.
---@class cuda.Units
---@field unit "matrix"|"vector"
---@field dtype string that they run in
---@field rated_peak number FLOPs a nanosecond, by the datasheet
---@field peak number the same at the clock that the card holds

---@class cuda.Card
---@field device opcost.Device
---@field params table<string, number>
---@field multiprocessors number
---@field ghz number cycles a nanosecond
---@field clock_share number of the datasheet's clock, which `ghz` and the peaks include
---@field capability number its compute capability; by default that of the card that the defaults were fitted to
---@field resident_threads number the most that one multiprocessor holds
---@field in_model boolean? other kernels run before and after
---@field ctx opcost.Context
---@field private known_units table<string, cuda.Units> by dtype
local Card = {}
Card.__index = Card

---@param device opcost.Device
---@param params table<string, number>
---@return cuda.Card
local function from_device(device, params)
  local ghz = (device.clock_mhz or DEFAULT_CLOCK_MHZ) / MHZ_PER_GHZ
  local extra = device.extra or {}
  return setmetatable({
    device = device,
    params = params,
    ghz = ghz,
    clock_share = 1,
    capability = device.compute_capability or hardware.HOPPER,
    multiprocessors = device.multiprocessors or math.ceil(device.gigaops / ghz / FLOPS_PER_CYCLE),
    resident_threads = extra.resident_threads or DEFAULT_RESIDENT_THREADS,
    known_units = {},
  }, Card)
end

local latest ---@type cuda.Card?

---Ops share a card for as long as it stays the same. Each reads the device and the parameter for itself, so the engine
---knows what its work depends on.
---@param ctx opcost.Context
---@param in_model boolean false for a kernel that is timed by itself, again and again
---@return cuda.Card
function Card.of(ctx, in_model)
  local device = ctx.device
  local clock_share = in_model and ctx.params.clock_share or 1
  if latest and latest.ctx == ctx and latest.device == device then
    if latest.in_model == in_model and latest.clock_share == clock_share then return latest end
  end

  local card = from_device(device, ctx.params)
  card.ctx = ctx
  card.in_model = in_model
  card.clock_share = clock_share
  card.ghz = card.ghz * clock_share
  latest = card
  return card
end

---For `rules:device`: the figures by which the core times a kernel.
---@param device opcost.Device
---@param params table<string, number>
---@return table
function Card.figures(device, params)
  local card = from_device(device, params)
  local cycles_per_ns = card.multiprocessors * card.ghz
  local evicting_bytes = (device.intermediate_bytes or 0) * params.l2_reach
  return {
    gb_per_sec = device.gb_per_sec * params.bandwidth_share,
    intermediate_read_gb_per_sec = cycles_per_ns * params.l2_read_bytes,
    intermediate_write_gb_per_sec = cycles_per_ns * params.l2_write_bytes,
    intermediate_bytes = math.floor(evicting_bytes),
    resident_bytes = math.floor(evicting_bytes * params.l2_sure_share),
    launch_ns = params.launch_ns,
    record_launch_ns = params.record_launch_ns,
    miss_ns = params.miss_ns,
    overlap_exponent = params.overlap_exponent,
  }
end

---The core's time for a kernel and its traffic, without the launch.
---@param kernel cuda.Kernel
---@return number ns
function Card:time(kernel)
  return self.ctx:time(kernels.for_core(kernel))
end

---The share of some data that has left L2 after so many bytes have passed through it.
---@param bytes number
---@return number
function Card:evicted(bytes)
  return self.ctx:evicted(bytes)
end

---Starting and ending a library's kernel. In a model its code has left the caches since it last ran.
---@param cycles number
---@return number ns
function Card:start_ns(cycles)
  local ns = cycles / self.ghz
  if self.in_model then return ns + self.params.code_fetch_ns end
  return ns
end

---How many blocks the whole device runs at once.
---@param threads number in a block
---@return number
function Card:resident_blocks(threads)
  return self.multiprocessors * self.resident_threads / threads
end

---Which generation's kernels the card runs. Ada and the cards before Ampere count as Ampere.
---@return "ampere"|"hopper"|"blackwell"|"small_blackwell"
function Card:generation()
  if self.capability >= hardware.SMALL_BLACKWELL then return "small_blackwell" end
  if self.capability >= hardware.BLACKWELL then return "blackwell" end
  if self.capability >= hardware.HOPPER then return "hopper" end
  return "ampere"
end

local NO_PEAKS = {}

---Without TF32 units, TF32 is plain float32. A dtype with no peak borrows that of float32.
---@param device opcost.Device
---@param dtype string
---@return "matrix"|"vector" unit, string dtype, number rated_peak
local function find_units(device, dtype)
  local peaks = device.peaks or NO_PEAKS
  local matrix = peaks.matrix or NO_PEAKS
  local vector = peaks.vector or NO_PEAKS
  local rated_as = SHARED_PEAKS[dtype] or dtype:match("^float[48]") or dtype
  if matrix[rated_as] and rated_as ~= "float32" then return "matrix", dtype, matrix[rated_as] end
  if vector[rated_as] then return "vector", dtype, vector[rated_as] end
  return "vector", "float32", vector.float32 or device.gigaops --[[@as number]]
end

---@param dtype string
---@return cuda.Units
function Card:units(dtype)
  local known = self.known_units
  if not known[dtype] then
    local unit, run_dtype, rated_peak = find_units(self.device, dtype)
    known[dtype] = { unit = unit, dtype = run_dtype, rated_peak = rated_peak, peak = rated_peak * self.clock_share }
  end
  return known[dtype]
end

return Card
