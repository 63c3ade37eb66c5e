-- Puts kernels into an op's work. The main one becomes an efficiency, so that a rule above can still change the counts.
local launch = {}

---A kernel that an op starts beside its main one.
---@class gpu.Pass: gpu.Kernel
---@field read number bytes
---@field written number bytes

---@param kernel gpu.Kernel
---@param read number bytes
---@param written number bytes
---@return gpu.Pass
function launch.pass(kernel, read, written)
  return setmetatable({ read = read, written = written }, { __index = kernel }) --[[@as gpu.Pass]]
end

---Makes `kernel` the one that does the work's counts and traffic.
---@param work opcost.Work
---@param gpu gpu.Card
---@param kernel gpu.Kernel
---@return opcost.Work
function launch.main(work, gpu, kernel)
  local operations = 2.0 * (work.macs or 0) + (work.ops or 0)
  if operations > 0 and kernel.busy_ns > 0 then
    local peak
    work.unit, work.dtype, peak = gpu:units(kernel.dtype or "float32")
    work.compute_efficiency = operations / peak / kernel.busy_ns
  else
    work.compute_ns = kernel.busy_ns
  end
  work.stall_ns = kernel.stall_ns
  work.overhead_ns = (work.overhead_ns or 0) + (kernel.fixed_ns or 0)
  return work
end

---Changes the main kernel of finished work in proportion, which keeps what the layers above have made of it.
---@param work opcost.Work
---@param from gpu.Kernel
---@param to gpu.Kernel
---@return opcost.Work
function launch.rescale(work, from, to)
  if from.busy_ns > 0 then work.compute_efficiency = work.compute_efficiency * from.busy_ns / to.busy_ns end
  work.stall_ns = to.stall_ns
  return work
end

---The time of a pass, less its launch. Its operands have just been used, so they are in L2 as far as they fit.
---@param gpu gpu.Card
---@param pass gpu.Pass
---@return number
function launch.time(gpu, pass)
  local power, traffic = gpu.params.overlap_exponent, pass.read + pass.written
  local missed, read_rate, write_rate = gpu:evicted(traffic), gpu:cache_rates()
  local overlapped = (pass.busy_ns + missed * pass.stall_ns) ^ power + (missed * traffic / gpu:memory_rate()) ^ power
    + (pass.read / read_rate) ^ power + (pass.written / write_rate) ^ power
  return overlapped ^ (1 / power) + (pass.fixed_ns or 0)
end

---Adds a pass before or after the main kernel.
---@param work opcost.Work
---@param gpu gpu.Card
---@param pass gpu.Pass
---@param count number? 1 by default
function launch.also(work, gpu, pass, count)
  work.launches = (work.launches or 1) + (count or 1)
  work.overhead_ns = (work.overhead_ns or 0) + (count or 1) * launch.time(gpu, pass)
end

---Adds kernels that do next to nothing, such as those on one value for each channel.
---@param work opcost.Work
---@param gpu gpu.Card
---@param count number
function launch.small(work, gpu, count)
  work.launches = (work.launches or 1) + count
  work.overhead_ns = (work.overhead_ns or 0) + count * gpu.params.small_kernel_cycles / gpu.ghz
end

---Adds memory that the op holds while it runs.
---@param work opcost.Work
---@param bytes number
function launch.scratch(work, bytes)
  work.workspace_bytes = (work.workspace_bytes or 0) + bytes
end

return launch
