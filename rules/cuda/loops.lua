-- Loops over elements, as PyTorch's TensorIterator runs them. They also make its copies, fills and casts.
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local ceil, max, min, sqrt = math.ceil, math.max, math.min, math.sqrt
local LINE, SECTOR = hardware.LINE, hardware.SECTOR

-- From PyTorch's thread_constants.h and CUDALoops.cuh.
local THREADS = 128 -- in a block
local VECTOR = 8 -- elements that a thread takes from contiguous operands
local WIDE_UNROLL = 2 -- elements that a thread of a strided loop takes, where they have 32 bits or more
local NARROW_UNROLL = 4 -- where they have fewer

-- Chosen to match the measured transposes.
local OWN_SECTOR_PITCH = 2 * SECTOR -- bytes between neighbouring threads' reads, from which they share no sector
local OWN_LINE_RUN = 64 -- elements written between two neighbours of the input, from which they share no line

---A tensor that a loop reads.
---@class cuda.View
---@field dims integer[]
---@field strides integer[] in elements
---@field element_bytes number
---@field repeats number? how often a broadcast reads it; once by default

---@class cuda.Loop
---@field elements number
---@field element_bytes number
---@field operands integer? 1 by default
---@field weight number? operations for each element; none by default

local loops = {}

---Contiguous operands of one shape: a thread makes one wide load from each.
---@param card cuda.Card
---@param elements number
---@param weight number operations for each element
---@return cuda.Kernel
function loops.vectorized(card, elements, weight)
  local per_block = THREADS * VECTOR
  return grid(card, {
    name = "vectorized loop",
    blocks = elements / per_block,
    threads = THREADS,
    instructions = VECTOR * weight * card.params.operation_instructions,
    loads = 1,
    chains = card.params.vectorized_chains,
    no_setup = elements % per_block == 0, -- no block has to check for the end
  })
end

---@param element_bytes number
---@return integer elements that one thread of a strided loop takes
local function unroll(element_bytes)
  return element_bytes >= hardware.FLOAT32 and WIDE_UNROLL or NARROW_UNROLL
end

---Any other operands: a thread works out where each element lies, and waits for it before it goes to the next.
---@param card cuda.Card
---@param loop cuda.Loop
---@return cuda.Kernel
function loops.strided(card, loop)
  local params = card.params
  local operands = loop.operands or 1
  local per_thread = max(1, min(unroll(loop.element_bytes), ceil(loop.elements / THREADS)))
  local indexing = params.index_instructions + operands * params.operand_instructions
  local arithmetic = (loop.weight or 0) * params.operation_instructions
  local loads = operands > 2 and params.select_loads or 1
  return grid(card, {
    name = "strided loop",
    blocks = loop.elements / (THREADS * per_thread),
    threads = THREADS,
    instructions = per_thread * (indexing + arithmetic),
    loads = per_thread * loads,
  })
end

---A conversion between dtypes that has no kernel of its own. Looking both dtypes up for each element makes it as slow
---as a 16-bit loop with two operands.
---@param card cuda.Card
---@param elements number
---@return cuda.Kernel
function loops.cast(card, elements)
  local loop = { elements = elements, element_bytes = hardware.FLOAT16, operands = 2, weight = 1 }
  local kernel = loops.strided(card, loop)
  kernel.name = "cast"
  return kernel
end

---How a loop that writes in `order` moves through a view.
---@param view cuda.View
---@param order integer[]?
---@return number? pitch bytes between the reads of neighbouring threads; nil if all read one element
---@return number? run elements written between two neighbours in the view; nil if it has no adjacent elements
---@return number elements
local function access_pattern(view, order)
  local pitch, run
  local elements = 1.0
  for i = #view.dims, 1, -1 do
    local axis = order and order[i] or i
    local stride = view.strides[axis]
    if view.dims[axis] > 1 and stride > 0 then
      pitch = pitch or stride * view.element_bytes
      if stride == 1 then run = elements end
    end
    elements = elements * view.dims[axis]
  end
  return pitch, run, elements
end

---Slows a strided loop down if its reads of `view` are not coalesced. Each thread then needs its own cache line, and
---its own sector too unless the block comes back to it.
---@param card cuda.Card
---@param kernel cuda.Kernel changed in place
---@param view cuda.View
---@param order integer[]? in which the result's dims lie, outermost first; their own by default
function loops.add_uncoalesced(card, kernel, view, order)
  local pitch, run, elements = access_pattern(view, order)
  if not pitch or run == 1 then return end
  run = run or elements
  local per_block = THREADS * unroll(view.element_bytes)
  local line_cycles = card.params.line_cycles * min(1, pitch / LINE, run / OWN_LINE_RUN)
  local sector_cycles = card.params.sector_cycles * min(1, pitch / OWN_SECTOR_PITCH) * min(1, run / per_block)
  local reads = elements * (view.repeats or 1)
  local wait_ns = reads * sqrt(line_cycles ^ 2 + sector_cycles ^ 2) / (card.multiprocessors * card.ghz)

  local warm_ns = sqrt(kernel.compute_ns ^ 2 + wait_ns ^ 2)
  local cold_ns = sqrt((kernel.compute_ns + kernel.stall_ns) ^ 2 + wait_ns ^ 2)
  kernel.compute_ns = warm_ns
  kernel.stall_ns = cold_ns - warm_ns
end

return loops
