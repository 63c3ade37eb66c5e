-- Gathers and scatters: a thread waits for an index, and then for the element that it names.
local card = require("cuda.card")
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local views = require("runtimes.gpu.views")
local WIDE_LOAD = hardware.WIDE_LOAD

local rules = require("opcost.rules").new {}

-- From PyTorch's Indexing.cu and IndexKernelUtils.cu.
local FEW_ROWS = 16 -- so few are copied one after another
local ROW_THREADS = 256
local SCATTERED_THREADS, SCATTERED_EACH = 128, 8

---@param gpu gpu.Card
---@param elements number
---@return gpu.Kernel
local function by_element(gpu, elements)
  return grid(gpu, {
    blocks = elements / (SCATTERED_THREADS * SCATTERED_EACH), threads = SCATTERED_THREADS,
    instructions = SCATTERED_EACH * gpu.params.gather_instructions, loads = 2 * SCATTERED_EACH, misses = SCATTERED_EACH,
  })
end

---@param gpu gpu.Card
---@param g table
---@param bytes number of an element
---@return gpu.Kernel
local function gather(gpu, g, bytes)
  local instructions, loads = gpu.params.gather_instructions, g.row * bytes / WIDE_LOAD
  if g.rows <= FEW_ROWS and g.row > 1 then
    return grid(gpu, {
      blocks = g.row / SCATTERED_THREADS, threads = SCATTERED_THREADS, instructions = g.rows * instructions,
      loads = 2 * g.rows, misses = g.rows,
    })
  end
  if loads % 1 ~= 0 then return by_element(gpu, g.elements) end
  -- A block to each row, so that short rows are as slow as blocks can be started.
  return grid(gpu, {
    blocks = g.rows * math.ceil(loads / ROW_THREADS), threads = math.min(loads, ROW_THREADS), chains = 2,
    instructions = instructions, loads = 2,
  })
end

rules:family("gather", function(op, work, ctx)
  if views.select(op, work) then return work end
  local gpu, g, bytes = card.of(op, ctx), work.geometry, op.outputs[1].bits / 8
  -- The rows of a small table are fetched once, however often they are picked.
  local table_bytes = g.table_elements * bytes
  if type(work.read) == "number" and table_bytes < work.read then
    work.read = table_bytes + (work.read - table_bytes) * gpu:evicted(table_bytes)
  end
  return launch.main(work, gpu, gather(gpu, g, bytes))
end)

rules:family("scatter", function(op, work, ctx)
  local gpu, g, y = card.of(op, ctx), work.geometry, op:output(1)
  if g.in_place or not y then return launch.main(work, gpu, by_element(gpu, g.elements)) end
  local bytes = g.elements * y.bits / 8
  launch.also(work, gpu, launch.pass(by_element(gpu, g.elements), bytes, bytes))
  return launch.main(work, gpu, loops.vectorized(gpu, y.elements, 0))
end)

return rules
