-- What the formulas of this folder return, and its way to the core.
local kernels = {}

---@class cuda.Kernel
---@field name string
---@field compute_ns number the processors' time when the operands are in L2; it overlaps with memory traffic
---@field stall_ns number what is added to that when they are not
---@field overhead_ns number starting and ending the kernel, which overlaps with nothing; the launch is not included
---@field dtype string? of its products; float32 on the vector units by default
---@field read number? bytes; an op's main kernel needs none, since it moves the op's operands
---@field written number? bytes

---A copy of a kernel that has a job and traffic of its own.
---@param kernel cuda.Kernel
---@param name string
---@param read number bytes
---@param written number bytes
---@return cuda.Kernel
function kernels.moving(kernel, name, read, written)
  return {
    name = name,
    compute_ns = kernel.compute_ns,
    stall_ns = kernel.stall_ns,
    overhead_ns = kernel.overhead_ns,
    dtype = kernel.dtype,
    read = read,
    written = written,
  }
end

---A kernel that takes no time but its launch, such as one that clears a counter.
---@param name string
---@return cuda.Kernel
function kernels.empty(name)
  return { name = name, compute_ns = 0, stall_ns = 0, overhead_ns = 0 }
end

---A kernel that does next to nothing, such as one on a single value for each channel.
---@param card cuda.Card
---@param name string
---@return cuda.Kernel
function kernels.small(card, name)
  return { name = name, compute_ns = 0, stall_ns = 0, overhead_ns = card.params.small_kernel_cycles / card.ghz }
end

---The form that `work.kernels` and `ctx:time` take.
---@param kernel cuda.Kernel
---@return opcost.Kernel
function kernels.for_core(kernel)
  return {
    name = kernel.name,
    read = kernel.read,
    written = kernel.written,
    compute_ns = kernel.compute_ns,
    stall_ns = kernel.stall_ns,
    overhead_ns = kernel.overhead_ns,
  }
end

return kernels
