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
  work.compute_ns = kernel.compute_ns
  work.stall_ns = kernel.stall_ns
  work.overhead_ns = kernel.overhead_ns
  work.read = kernel.read
  work.written = kernel.written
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

local REDUCES = { reduction = true, softmax = true, normalization = true }

---An op record has no graph to plan. A loop or a reduction is generated, and any other op stays as it is.
---@param call gpu.Call
function generated.start_record(call)
  local family, geometry = call.work.family, call.geometry
  if not (family == "elementwise" or REDUCES[family]) then return end
  local is_loop = family == "elementwise" or geometry.kind == "batch"
  local loop = is_loop and { elements = geometry.elements } or triton.over_rows(geometry, geometry.inner > 1)
  loop.loads = 1
  loop.weight = (call.work.ops or 0) / math.max(loop.elements, 1)
  local loops = { loop }
  local rescales = not is_loop and family ~= "reduction"
  if rescales and triton.needs_second_pass(loop) then
    loop.read = call.operands.source.bytes
    table.insert(loops, 1, { elements = loop.elements, loads = 1, weight = loop.weight })
  end
  generated.start(call, loops)
end

return generated
