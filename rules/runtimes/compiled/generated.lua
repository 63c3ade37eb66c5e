-- Starts the kernels that Inductor puts in the place of eager ones.
local backend = require("runtimes.gpu.attention_backend")
local kernels = require("cuda.kernels")
local triton = require("cuda.triton")

local generated = {}

---Drops the kernels that `gpu` has started. The new one's time does not follow from the op's own counts.
---@param call gpu.Call
---@param kernel cuda.Kernel
local function replace_kernels(call, kernel)
  local work = call.work
  call:restart()
  work.launches = 1
  work.kernel = kernel.name
  work.compute_ns, work.stall_ns, work.overhead_ns = kernel.compute_ns, kernel.stall_ns, kernel.overhead_ns
  work.read, work.written = kernel.read, kernel.written
end

---@param call gpu.Call
---@param loops cuda.Generated[] the main kernel's first
function generated.start(call, loops)
  local card = call.card
  replace_kernels(call, triton.kernel(card, loops[1]))
  call.work.memory_efficiency = card.params.triton_bandwidth_share
  for i, loop in ipairs(loops) do
    if i > 1 then call:before(triton.kernel(card, loop)) end
    if triton.is_split(card, loop) then call:after(kernels.small(card, "combine partial results")) end
  end
end

---@param call gpu.Call the last product of attention that was spelt out
---@param geometry table of the attention
function generated.start_attention(call, geometry)
  call.geometry, call.operands = geometry, {}
  local name = backend.choose(call, geometry.mask)
  replace_kernels(call, backend.kernel(call, geometry, name))
end

---@param geometry table of a reduction, a softmax or a normalisation
---@param strided boolean? the values of a row are not adjacent
---@return compiled.Shape
function generated.rows_of(geometry, strided)
  local elements = 1.0 * geometry.outer * geometry.reduced * geometry.inner
  if geometry.kind == "batch_training" then return { elements = elements, rows = geometry.reduced, strided = true } end
  return { elements = elements, rows = geometry.outer * geometry.inner, strided = strided }
end

local REDUCES = { reduction = true, softmax = true, normalization = true }

---An op record has no graph to plan. A loop or a reduction is generated, and any other op stays as it is.
---@param call gpu.Call
function generated.start_record(call)
  local family, geometry = call.work.family, call.geometry
  if not (family == "elementwise" or REDUCES[family]) then return end
  local is_loop = family == "elementwise" or geometry.kind == "batch"
  local shape = is_loop and { elements = geometry.elements } or generated.rows_of(geometry, geometry.inner > 1)
  local weight = (call.work.ops or 0) / math.max(shape.elements, 1)
  local first = { elements = shape.elements, rows = shape.rows, strided = shape.strided, loads = 1, weight = weight }
  local loops = { first }
  if not is_loop and family ~= "reduction" and triton.needs_second_pass(shape) then
    first.read = call.operands.source.bytes
    table.insert(loops, 1, { elements = shape.elements, loads = 1, weight = weight })
  end
  generated.start(call, loops)
end

return generated
