-- The copies that have kernels of their own: concatenation and reflected padding. The others are loops.
local grid = require("cuda.grid")
local WIDE_LOAD = require("cuda.hardware").WIDE_LOAD

-- Chosen to match the measured times.
local THREADS = 128 -- in a block
local CONCAT_CHAINS = 2 -- independent chains of instructions in a thread
local STRIDED_PER_THREAD = 4 -- elements

local copies = {}

---Contiguous parts whose rows are whole wide loads. Every part gets as many blocks as the largest needs.
---@param card cuda.Card
---@param parts integer
---@param largest_bytes number
---@return cuda.Kernel
function copies.concat_aligned(card, parts, largest_bytes)
  return grid(card, {
    name = "aligned concat",
    blocks = largest_bytes * parts / WIDE_LOAD / THREADS / card.params.concat_loads,
    threads = THREADS,
    instructions = card.params.concat_instructions,
    loads = 1,
    chains = CONCAT_CHAINS,
    no_setup = true,
  })
end

---Other contiguous parts: a thread makes one wide load, and stores its elements one by one.
---@param card cuda.Card
---@param elements number
---@param element_bytes number
---@return cuda.Kernel
function copies.concat_unaligned(card, elements, element_bytes)
  local per_thread = WIDE_LOAD / element_bytes
  return grid(card, {
    name = "unaligned concat",
    blocks = elements / per_thread / THREADS,
    threads = THREADS,
    instructions = per_thread * card.params.concat_instructions,
    loads = 1,
    chains = CONCAT_CHAINS,
  })
end

---Parts of which one at least is a view.
---@param card cuda.Card
---@param elements number
---@return cuda.Kernel
function copies.concat_strided(card, elements)
  return grid(card, {
    name = "strided concat",
    blocks = elements / THREADS / STRIDED_PER_THREAD,
    threads = THREADS,
    instructions = STRIDED_PER_THREAD * card.params.concat_view_instructions,
    loads = STRIDED_PER_THREAD,
  })
end

---Padding with a reflected or repeated border: a thread to each result.
---@param card cuda.Card
---@param elements number of the result
---@return cuda.Kernel
function copies.reflect(card, elements)
  return grid(card, {
    name = "reflect",
    blocks = elements / THREADS,
    threads = THREADS,
    instructions = card.params.reflect_instructions,
    loads = 1,
  })
end

return copies
