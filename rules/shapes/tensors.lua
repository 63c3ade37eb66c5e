-- Whole tensors, as rules return them: dtype, shape, value and what a handle holds.
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local tensors = {}

---@alias shapes.Tensor opcost.Tensor|opcost.TensorSpec

local LISTS = { sequence = true, variant = true, optional = true } -- handles whose value is their length

---All that is known of a tensor, as a table. A table is returned as it is.
---@param tensor shapes.Tensor?
---@return opcost.TensorSpec
function tensors.plain(tensor)
  if not tensor then return {} end
  if tensor.copy then return tensor:copy() end
  return tensor --[[@as opcost.TensorSpec]]
end

---The same for each of a list, as a shape rule returns them.
---@param list shapes.Tensor[]
---@return opcost.TensorSpec ...
function tensors.unpack(list)
  local plain = {}
  for i, tensor in ipairs(list) do plain[i] = tensors.plain(tensor) end
  return table.unpack(plain)
end

---The tensor with its assumed sizes, if it has any.
---@param tensor shapes.Tensor?
---@return opcost.TensorSpec
function tensors.assumed(tensor)
  local plain = tensors.plain(tensor)
  return plain.assumed or plain
end

---A tensor whose unknown dims count as those of another.
---@param tensor shapes.Tensor
---@param likely shapes.Tensor?
---@return opcost.TensorSpec
function tensors.assuming(tensor, likely)
  local plain = tensors.plain(tensor)
  local assumed = likely and tensors.assumed(likely)
  return { dtype = plain.dtype, shape = plain.shape, value = plain.value, holds = plain.holds, assumed = assumed }
end

---One description that fits every tensor of a list that is not empty.
---@param list shapes.Tensor[]
---@return opcost.TensorSpec
function tensors.relax_all(list)
  local common = tensors.plain(list[1])
  for i = 2, #list do
    common = tensors.relax(common, list[i])
  end
  return common
end

---Whether a list's description of its elements is only a declaration: it has no dtype until one is written.
---@param element shapes.Tensor
---@return boolean
function tensors.is_unwritten(element) return element.dtype == nil or element.dtype == "unknown" end

---@param handle opcost.TensorSpec
---@return boolean
local function is_empty(handle)
  local held = handle.holds
  if held and #held == 1 and tensors.is_unwritten(held[1]) then return true end
  if not (LISTS[handle.dtype] and handle.value) then return false end
  return handle.value[1] == 0
end

---@param a opcost.TensorSpec
---@param b opcost.TensorSpec
---@return shapes.Tensor[]?
local function relax_held(a, b)
  if is_empty(a) then return b.holds end
  if is_empty(b) then return a.holds end
  if not (a.holds and b.holds) then return nil end
  if #a.holds ~= #b.holds then return { tensors.relax(tensors.relax_all(a.holds), tensors.relax_all(b.holds)) } end
  local held = {}
  for i, tensor in ipairs(a.holds) do
    held[i] = tensors.relax(tensor, b.holds[i])
  end
  return held
end

---What holds for a tensor that is either of two.
---@param a shapes.Tensor?
---@param b shapes.Tensor?
---@return opcost.TensorSpec
function tensors.relax(a, b)
  local x, y = tensors.plain(a), tensors.plain(b)
  local relaxed = { dtype = x.dtype, shape = shapes.relax(x.shape, y.shape), holds = relax_held(x, y) }
  if tensors.is_unwritten(x) then relaxed.dtype = y.dtype end
  if LISTS[x.dtype] or values.count(relaxed.shape) then relaxed.value = values.relax(x.value, y.value) end
  if x.assumed or y.assumed then relaxed.assumed = tensors.relax(x.assumed or x, y.assumed or y) end
  return relaxed
end

---@generic T
---@param a T[]?
---@param b T[]?
---@param equal fun(x: T, y: T): boolean
---@return boolean
local function same_lists(a, b, equal)
  if not (a and b) then return a == b end
  if #a ~= #b then return false end
  for i = 1, #a do
    if not equal(a[i], b[i]) then return false end
  end
  return true
end

---@param x shapes.Element
---@param y shapes.Element
---@return boolean
local function same_element(x, y)
  if type(x) == "table" and type(y) == "table" then return x.dim == y.dim end
  return x == y
end

---Whether two descriptions say the same.
---@param a shapes.Tensor
---@param b shapes.Tensor
---@return boolean
function tensors.same(a, b)
  local x, y = tensors.plain(a), tensors.plain(b)
  local either_assumes = x.assumed or y.assumed
  if either_assumes and not tensors.same(x.assumed or tensors.assuming(x), y.assumed or tensors.assuming(y)) then
    return false
  end
  return x.dtype == y.dtype
    and same_lists(x.shape, y.shape, same_element)
    and same_lists(x.value, y.value, same_element)
    and same_lists(x.holds, y.holds, tensors.same)
end

---The value of a tensor of one element, if it is known.
---@param tensor shapes.Tensor?
---@return number?
function tensors.number(tensor)
  local value = tensors.plain(tensor).value
  if not value or #value ~= 1 then return nil end
  return values.known(value[1])
end

---Whether a tensor of one element is true; nil if that is not known.
---@param tensor shapes.Tensor?
---@return boolean?
function tensors.truth(tensor)
  local number = tensors.number(tensor)
  if number then return number ~= 0 end
end

return tensors
