-- Reading an op's tensors: a missing one is a clear error, and an unknown rank is a marked guess.
local common = require("shapes.operands")
local product = require("opcost.rules").product
local shapes = require("shapes.shapes")
local unpack = table.unpack

local operands = { input = common.input, attr = common.attr }

---@param op opcost.Op
---@param i integer? 1 by default
---@return opcost.Tensor
function operands.output(op, i)
  return op:output(i or 1) or error(("output %d is missing"):format(i or 1), 0)
end

---An integer attribute that a file may also give as a boolean.
---@param op opcost.Op
---@param name string
---@return boolean
function operands.flag(op, name)
  return (op.attrs[name] or 0) ~= 0
end

---@param count integer
---@return integer[]
function operands.ones(count) return shapes.filled(count, 1) --[[@as integer[] ]] end

---The measured dims of a tensor that needs at least `least` of them. An unknown rank counts as that many ones.
---@param tensor opcost.Tensor
---@param least integer?
---@return integer[]
function operands.dims(tensor, least)
  local dims = tensor:dims()
  if not least or #dims >= least then return dims end
  if tensor.rank then
    error(("rank %d or more expected, got %s[%s]"):format(least, tensor.dtype, table.concat(tensor.shape, ",")), 0)
  end
  return operands.ones(least)
end

---The product of dims `first` to `last`.
---@param dims integer[]
---@param first integer
---@param last integer
---@return integer
function operands.span(dims, first, last)
  if first > last then return 1 end
  if first == last then return dims[first] end
  return product(unpack(dims, first, last))
end

---The elements before, within and after a run of axes. A scalar and an unknown rank are all within.
---@param tensor opcost.Tensor
---@param first integer a model's axis
---@param last integer? `first` by default
---@return integer outer, integer length, integer inner
function operands.extents(tensor, first, last)
  if (tensor.rank or 0) == 0 then return 1, tensor.elements, 1 end
  local dims, span = tensor:dims(), operands.span
  local from = shapes.axis(first, #dims)
  local to = last and shapes.axis(last, #dims) or from
  return span(dims, 1, from - 1), span(dims, from, to), span(dims, to + 1, #dims)
end

---The same for any set of axes: `inner` is what follows the last of them.
---@param x opcost.Tensor
---@param axes integer[]? all of them by default
---@return integer outer, integer reduced, integer inner
function operands.split(x, axes)
  if not axes or (x.rank or 0) == 0 then return 1, x.elements, 1 end
  local dims, chosen = x:dims(), {}
  for _, axis in ipairs(axes) do chosen[shapes.axis(axis, #dims)] = true end
  local outer, reduced, inner = 1, 1, 1
  for i, dim in ipairs(dims) do
    if chosen[i] then
      outer = product(outer, inner)
      reduced = product(reduced, dim)
      inner = 1
    else
      inner = product(inner, dim)
    end
  end
  return outer, reduced, inner
end

---The parts of a batch of images or volumes.
---@param tensor opcost.Tensor
---@param spatial integer the number of spatial dims
---@param channels_last boolean?
---@return integer batch, integer channels, integer[] sizes
function operands.image(tensor, spatial, channels_last)
  local dims = operands.dims(tensor, spatial + 2)
  local rank = #dims
  local leading = rank - spatial - 1
  local batch = operands.span(dims, 1, leading)
  if channels_last then return batch, dims[rank], shapes.sub(dims, leading + 1, rank - 1) end
  return batch, dims[leading + 1], shapes.sub(dims, leading + 2, rank)
end

---The bytes of `count` elements of a tensor's dtype, rounded up.
---@param tensor opcost.Tensor
---@param count integer
---@return integer
function operands.bytes(tensor, count)
  return -(-product(count, tensor.bits) // 8)
end

---A product of counts that is a number of MACs, which an overflow then names.
---@param ... integer|integer[]
---@return integer
function operands.macs(...)
  local as_real = product(1.0, ...)
  if as_real >= 2 ^ 63 then error("the count of MACs overflows 64 bits", 0) end
  return product(...)
end

---`count / parts`, and nothing where there are no parts, as in an empty tensor.
---@param count integer
---@param parts integer
---@return integer
function operands.share(count, parts)
  return parts > 0 and count // parts or 0
end

return operands
