-- The kernels that Inductor generates in Triton: a loop over elements, which may also reduce rows of them.
local grid = require("cuda.grid")
local ceil, max = math.ceil, math.max

-- The usual sizes in Inductor's triton_heuristics.py.
local THREADS = 128 -- in a block
local BLOCK_ELEMENTS = 1024 -- that a block works on at once
local STRIDED_VALUES = 64 -- of each row among those, where a row's values are not adjacent

-- A longer row has left L2 before a kernel comes back to it: 64 KiB for each of a thousand blocks that run at once.
local LONGEST_CACHED_ROW = 16384 -- values

-- Estimates. The measured models are bound by memory, so they do not determine these.
local LOAD_INSTRUCTIONS = 3 -- to find, load and convert one value
local COMBINING_INSTRUCTIONS = 100 -- a thread's part in a sum across its block
local COMBINING_LOADS = 2 -- that sum waits at two barriers

local THREAD_ELEMENTS = BLOCK_ELEMENTS / THREADS

---@class cuda.Generated
---@field elements number that the loop runs over
---@field loads number for each element
---@field weight number operations for each element
---@field rows number? results of its reduction, if it has one
---@field strided boolean? the values of a row are not adjacent
---@field read number? bytes
---@field written number? bytes

local triton = {}

-- From Inductor's Reduction.num_splits: long rows are split among blocks where there are too few to fill the device.
local LONGEST_UNSPLIT_ROW = 8192 -- values
local FILLING_ROWS = 2 -- for each multiprocessor

---What the loop of a reduction, a softmax or a normalisation runs over.
---@param geometry table
---@param strided boolean? the values of a row are not adjacent
---@return table # the `elements`, `rows` and `strided` of a cuda.Generated
function triton.over_rows(geometry, strided)
  local elements = 1.0 * geometry.outer * geometry.reduced * geometry.inner
  if geometry.kind == "batch_training" then return { elements = elements, rows = geometry.reduced, strided = true } end
  return { elements = elements, rows = geometry.outer * geometry.inner, strided = strided }
end

---Whether a second kernel has to combine partial results.
---@param card cuda.Card
---@param loop cuda.Generated
---@return boolean
function triton.is_split(card, loop)
  if not loop.rows or loop.rows >= FILLING_ROWS * card.multiprocessors then return false end
  return loop.elements > loop.rows * LONGEST_UNSPLIT_ROW
end

---Whether applying a reduction's results to its rows has to read them from memory again.
---@param loop { elements: number, rows: number?, strided: boolean? }
---@return boolean
function triton.needs_second_pass(loop)
  return loop.strided or loop.elements > loop.rows * LONGEST_CACHED_ROW
end

---@param card cuda.Card
---@param loop cuda.Generated
---@return integer times that a block loads its elements
local function steps_of(card, loop)
  if not loop.rows then return 1 end
  if triton.is_split(card, loop) then return ceil(loop.elements / BLOCK_ELEMENTS / card:resident_blocks(THREADS)) end
  local length = loop.elements / max(loop.rows, 1)
  return max(1, ceil(length / (loop.strided and STRIDED_VALUES or BLOCK_ELEMENTS)))
end

---@param card cuda.Card
---@param loop cuda.Generated
---@return cuda.Kernel
function triton.kernel(card, loop)
  local steps = steps_of(card, loop)
  local per_element = loop.loads * LOAD_INSTRUCTIONS + loop.weight * card.params.operation_instructions
  local name, instructions, loads = "generated loop", steps * THREAD_ELEMENTS * per_element, steps
  if loop.rows then
    name = "generated reduction"
    instructions = instructions + COMBINING_INSTRUCTIONS
    loads = loads + COMBINING_LOADS
  end
  local kernel = grid(card, {
    name = name,
    blocks = loop.elements / (BLOCK_ELEMENTS * steps),
    threads = THREADS,
    instructions = instructions,
    loads = loads,
    misses = steps,
    chains = THREAD_ELEMENTS,
    no_setup = true, -- sizes and strides are compiled in
  })
  kernel.read, kernel.written = loop.read, loop.written
  return kernel
end

return triton
