-- Pools and resizes: a thread to each result, which spends most of its time on working out its window.
local card = require("cuda.card")
local grid = require("cuda.grid")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local product = require("opcost.rules").product
local strides = require("runtimes.gpu.strides")

local rules = require("opcost.rules").new {}

local THREADS, PLANE_THREADS = 256, 1024
local INDEX_BYTES = 8
local NEAREST_EACH = 4 -- channels for one thread

rules:family("pool", function(op, work, ctx)
  local gpu, g, p = card.of(op, ctx), work.geometry, ctx.params
  local results, taps = product(g.batch, g.channels, g.gradient and g.input or g.output), product(g.kernel)
  local instructions = p.average_pool_instructions + taps * p.average_tap_instructions
  if g.kind == "max" then
    instructions = p.max_pool_instructions + taps * p.max_tap_instructions
    -- PyTorch always writes where each maximum was.
    work.written = op.outputs[1].bytes + results * INDEX_BYTES
    launch.scratch(work, op:output(2) and 0 or results * INDEX_BYTES)
  end
  if not strides.channels_last(op, g) then loops.make_contiguous(work, gpu, op:input(1)) end
  work.layout = strides.follow_channels(op)
  return launch.main(work, gpu, grid(gpu, {
    blocks = results / THREADS, threads = THREADS, instructions = instructions,
    loads = p.pool_row_loads * math.sqrt(taps), misses = 1,
  }))
end)

rules:family("resize", function(op, work, ctx)
  local gpu, g = card.of(op, ctx), work.geometry
  local p, planes = gpu.params, #g.output > 2 and g.output[1] * g.output[2] or 1
  work.layout = strides.follow_channels(op)
  if g.taps > 1 and not strides.channels_last(op, g) then
    -- A thread takes one position through every plane, so that small images leave most of the device idle.
    local positions = g.elements / math.max(planes, 1)
    return launch.main(work, gpu, grid(gpu, {
      blocks = positions / PLANE_THREADS, threads = math.min(positions, PLANE_THREADS), loads = planes,
      instructions = planes * g.taps * p.interpolate_instructions,
    }))
  end
  -- Whole sectors are fetched, skipped columns included.
  local x = op.inputs[1]
  work.read = { math.min(x.bytes, 2 * g.elements * g.taps * x.bits / 8) }
  return launch.main(work, gpu, grid(gpu, {
    blocks = g.elements / (THREADS * NEAREST_EACH), threads = THREADS, loads = NEAREST_EACH,
    misses = NEAREST_EACH * math.min(1, x.elements / math.max(g.elements, 1)) ^ 0.5,
    instructions = NEAREST_EACH * (p.nearest_instructions + (g.taps - 1) * p.interpolate_instructions),
  }))
end)

return rules
