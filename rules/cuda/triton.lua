-- The kernels that Inductor generates in Triton: a loop over elements, which may also reduce rows of them.
local grid = require("cuda.grid")
local ceil, max = math.ceil, math.max

-- The usual sizes in Inductor's triton_heuristics.py.
local THREADS = 128 -- in a block
local BLOCK_ELEMENTS = 1024 -- that a block works on at once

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

---Whether a second kernel has to combine partial results.
---@param card cuda.Card
---@param loop cuda.Generated
---@return boolean
function triton.is_split(card, loop)
  if not loop.rows or loop.rows >= FILLING_ROWS * card.multiprocessors then return false end
  return loop.elements > loop.rows * LONGEST_UNSPLIT_ROW
end

---@param card cuda.Card
---@param loop cuda.Generated
---@return integer times that a block loads its elements
local function steps_of(card, loop)
  if not loop.rows or loop.strided or triton.is_split(card, loop) then return 1 end
  return max(1, ceil(loop.elements / max(loop.rows, 1) / BLOCK_ELEMENTS))
end

---@param card cuda.Card
---@param loop cuda.Generated
---@return cuda.Kernel
function triton.kernel(card, loop)
  local params = card.params
  local steps = steps_of(card, loop)
  local per_element = loop.loads * params.triton_load_instructions + loop.weight * params.triton_operation_instructions
  local combining = loop.rows and params.triton_sum_instructions or 0
  local kernel = grid(card, {
    name = loop.rows and "generated reduction" or "generated loop",
    blocks = loop.elements / (BLOCK_ELEMENTS * steps),
    threads = THREADS,
    instructions = steps * THREAD_ELEMENTS * per_element + combining,
    loads = steps,
    chains = THREAD_ELEMENTS,
    no_setup = true, -- sizes and strides are compiled in
  })
  kernel.read, kernel.written = loop.read, loop.written
  return kernel
end

return triton
