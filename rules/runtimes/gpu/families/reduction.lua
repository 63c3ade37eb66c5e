-- Reductions and softmax, and the scans and sorts that borrow from them.
local card = require("cuda.card")
local grid = require("cuda.grid")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local rows = require("cuda.rows")
local ceil, log, max = math.ceil, math.log, math.max

local rules = require("opcost.rules").new {}

local PLAIN = { sum = true, mean = true, product = true, logical = true } -- the rest also compare or square
local SCAN_THREADS = 512

---Whether the values of one result lie in several runs, as when images are reduced to their channels.
---@param x opcost.Tensor
---@param g table
---@return boolean
local function scattered(x, g)
  if g.inner > 1 then return false end
  local dims, run = x:dims(), 1
  for i = #dims, 1, -1 do
    if run >= g.reduced then break end
    run = run * dims[i]
  end
  return run ~= g.reduced
end

rules:family("reduction", function(op, work, ctx)
  local gpu, g, x = card.of(op, ctx), work.geometry, op.inputs[1]
  local shape = {
    outer = g.outer, reduced = g.reduced, inner = g.inner, bytes = card.element_bytes(op),
    weight = PLAIN[g.kind] and 1 or 2, scattered = scattered(x, g),
  }
  local kernel, split = rows.reduce(gpu, shape)
  if split then work.launches = 2 end
  return launch.main(work, gpu, kernel)
end)

rules:family("softmax", function(op, work, ctx)
  local gpu, g, x = card.of(op, ctx), work.geometry, op.inputs[1]
  local shape = { outer = g.outer, reduced = g.reduced, inner = g.inner, bytes = card.element_bytes(op) }
  local kernel, passes = rows.softmax(gpu, shape)
  loops.make_contiguous(work, gpu, x)
  work.read = { passes * x.bytes }
  return launch.main(work, gpu, kernel)
end)

-- A block walks along each row; along any other axis, one thread does.
rules:family("scan", function(op, work, ctx)
  local gpu, g = card.of(op, ctx), work.geometry
  local p, along = gpu.params, g.inner == 1
  local steps = along and ceil(g.length / SCAN_THREADS) or g.length
  return launch.main(work, gpu, grid(gpu, {
    blocks = g.outer * ceil(g.inner / SCAN_THREADS), threads = SCAN_THREADS, loads = steps,
    instructions = steps * (along and p.block_sum_instructions or p.moments_instructions),
  }))
end)

-- A radix selection or sort makes a strided pass over the keys for each of their bytes.
rules:family("sort", function(op, work, ctx)
  local gpu, g, bytes = card.of(op, ctx), work.geometry, card.element_bytes(op)
  local elements = g.rows * g.length
  local pass = loops.strided(gpu, { elements = elements, bytes = bytes, weight = log(max(g.k, 2), 2) })
  launch.also(work, gpu, launch.pass(pass, elements * bytes, g.rows * g.k * bytes), ceil(bytes))
  return launch.main(work, gpu, pass)
end)

return rules
