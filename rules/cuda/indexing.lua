-- Gathers and scatters: a thread waits for an index, and then for the element that it names.
local grid = require("cuda.grid")
local WIDE_LOAD = require("cuda.hardware").WIDE_LOAD

local LOADS_PER_ELEMENT = 2 -- the index, and then the element

-- From PyTorch's Indexing.cu and IndexKernelUtils.cu.
local FEW_ROWS = 16 -- so few are copied one after another
local ROW_THREADS = 256 -- in a block that copies a row, at most
local THREADS = 128 -- in a block of the other kernels
local PER_THREAD = 8 -- elements that each have an index of their own

local ROW_CHAINS = 2 -- independent chains of instructions in a thread; chosen to match the measured times

---@class cuda.Gather
---@field rows number
---@field row number adjacent elements in each
---@field elements number in all
---@field element_bytes number
---@field search_weight number? operations that find each element, in a lookup table

local indexing = {}

---Each element is found through an index of its own.
---@param card cuda.Card
---@param elements number
---@param search_weight number? operations that find each
---@return cuda.Kernel
function indexing.by_element(card, elements, search_weight)
  local search_instructions = (search_weight or 0) * card.params.operation_instructions
  return grid(card, {
    name = "index elements",
    blocks = elements / (THREADS * PER_THREAD),
    threads = THREADS,
    instructions = PER_THREAD * (card.params.gather_instructions + search_instructions),
    loads = LOADS_PER_ELEMENT * PER_THREAD,
    misses = PER_THREAD,
  })
end

---A thread takes the same element of every row.
---@param card cuda.Card
---@param gather cuda.Gather
---@return cuda.Kernel
local function few_rows(card, gather)
  return grid(card, {
    name = "gather few rows",
    blocks = gather.row / THREADS,
    threads = THREADS,
    instructions = gather.rows * card.params.gather_instructions,
    loads = LOADS_PER_ELEMENT * gather.rows,
    misses = gather.rows,
  })
end

---A block to each row, so that short rows are as slow as blocks can be started.
---@param card cuda.Card
---@param rows number
---@param row_loads number wide loads in each
---@return cuda.Kernel
local function aligned_rows(card, rows, row_loads)
  return grid(card, {
    name = "gather rows",
    blocks = rows * math.ceil(row_loads / ROW_THREADS),
    threads = math.min(row_loads, ROW_THREADS),
    instructions = card.params.gather_instructions,
    loads = LOADS_PER_ELEMENT,
    chains = ROW_CHAINS,
  })
end

---@param card cuda.Card
---@param gather cuda.Gather
---@return cuda.Kernel
function indexing.gather(card, gather)
  if gather.search_weight then return indexing.by_element(card, gather.elements, gather.search_weight) end
  if gather.rows <= FEW_ROWS and gather.row > 1 then return few_rows(card, gather) end
  local row_loads = gather.row * gather.element_bytes / WIDE_LOAD
  if row_loads % 1 == 0 then return aligned_rows(card, gather.rows, row_loads) end
  return indexing.by_element(card, gather.elements)
end

return indexing
