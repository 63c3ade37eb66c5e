-- Attention by PyTorch's "math" back end: two products in float32, with the scores in memory between them.
local cublas = require("cuda.cublas")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local reduce = require("cuda.reduce")
local softmax = require("cuda.softmax")
local strides = require("runtimes.gpu.strides")
local FLOAT32 = require("cuda.hardware").FLOAT32

local BOOL = 1 -- bytes
local TRIANGLE_KERNELS = 5 -- that build a causal mask; counted in the measured ops

local unfused = {}

---An operand becomes float32, is repeated or copied where need be, and is scaled.
---@param call gpu.Call
---@param role "query"|"key"|"value"
local function prepare(call, role)
  local card, geometry, element_bytes = call.card, call.geometry, call:element_bytes()
  local length = role == "query" and geometry.q_length or geometry.kv_length
  local elements = 1.0 * geometry.batch * geometry.heads * length * geometry.head_size
  local bytes = elements * FLOAT32
  local copy = loops.strided(card, { elements = elements, element_bytes = FLOAT32 })
  if element_bytes < FLOAT32 then
    call:before(kernels.moving(copy, "widen " .. role, elements * element_bytes, bytes))
  end

  local tensor = call.operands[role]
  if role ~= "query" and geometry.kv_heads ~= geometry.heads then
    local grouped_bytes = bytes * geometry.kv_heads / math.max(geometry.heads, 1)
    call:before(kernels.moving(copy, "repeat " .. role, grouped_bytes, bytes))
  elseif geometry.batch > 1 and strides.is_strided(tensor) then
    call:before(kernels.moving(copy, "copy " .. role, bytes, bytes))
  end

  if role ~= "value" then
    call:before(kernels.moving(loops.vectorized(card, elements, 1), "scale " .. role, bytes, bytes))
  end
  call:scratch(bytes)
end

---For each head, a product with a row for each query.
---@param call gpu.Call
---@param name string
---@param columns integer
---@param depth integer
---@return cuda.Kernel
local function product(call, name, columns, depth)
  local geometry = call.geometry
  local bytes = math.max(call:element_bytes(), FLOAT32)
  local heads, rows = 1.0 * geometry.batch * geometry.heads, geometry.q_length
  local kernel = cublas.gemm(call.card, {
    batch = heads,
    m = rows,
    n = columns,
    k = depth,
    dtype = bytes > FLOAT32 and "float64" or "float32",
    element_bytes = bytes,
  })
  return kernels.moving(kernel, name, heads * (rows + columns) * depth * bytes, heads * rows * columns * bytes)
end

---@param call gpu.Call
---@param scores number
---@param strided_mask opcost.Tensor?
local function add_mask(call, scores, strided_mask)
  local card = call.card
  if call.geometry.causal then call:before(kernels.small(card, "build causal mask"), TRIANGLE_KERNELS) end
  local add = loops.strided(card, { elements = scores, element_bytes = FLOAT32, operands = 2 })
  if strided_mask then
    local view = strides.view(strided_mask)
    view.repeats = scores / math.max(strided_mask.elements, 1)
    loops.add_uncoalesced(card, add, view)
  end
  call:before(kernels.moving(add, "add mask", scores * FLOAT32, scores * FLOAT32))
end

---The kernels after the softmax, which give zeros for a row that is masked throughout.
---@param card cuda.Card
---@param queries number of all heads
---@param keys number
---@return cuda.Kernel[]
function unfused.safeguards(card, queries, keys)
  local rows = { outer = queries, reduced = keys, inner = 1, element_bytes = FLOAT32, weight = 1 }
  local scores = queries * keys
  local bytes, flag_bytes = scores * FLOAT32, scores * BOOL
  local select = loops.strided(card, { elements = scores, element_bytes = FLOAT32, operands = 2 })
  return {
    kernels.moving(loops.vectorized(card, scores, 1), "find masked scores", bytes, flag_bytes),
    kernels.moving(reduce.reduction(card, rows), "find masked rows", flag_bytes, 0),
    kernels.small(card, "make a zero"),
    kernels.moving(select, "zero masked rows", bytes, bytes),
  }
end

---The back end returns the scores too, in the operands' dtype.
---@param card cuda.Card
---@param scores number
---@param element_bytes number
---@return cuda.Kernel
function unfused.narrow_scores(card, scores, element_bytes)
  return kernels.moving(loops.vectorized(card, scores, 1), "narrow scores", scores * FLOAT32, scores * element_bytes)
end

---@param call gpu.Call
---@param queries number of all heads
local function safe_softmax(call, queries)
  local card, keys = call.card, call.geometry.kv_length
  local rows = { outer = queries, reduced = keys, inner = 1, element_bytes = FLOAT32 }
  local bytes = queries * keys * FLOAT32
  call:before(kernels.moving(softmax(card, rows), "softmax", bytes, bytes))
  for _, kernel in ipairs(unfused.safeguards(card, queries, keys)) do call:before(kernel) end
  call:scratch(2 * bytes + queries * keys * BOOL) -- the scores before and after
end

---@param call gpu.Call
---@param geometry cuda.Attention
---@param strided_mask opcost.Tensor? the mask, if its rows are not adjacent
function unfused.start(call, geometry, strided_mask)
  local card, element_bytes = call.card, call:element_bytes()
  local queries = 1.0 * geometry.batch * geometry.heads * geometry.q_length
  local scores = queries * geometry.kv_length
  prepare(call, "query")
  prepare(call, "key")
  prepare(call, "value")

  call:before(product(call, "score product", geometry.kv_length, geometry.head_size))
  if geometry.causal or geometry.mask then add_mask(call, scores, strided_mask) end
  safe_softmax(call, queries)

  -- The core follows only an op's own operands through the cache, and the scores are not among them. So it is asked
  -- for the product's time with the scores' traffic, which the traffic of the operands then overlaps.
  local weighted_sum = product(call, "value product", geometry.value_size, geometry.kv_length)
  weighted_sum.compute_ns = card:time(weighted_sum)
  weighted_sum.stall_ns, weighted_sum.overhead_ns = 0, 0
  call:main(weighted_sum)

  if element_bytes < FLOAT32 then
    call:after(unfused.narrow_scores(card, scores, element_bytes))
    call:after(kernels.small(card, "narrow result"))
  end
end

return unfused
