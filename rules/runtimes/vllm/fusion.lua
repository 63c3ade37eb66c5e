-- All that lies between two products is one kernel: a residual's addition with the norm after it, a rotary embedding,
-- or a gated activation, each with the quantising of its result.
local Card = require("cuda.card")
local grid = require("cuda.grid")
local loops = require("cuda.loops")

local rules = require("opcost.rules").new {}

-- From vLLM's layernorm_kernels.cu.
local MOST_THREADS = 1024 -- in the block of a row
local VECTOR = 8 -- elements that a thread loads at once
local NORM_PASSES = 2 -- one for the mean square, and one to scale

local REDUCES = { reduction = true, normalization = true }

---What the ops of a region do together.
---@class vllm.Loop
---@field kernels integer how many they would have started apart
---@field elements number of the largest result
---@field operations number
---@field row number? the length of the rows that it reduces, if it does

---@param region opcost.Region
---@param ctx opcost.Context
---@return vllm.Loop
local function loop_of(region, ctx)
  local loop = { kernels = 0, elements = 1, operations = 0.0 }
  for _, op in ipairs(region.ops) do
    local work = ctx:cost(op)
    if work.launches ~= 0 then
      loop.kernels = loop.kernels + 1
      loop.elements = math.max(loop.elements, work.geometry.elements or 0)
      loop.operations = loop.operations + (work.ops or 0)
      if REDUCES[work.family] then loop.row = math.max(work.geometry.reduced, 1) end
    end
  end
  return loop
end

---@param card cuda.Card
---@param loop vllm.Loop
---@return cuda.Kernel
local function kernel_of(card, loop)
  local weight = loop.operations / loop.elements
  if not loop.row then return loops.vectorized(card, loop.elements, weight) end
  local threads = math.min(MOST_THREADS, math.ceil(loop.row / VECTOR))
  local vectors = math.ceil(loop.row / (threads * VECTOR))
  return grid(card, {
    name = "fused norm",
    blocks = loop.elements / loop.row,
    threads = threads,
    instructions = vectors * VECTOR * weight * card.params.operation_instructions + card.params.block_sum_instructions,
    loads = NORM_PASSES * vectors,
    misses = vectors,
    chains = VECTOR,
  })
end

rules:fuse_region({
  start = { "reduction", "normalization", "elementwise" },
  grow = { "reduction", "normalization", "elementwise", "copy" },
}, function(region, ctx)
  local loop = loop_of(region, ctx)
  if loop.kernels < 2 then return nil end
  local kernel = kernel_of(Card.of(ctx, true), loop)
  return {
    kernel = kernel.name,
    compute_ns = kernel.compute_ns,
    stall_ns = kernel.stall_ns,
    overhead_ns = kernel.overhead_ns,
  }
end)

return rules
