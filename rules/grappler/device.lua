-- The rates that TensorFlow gives a device. The arithmetic is in its order: another would round differently.

local UNKNOWN_GIGAOPS, UNKNOWN_GPU_GIGAOPS = 1, 100
local PCIE_GB_PER_SEC, CPU_GB_PER_SEC, GPU_GB_PER_SEC = 12, 32, 100 -- where the properties give no bandwidth
local OPS_PER_MAC = 2

---@param rate number
---@param default number
---@return number
local function positive_or(rate, default)
  if rate > 0 then return rate end
  return default
end

--- Cores in a multiprocessor. TensorFlow compares the architecture as text, so "10.0" comes before "3".
---@param architecture string|number
---@return integer
local function lanes(architecture)
  local first = tostring(architecture):byte() or 0
  if first < ("3"):byte() then return 32 end
  if first < ("4"):byte() then return 192 end
  if first < ("6"):byte() then return 128 end
  return 64
end

--- JSON written from a protobuf has its 64-bit integers as strings, and leaves out zeros.
---@param properties table
---@param field string
---@return number
local function number(properties, field)
  return tonumber(properties[field] or 0) or error(("the device property '%s' must be a number"):format(field))
end

---@param properties table TensorFlow's DeviceProperties: `frequency` is in MHz and `bandwidth` in kB/s
---@return number gigaops
---@return number gb_per_sec
local function rates(properties)
  local cycles = number(properties, "num_cores") * 1.0 * number(properties, "frequency") * 1e-3
  local bandwidth = number(properties, "bandwidth") / 1e6
  if properties.type == "CPU" then
    return positive_or(cycles, UNKNOWN_GIGAOPS), positive_or(bandwidth, CPU_GB_PER_SEC)
  end
  if properties.type ~= "GPU" then return UNKNOWN_GIGAOPS, PCIE_GB_PER_SEC end
  local architecture = properties.environment and properties.environment.architecture
  if not architecture then return UNKNOWN_GPU_GIGAOPS, PCIE_GB_PER_SEC end
  if cycles <= 0 then error("a GPU with an architecture needs a positive num_cores and frequency") end
  return cycles * lanes(architecture) * OPS_PER_MAC, positive_or(bandwidth, GPU_GB_PER_SEC)
end

--- TensorFlow knows one rate for all arithmetic, and no cost of starting a kernel.
---@param device opcost.Device
---@return table
return function(device)
  local figures = { peaks = {}, launch_ns = 0 }
  if device.properties then
    figures.gigaops, figures.gb_per_sec = rates(device.properties)
    figures.intermediate_read_gb_per_sec, figures.intermediate_write_gb_per_sec = math.huge, math.huge
  end
  return figures
end
