-- PyTorch's loops over elements, which also make its copies.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local launch = require("runtimes.gpu.launch")
local strides = require("runtimes.gpu.strides")
local min, sqrt = math.min, math.sqrt
local LINE, SECTOR = hardware.LINE, hardware.SECTOR

local THREADS = 128 -- in a block; PyTorch's thread_constants.h
local VECTOR = 8 -- elements that a thread takes from contiguous operands

---@class gpu.View
---@field dims integer[]
---@field strides integer[]
---@field bytes number of an element
---@field repeats number? how often a broadcast reads it

local loops = {}

---Contiguous operands of one shape: a thread makes one wide load from each.
---@param gpu gpu.Card
---@param elements number
---@param weight number operations per element
---@return gpu.Kernel
function loops.vectorized(gpu, elements, weight)
  local p = gpu.params
  return grid(gpu, {
    blocks = elements / (THREADS * VECTOR), threads = THREADS, loads = 1, chains = p.vectorized_chains,
    instructions = VECTOR * weight * p.operation_instructions, lean = elements % (THREADS * VECTOR) == 0,
  })
end

---@param bytes number of an element
---@return integer elements that one thread of a strided loop takes
local function unrolled(bytes)
  return bytes >= 4 and 2 or 4
end

---Any other operands: a thread works out where each element lies, and waits for it before it goes to the next.
---@param gpu gpu.Card
---@param loop { elements: number, bytes: number, operands: integer?, weight: number? }
---@return gpu.Kernel
function loops.strided(gpu, loop)
  local p, each, operands = gpu.params, unrolled(loop.bytes), loop.operands or 1
  each = math.max(1, min(each, math.ceil(loop.elements / THREADS)))
  local instructions = p.index_instructions + operands * p.operand_instructions
    + (loop.weight or 0) * p.operation_instructions
  return grid(gpu, {
    blocks = loop.elements / (THREADS * each), threads = THREADS, instructions = each * instructions,
    loads = each * (operands > 2 and p.select_loads or 1),
  })
end

---A conversion between dtypes that has no kernel of its own, and looks both up for each element.
---@param gpu gpu.Card
---@param elements number
---@return gpu.Kernel
function loops.cast(gpu, elements)
  return loops.strided(gpu, { elements = elements, bytes = 2, operands = 2, weight = 1 })
end

---Slows a strided loop that writes in `order` while it reads across the rows of `tensor`. Each thread then needs its
---own cache line, and its own sector too unless the block comes back to it.
---@param kernel gpu.Kernel
---@param gpu gpu.Card
---@param view gpu.View
---@param order integer[]?
---@return gpu.Kernel
function loops.across(kernel, gpu, view, order)
  local dims, run, elements, pitch = view.dims, nil, 1.0, nil
  for i = #dims, 1, -1 do
    local axis = order and order[i] or i
    if dims[axis] > 1 and view.strides[axis] > 0 then
      pitch = pitch or view.strides[axis] * view.bytes
      if view.strides[axis] == 1 then run = elements end -- written between two neighbours in the input
    end
    elements = elements * dims[axis]
  end
  if not pitch or run == 1 then return kernel end
  local p = gpu.params
  run = run or elements
  local lines = p.line_cycles * min(1, pitch / LINE, run / (2 * SECTOR))
  local sectors = p.sector_cycles * min(1, pitch / (2 * SECTOR)) * min(1, run / (THREADS * unrolled(view.bytes)))
  local wait = elements * (view.repeats or 1) * sqrt(lines ^ 2 + sectors ^ 2) / (gpu.multiprocessors * gpu.ghz)
  local busy = sqrt(kernel.busy_ns ^ 2 + wait ^ 2)
  kernel.busy_ns, kernel.stall_ns = busy, sqrt((kernel.busy_ns + kernel.stall_ns) ^ 2 + wait ^ 2) - busy
  return kernel
end

---@param tensor opcost.Tensor
---@return gpu.View
function loops.view(tensor)
  local list, dims = strides.of(tensor)
  return { dims = dims, strides = list, bytes = tensor.bits / 8 }
end

---The kernel that makes a view contiguous.
---@param gpu gpu.Card
---@param view gpu.View
---@return gpu.Pass
function loops.copy(gpu, view)
  local elements = 1.0
  for _, dim in ipairs(view.dims) do elements = elements * dim end
  local kernel = strides.layout(view.dims, view.strides)
    and loops.across(loops.strided(gpu, { elements = elements, bytes = view.bytes }), gpu, view)
    or loops.vectorized(gpu, elements, 0)
  return launch.pass(kernel, elements * view.bytes, elements * view.bytes)
end

---Copies an operand first, for a kernel that takes only contiguous ones.
---@param work opcost.Work
---@param gpu gpu.Card
---@param tensor opcost.Tensor?
function loops.make_contiguous(work, gpu, tensor)
  if not (tensor and tensor.layout) then return end
  launch.also(work, gpu, loops.copy(gpu, loops.view(tensor)))
  launch.scratch(work, tensor.bytes)
end

---Adds a bias to a result where it lies.
---@param work opcost.Work
---@param gpu gpu.Card
---@param result opcost.Tensor
function loops.add_bias(work, gpu, result)
  local kernel = loops.strided(gpu, { elements = result.elements, bytes = result.bits / 8, operands = 2, weight = 1 })
  launch.also(work, gpu, launch.pass(kernel, result.bytes, result.bytes))
end

return loops
