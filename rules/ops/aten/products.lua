-- Matrix products.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local ceil_divide = require("shapes.dims").ceil_divide
local composite = require("families.composite")
local define = require("ops.aten.common.forms").define
local einsum = require("families.einsum")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")

local rules = api.new { dialect = "aten" }
local input, output, optional = arguments.input, arguments.output, arguments.optional

---The product of two inputs. Their strides say how they lie in memory.
---@param op opcost.Op
---@param first integer the position of the left one
---@param geometry table
---@return opcost.Work
local function multiply(op, first, geometry)
  geometry.fixed_layout = true
  geometry.dtype = input(op, first).dtype
  return product.of(op, input(op, first), input(op, first + 1), geometry)
end

rules:cost(define("matmul linalg_matmul mm bmm mv dot vdot _int_mm", function(op)
  return multiply(op, 1, {})
end))

rules:cost(define("linear", function(op)
  return multiply(op, 1, { transpose_b = true, bias = optional(op, "bias") })
end))

rules:cost(define("addmm(_) baddbmm(_) addbmm(_) addmv(_) _addmm_activation", function(op)
  local geometry = {}
  if op.attrs.beta ~= 0 then geometry.bias = input(op, 1) end
  if op.type == "_addmm_activation" then geometry.epilogue = op.attrs.use_gelu and p.gelu_tanh or p.compare end
  local work = multiply(op, 2, geometry)
  if not geometry.bias then
    work.read = work.read or {}
    work.read[1] = 0
  end
  return work
end))

rules:cost(define("_scaled_mm _scaled_mm_v2", function(op)
  return multiply(op, 1, { bias = optional(op, "bias"), epilogue = p.multiply })
end))

---As many sums of `k` products as the result has elements, with `n` of them in a row.
---@param op opcost.Op
---@param k integer
---@param n integer
---@param geometry table?
---@return opcost.Work
local function contract(op, k, n, geometry)
  geometry = geometry or {}
  geometry.m, geometry.n, geometry.k = operands.share(output(op).elements, n), n, k
  return product.sized(op, geometry)
end

-- The weights are packed, so the sizes come from the source and the result.
rules:cost(define("_weight_int8pack_mm _weight_int4pack_mm _weight_int4pack_mm_for_cpu", function(op)
  local k, n = input(op, 1):dim(-1), output(op):dim(-1)
  local work = contract(op, k, n, { transpose_b = true })
  work.ops = api.product(k, n, p.dequantize)
  work.packed = { [2] = api.product(k, n) }
  return work
end))

rules:cost(define("inner tensordot", function(op)
  local a, b = input(op, 1), input(op, 2)
  local axes = arguments.integers(op, "dims_other") or {}
  if op.type == "inner" then axes = { -1 } end
  local _, k = operands.split(b, axes)
  if a.rank == 0 then k = 1 end
  return contract(op, k, operands.share(b.elements, k))
end))

rules:cost(define("linalg_vecdot", function(op)
  local _, k = operands.extents(input(op, 1), arguments.integer(op, "dim", -1))
  return product.sized(op, { batch = output(op).elements, m = 1, n = 1, k = k })
end))

-- The observations, less their means, meet their own transpose. Each result is then scaled.
rules:cost(define("cov corrcoef", function(op)
  local x = input(op, 1)
  local work = product.of(op, x, x, { transpose_b = true, fixed_layout = true, epilogue = p.multiply })
  work.ops = api.sum(work.ops, api.product(x.elements, 2 * p.add))
  return work
end))

rules:cost(define("einsum", function(op)
  local way = { path = arguments.integers(op, "path"), simplifies = true }
  return einsum(op, operands.attr(op, "equation"), way)
end))

-- The first input meets the weights, and each row of that then meets the other input. `_trilinear` is what `bilinear`
-- is decomposed into.
rules:cost(define("bilinear _trilinear", function(op)
  local weight = input(op, op.type == "bilinear" and 3 or 2)
  local results = output(op).elements
  local outs, lefts, rights = table.unpack(operands.dims(weight, 3))
  local rows = operands.share(results, outs)
  return composite {
    product.sized(op, { m = rows, n = api.product(outs, rights), k = lefts, weights = weight }),
    product.sized(op, { batch = rows, m = outs, n = 1, k = rights, weights = weight, bias = optional(op, "bias") }),
  }
end))

---The fewest multiply-accumulates in which a chain of matrices can be multiplied.
---@param sizes integer[] matrix i is `sizes[i]` by `sizes[i + 1]`
---@return integer
local function cheapest_chain(sizes)
  local least = {} -- by the first and the last matrix of a run
  for first = #sizes - 1, 1, -1 do
    least[first] = { [first] = 0 }
    for last = first + 1, #sizes - 1 do
      local best = math.maxinteger
      for middle = first, last - 1 do
        local join = api.product(sizes[first], sizes[middle + 1], sizes[last + 1])
        best = math.min(best, api.sum(least[first][middle], least[middle + 1][last], join))
      end
      least[first][last] = best
    end
  end
  return least[1][#sizes - 1]
end

rules:cost(define("linalg_multi_dot chain_matmul", function(op)
  local first = input(op, 1)
  local sizes = { first.rank == 1 and 1 or first:dim(1) }
  for i, matrix in ipairs(op.inputs) do
    local is_column = i > 1 and matrix.rank == 1
    sizes[i + 1] = is_column and 1 or matrix:dim(-1)
  end
  local m, n, macs = sizes[1], sizes[#sizes], cheapest_chain(sizes)
  local work = product.sized(op, { m = m, n = n, k = math.max(operands.share(macs, api.product(m, n)), 1) })
  work.macs = macs
  return work
end))

-- It squares once for each binary digit of `n` after the first, and multiplies once for each further 1.
rules:cost(define("matrix_power linalg_matrix_power", function(op)
  local n, products = arguments.integer(op, "n", 1), 0
  local digits = math.abs(n)
  while digits > 1 do
    products = products + 1 + digits % 2
    digits = digits // 2
  end
  local work = product.of(op, input(op, 1), input(op, 1))
  work.macs = api.product(work.macs, products)
  if products > 0 then work.geometry.share = 1 / products end
  if n < 0 then work.inaccurate = "the inverse that a negative power needs is not counted" end
  return work
end))

-- The experts of a mixture. Offsets cut the dim that a two-dimensional operand shares out into one part for each
-- group, so each row meets one matrix however the parts fall. They count as equal.
rules:cost(define("_grouped_mm _scaled_grouped_mm", function(op)
  local a, b, offsets = input(op, 1), input(op, 2), optional(op, "offs")
  local geometry = { bias = optional(op, "bias") } ---@type table<string, any>
  if not offsets then return multiply(op, 1, geometry) end

  geometry.m, geometry.n, geometry.k = a:dim(-2), b:dim(-1), a:dim(-1)
  local macs = api.product(geometry.m, geometry.n, geometry.k)
  local shared = "k"
  if b.rank == 3 then shared = "m" end
  if a.rank == 3 then shared = "n" end
  local groups = math.max(offsets.elements, 1)
  geometry.batch = math.max(math.min(groups, geometry[shared]), 1) -- the groups that get anything
  geometry[shared] = ceil_divide(geometry[shared], geometry.batch)
  geometry.fixed_layout = true
  local work = product.sized(op, geometry)
  work.macs = macs
  if shared == "m" then work.read = { [2] = b.bytes // groups * geometry.batch } end
  return work
end))

local MOST_ROWS_WITHOUT_PRODUCT = 25 -- of both inputs; from the documentation of torch.cdist
local ALWAYS_PRODUCT, NEVER_PRODUCT = 1, 2 -- values of `compute_mode`

---@param op opcost.Op
---@return opcost.Work
local function distances_one_by_one(op)
  local per_element = p.add + p.scaled_add
  return { ops = api.product(output(op).elements, api.sum(api.product(input(op, 1):dim(-1), per_element), p.sqrt)) }
end

rules:cost(define("pdist _pdist_forward", distances_one_by_one))

rules:cost(define("cdist _cdist_forward _euclidean_dist", function(op)
  local a, b, mode = input(op, 1), input(op, 2), op.attrs.compute_mode
  local is_large = math.max(a:dim(-2), b:dim(-2)) > MOST_ROWS_WITHOUT_PRODUCT
  local is_forced = op.type == "_euclidean_dist" or mode == ALWAYS_PRODUCT
  local as_product = is_forced or (is_large and mode ~= NEVER_PRODUCT)
  if (op.attrs.p or 2) ~= 2 or not as_product then return distances_one_by_one(op) end
  return multiply(op, 1, { transpose_b = true, epilogue = 2 * p.add + p.sqrt })
end))

return rules
