-- Matrix products.
local sizes = require("grappler.sizes")
local verdicts = require("grappler.verdicts")
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum
local max = math.max

local rules = checked.new { dialect = "tensorflow" }

--- The multiply-accumulates of the last two dims of each operand; 0, and unmarked, if they do not match.
---@param a integer[]
---@param b integer[]
---@param transpose_a any
---@param transpose_b any
---@return integer
local function matrix_macs(a, b, transpose_a, transpose_b)
  local m, k, other_k, n = a[#a - 1], a[#a], b[#b - 1], b[#b]
  if transpose_a == true then m, k = k, m end
  if transpose_b == true then other_k, n = n, other_k end
  if k ~= other_k and k ~= 1 and other_k ~= 1 then return 0 end
  return product(m, n, max(k, other_k))
end

--- An operand's dims, of which there are at least two.
---@param tensor opcost.Tensor
---@return integer[] dims
---@return boolean guessed
local function matrices(tensor)
  local rank = tensor.rank or 0
  local dims, guessed = sizes.fit(tensor.shape, max(2, rank))
  return dims, guessed or rank < 2
end

rules:cost({ "MatMul", "SparseMatMul", "QuantizedMatMul", "QuantizedMatMulV2" }, function(op)
  local inputs, attrs = op.inputs, op.attrs
  if #inputs < 2 then return verdicts.mark({}, true) end
  local a, a_guessed = sizes.fit(inputs[1].shape, 2)
  local b, b_guessed = sizes.fit(inputs[2].shape, 2)
  return verdicts.mark({ macs = matrix_macs(a, b, attrs.transpose_a, attrs.transpose_b) }, a_guessed or b_guessed)
end)

rules:cost({ "BatchMatMul", "BatchMatMulV2" }, function(op)
  local inputs, attrs = op.inputs, op.attrs
  if #inputs ~= 2 then return verdicts.mark({}, true) end
  local a, a_guessed = matrices(inputs[1])
  local b, b_guessed = matrices(inputs[2])
  local transpose_a, transpose_b = attrs.adj_x, attrs.adj_y
  if transpose_a == nil then transpose_a = attrs.transpose_a end
  if transpose_b == nil then transpose_b = attrs.transpose_b end
  local macs = matrix_macs(a, b, transpose_a, transpose_b)
  for from_end = 2, max(#a, #b) - 1 do
    macs = product(macs, max(a[#a - from_end] or 1, b[#b - from_end] or 1))
  end
  return verdicts.mark({ macs = macs }, a_guessed or b_guessed)
end)

---@param term string
---@param letter string
---@return boolean
local function has(term, letter) return term:find(letter, 1, true) ~= nil end

---@param term string
---@return boolean
local function repeats(term) return term:find("(.).*%1") ~= nil end

--- The terms of an equation that TensorFlow can turn into one batched product, or nothing.
--- An ellipsis is among those that it cannot, since its dots repeat.
---@param equation any
---@param inputs opcost.Tensor[]
---@return string? a
---@return string? b
---@return string? output
local function einsum_terms(equation, inputs)
  if type(equation) ~= "string" or #inputs ~= 2 then return nil end
  local left, output = equation:match("^(.-)%->(.*)$")
  if not left or has(output, "->") then return nil end
  local a, b = left:match("^([^,]*),([^,]*)")
  if not a or #a ~= max(2, inputs[1].rank or 0) or #b ~= max(2, inputs[2].rank or 0) then return nil end
  if repeats(a) or repeats(b) or repeats(output) then return nil end
  return a, b, output
end

--- Multiplies an operand's dims by the kind of their letters. Returns nothing if a letter is in no other term.
---@param term string
---@param dims integer[]
---@param other string
---@param output string
---@return integer? own those that only the output shares
---@return integer? shared those in both operands: the batch and the contraction
local function letter_sizes(term, dims, other, output)
  local own, shared = 1, 1
  for i = 1, #term do
    local letter = term:sub(i, i)
    if has(other, letter) then
      shared = product(shared, dims[i])
    elseif has(output, letter) then
      own = product(own, dims[i])
    else
      return nil
    end
  end
  return own, shared
end

local NO_EQUATION_RULE = "TensorFlow has no rule for this equation"

rules:cost({ "Einsum", "XlaEinsum" }, function(op)
  local inputs, equation = op.inputs, op.attrs.equation
  if equation == nil then return verdicts.refused("an Einsum with no equation") end
  local a, b, output = einsum_terms(equation, inputs)
  if not (a and b and output) then return verdicts.fallback(NO_EQUATION_RULE) end
  local a_dims, a_guessed = matrices(inputs[1])
  local b_dims, b_guessed = matrices(inputs[2])
  local m, shared = letter_sizes(a, a_dims, b, output)
  local n = letter_sizes(b, b_dims, a, output)
  local guessed = a_guessed or b_guessed
  if not (m and n and shared) then return verdicts.mark(verdicts.fallback(NO_EQUATION_RULE), guessed) end
  local a_bytes = product(m, inputs[1].bits // 8)
  local b_bytes = product(n, inputs[2].bits // 8)
  local work = { macs = product(shared, m, n), read = product(shared, sum(a_bytes, b_bytes)) }
  return verdicts.mark(work, guessed)
end)

-- Each stored value meets one row of the dense matrix. The adjoint attributes are not read.
rules:cost("SparseTensorDenseMatMul", function(op)
  local indices, values, shape, dense = table.unpack(op.inputs, 1, 4)
  if not dense then return verdicts.incomplete() end
  local dims, guessed = sizes.fit(dense.shape, 2)
  local macs = product(values.elements, dims[2])
  local read = sum(indices.bytes, values.bytes, shape.bytes, product(macs, dense.bits // 8))
  return verdicts.mark({ macs = macs, read = read, output_bytes = 0 }, guessed)
end)

return rules
