-- A CPU as the formulas see it, and the time of a kernel on its threads.

-- For a device file that does not say.
local DEFAULT_CLOCK_MHZ = 2500
local DEFAULT_CORE_CACHE_BYTES = 1 << 20

local MHZ_PER_GHZ = 1000
local FLOPS_PER_LANE = 4 -- in a cycle: two units that each do a multiply-add
local FLOAT32_BYTES = 4
local RESIDENT_SHARE = 0.5 -- of the shared cache's reach: the traffic after which all data is still there

-- A further thread joins a kernel for each so many cycles of work. It is the cost model of onnxruntime's thread pool.
local CYCLES_PER_THREAD = 100000

---@class cpu.Kernel
---@field name string
---@field cycles number of one core, with the data in its first cache
---@field tasks number? the most threads that can share it

---@class cpu.Cores
---@field params table<string, number>
---@field threads integer
---@field ghz number cycles a nanosecond
---@field lanes integer float32 values in a vector
---@field macs_per_cycle number of one core, in float32
---@field private device opcost.Device
local Cores = {}
Cores.__index = Cores

---@param device opcost.Device
---@param params table<string, number>
---@return cpu.Cores
function Cores.new(device, params)
  local cores = device.multiprocessors or 1
  local stated_ghz = (device.clock_mhz or DEFAULT_CLOCK_MHZ) / MHZ_PER_GHZ
  local vector_peaks = device.peaks and device.peaks.vector or {}
  local flops_per_cycle = (vector_peaks.float32 or device.gigaops) / cores / stated_ghz
  local vector_bytes = device.extra and device.extra.vector_bytes
  local lanes = vector_bytes and vector_bytes / FLOAT32_BYTES or flops_per_cycle / FLOPS_PER_LANE
  local threads = params.threads >= 1 and math.min(params.threads, cores) or cores
  return setmetatable({
    device = device,
    params = params,
    threads = math.floor(threads),
    ghz = stated_ghz * params.clock_ratio,
    lanes = math.max(math.floor(lanes + 0.5), 1),
    macs_per_cycle = flops_per_cycle / 2,
  }, Cores)
end

---@return number FLOPs a nanosecond, of all the threads
function Cores:peak()
  return 2 * self.macs_per_cycle * self.ghz * self.threads
end

---@param threads number
---@return number bytes a nanosecond that they get from main memory
function Cores:bandwidth(threads)
  local whole = self.device.gb_per_sec * self.params.bandwidth_ratio
  if threads >= (self.device.multiprocessors or 1) then return whole end
  return math.min(threads * self.params.core_gb_per_sec, whole)
end

---For `rules:device`. The core follows data through the shared cache, and `Cores:run` charges for the caches' speeds.
---@param device opcost.Device
---@param params table<string, number>
---@return table
function Cores.figures(device, params)
  local cores = Cores.new(device, params)
  local evicting_bytes = (device.intermediate_bytes or 0) * params.l3_reach
  return {
    peaks = { vector = { float32 = cores:peak() } },
    gb_per_sec = cores:bandwidth(cores.threads),
    intermediate_bytes = math.floor(evicting_bytes),
    resident_bytes = math.floor(evicting_bytes * RESIDENT_SHARE),
    launch_ns = params.launch_ns,
    record_launch_ns = params.record_launch_ns,
  }
end

---The cycles that moving a kernel's operands takes. What does not fit its threads' own caches is in the shared one.
---@param bytes number
---@return number
function Cores:traffic_cycles(bytes)
  local extra = self.device.extra or {}
  local own_bytes = math.min(bytes, self.threads * (extra.core_cache_bytes or DEFAULT_CORE_CACHE_BYTES))
  return own_bytes / self.params.l2_bytes + (bytes - own_bytes) / self.params.l3_bytes
end

---@param kernel cpu.Kernel
---@param bytes number that it reads and writes
---@return number ns with its operands in the caches
---@return number threads that share it
function Cores:run(kernel, bytes)
  local params = self.params
  local cycles = kernel.cycles + self:traffic_cycles(bytes)
  local threads = math.min(self.threads, kernel.tasks or math.huge, cycles / CYCLES_PER_THREAD)
  if threads <= 1 then return cycles / self.ghz, 1 end
  return cycles / self.ghz / threads ^ params.thread_exponent + params.fork_ns, threads
end

return Cores
