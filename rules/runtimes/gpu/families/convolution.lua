-- Convolutions. Float32 ones use TF32, as PyTorch does by default, and a bias is a second kernel.
local card = require("cuda.card")
local cudnn = require("cuda.cudnn")
local grid = require("cuda.grid")
local hardware = require("cuda.hardware")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local product = require("opcost.rules").product
local strides = require("runtimes.gpu.strides")
local WIDE_LOAD = hardware.WIDE_LOAD

local rules = require("opcost.rules").new {}

-- What cuDNN's heuristics choose, going by the names of the measured kernels.
local MANY_FILTERS = 512 -- as in a vision transformer's patch embedding
local SOME_CHANNELS = 64 -- up to this many float32 channels may be faster where they lie

---An input gradient, and so a transposed convolution, swaps the two sides and meets fewer taps for each result.
---@param op opcost.Op
---@param work opcost.Work
---@return gpu.Convolution
local function describe(op, work)
  local g = work.geometry
  local c = {
    batch = g.batch, groups = g.groups, from = g.in_channels // g.groups, to = g.out_channels // g.groups,
    sources = product(g.input), positions = product(g.output), taps = product(g.kernel),
    dtype = card.dtype(op, work, true), bytes = card.element_bytes(op), channels_last = strides.channels_last(op, g),
  }
  if g.pass == "input_gradient" then
    c.from, c.to, c.sources, c.positions = c.to, c.from, c.positions, c.sources
    c.taps = math.max(1, c.taps * c.sources / math.max(c.positions, 1))
  end
  return c
end

---@param gpu gpu.Card
---@param plan gpu.Plan
---@return number
local function duration(gpu, plan)
  local total = plan.kernel.busy_ns + plan.kernel.fixed_ns
  for _, pass in ipairs(plan.passes) do total = total + gpu.params.launch_ns + launch.time(gpu, pass) end
  return total
end

---@param gpu gpu.Card
---@param a gpu.Plan
---@param b gpu.Plan
---@return gpu.Plan
local function faster(gpu, a, b)
  return duration(gpu, a) <= duration(gpu, b) and a or b
end

---An image's few channels are padded for the matrix units only in 16 bits, and then for large filters that are many
---or that overlap.
---@param gpu gpu.Card
---@param c gpu.Convolution
---@return gpu.Plan
local function choose_for_image(gpu, c)
  local large = c.taps > 9
  if c.bytes >= 4 then return cudnn.direct(gpu, c) end
  if c.channels_last or large and c.to >= MANY_FILTERS then return cudnn.implicit(gpu, c) end
  local plan, overlapping = cudnn.direct(gpu, c), c.taps * c.positions > 2 * c.sources
  return large and overlapping and faster(gpu, plan, cudnn.implicit(gpu, c)) or plan
end

---@param gpu gpu.Card
---@param c gpu.Convolution
---@return gpu.Plan
local function choose(gpu, c)
  local on_matrix_units = gpu:units(c.dtype) == "matrix"
  if c.groups == 1 and c.taps == 1 and c.sources == c.positions then
    local plan = cudnn.pointwise(gpu, c)
    local ragged = not c.channels_last and c.positions > 1 and c.positions * c.bytes % WIDE_LOAD ~= 0
    return on_matrix_units and ragged and faster(gpu, plan, cudnn.implicit(gpu, c)) or plan
  end
  if not on_matrix_units then return cudnn.direct(gpu, c) end
  if c.groups == 1 and c.from * c.bytes <= WIDE_LOAD then return choose_for_image(gpu, c) end
  local plan = cudnn.implicit(gpu, c)
  if c.groups > 1 or c.channels_last or c.bytes < 4 then return plan end
  if c.taps > 1 then plan = faster(gpu, plan, cudnn.writing_planar(gpu, plan)) end
  return c.from > SOME_CHANNELS and plan or faster(gpu, plan, cudnn.direct(gpu, c))
end

---Where PyTorch hands a planar depthwise convolution to cuDNN, after its check_cudnn_depthwise_workload_with_filter.
---@param c gpu.Convolution
---@param g table
---@return boolean
local function tiled_depthwise(c, g)
  return c.dtype == "float16" and c.groups >= 32 and c.taps <= 25 and (g.input[#g.input] or 1) >= 7
    and (product(g.strides) == 1 or c.batch == 1)
end

---@param gpu gpu.Card
---@param c gpu.Convolution
---@param g table
---@return gpu.Kernel kernel, boolean adds_bias
local function depthwise(gpu, c, g)
  local p, results = gpu.params, 1.0 * c.batch * c.groups * c.to * c.positions
  local taps = c.taps * (c.taps > 25 and p.depthwise_large or 1)
  if c.channels_last then
    local reach = product(g.strides) ^ p.depthwise_stride_exponent -- neighbouring results share fewer of their inputs
    local each = 2 * WIDE_LOAD / c.bytes
    local tap = c.bytes < 4 and p.depthwise_half_instructions or p.depthwise_last_instructions
    return grid(gpu, {
      blocks = results / each / 128, threads = 128, instructions = each * taps * tap * reach,
      loads = math.sqrt(c.taps) * p.depthwise_last_loads, chains = 2,
    }), false
  elseif tiled_depthwise(c, g) then
    return grid(gpu, {
      blocks = results / 1024, threads = 256, instructions = 4 * c.taps * p.depthwise_tiled_instructions,
      loads = p.depthwise_tiled_loads, misses = 1, chains = 2,
    }), false
  end
  return grid(gpu, {
    blocks = results / 512, threads = 512, loads = p.depthwise_loads, misses = 1,
    instructions = p.depthwise_thread_instructions + taps * p.depthwise_instructions,
  }), true
end

rules:family("convolution", function(op, work, ctx)
  local gpu, g, c = card.of(op, ctx), work.geometry, describe(op, work)
  local adds_bias = false
  if c.groups > 1 and c.from == 1 then
    local kernel
    kernel, adds_bias = depthwise(gpu, c, g)
    launch.main(work, gpu, kernel)
  else
    local plan = choose(gpu, c)
    launch.main(work, gpu, plan.kernel)
    for _, pass in ipairs(plan.passes) do
      launch.also(work, gpu, pass)
      launch.scratch(work, pass.written)
    end
    work.memory_efficiency = gpu.params.product_bandwidth_share
  end
  if not c.channels_last then loops.make_contiguous(work, gpu, op:input(1)) end
  if g.bias and not adds_bias then loops.add_bias(work, gpu, op.outputs[1]) end
  work.layout = strides.follow_channels(op)
  return work
end)

return rules
