-- Ops that move elements: views where they can be, and otherwise a copy of some kind.
local card = require("cuda.card")
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local operands = require("families.operands")
local strides = require("runtimes.gpu.strides")
local views = require("runtimes.gpu.views")
local WIDE_LOAD = hardware.WIDE_LOAD

local rules = require("opcost.rules").new {}

local THREADS = 128

---Every part gets as many blocks as the largest needs. Wide loads need contiguous parts with aligned rows.
---@param op opcost.Op
---@param work opcost.Work
---@param gpu gpu.Card
---@return gpu.Kernel
local function concat(op, work, gpu)
  local p, g, y = gpu.params, work.geometry, op.outputs[1]
  local aligned, contiguous, channels_last, largest = true, true, true, 0
  for _, part in ipairs(op.inputs) do
    if part.rank == y.rank and part.dtype == y.dtype and part.elements > 0 then
      local _, length, inner = operands.extents(part, g.axis or 0)
      aligned = aligned and length * inner * part.bits % (8 * WIDE_LOAD) == 0
      contiguous, largest = contiguous and not part.layout, math.max(largest, part.bytes)
      channels_last = channels_last and strides.has_channels_last(part)
    end
  end
  work.layout = channels_last and strides.follow_channels(op) or nil
  local each = WIDE_LOAD / card.element_bytes(op)
  local shape = { blocks = g.elements / each / THREADS, threads = THREADS, loads = 1, chains = 2 }
  if not (contiguous or work.layout) then
    shape.blocks, shape.instructions, shape.chains = g.elements / THREADS / 4, 4 * p.concat_view_instructions, 1
    shape.loads = 4
  elseif aligned then
    shape.blocks = largest * g.parts / WIDE_LOAD / THREADS / p.concat_loads
    shape.instructions, shape.lean = p.concat_instructions, true
  else
    shape.instructions = each * p.concat_instructions
  end
  return grid(gpu, shape)
end

---Constant padding fills the result and then copies the input into it.
---@param op opcost.Op
---@param work opcost.Work
---@param gpu gpu.Card
---@return gpu.Kernel
local function pad(op, work, gpu)
  local x, y = op.inputs[1], op.outputs[1]
  work.layout = strides.follow_channels(op)
  if x.elements == y.elements then return loops.copy(gpu, loops.view(x)) end
  if (op.attrs.mode or "constant") ~= "constant" then
    local instructions = gpu.params.reflect_instructions
    return grid(gpu, { blocks = y.elements / THREADS, threads = THREADS, instructions = instructions, loads = 1 })
  end
  launch.also(work, gpu, launch.pass(loops.vectorized(gpu, y.elements, 0), 0, y.bytes))
  return loops.strided(gpu, { elements = x.elements, bytes = x.bits / 8 })
end

rules:family("copy", function(op, work, ctx)
  if work.alias and op.inputs[1].weight then return work end
  local view = views.instead_of_copy(op, work, ctx)
  if view or work.alias then return view or work end
  local gpu, g = card.of(op, ctx), work.geometry
  local kernel
  if g.kind == "concat" and g.parts and op:output(1) then
    kernel = concat(op, work, gpu)
  elseif g.kind == "pad" and op:input(1) and op:output(1) then
    kernel = pad(op, work, gpu)
  elseif g.kind == "fill" or g.kind == "copy" then
    kernel = loops.vectorized(gpu, g.elements, 0)
  else
    kernel = loops.strided(gpu, { elements = g.elements, bytes = card.element_bytes(op) })
  end
  return launch.main(work, gpu, kernel)
end)

rules:family("view", views.reshape)

return rules
