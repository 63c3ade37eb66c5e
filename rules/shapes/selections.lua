-- The natural size of a result that data decides. A mask selects all of its elements, unless it comes from a router:
-- then the tokens are spread evenly over the experts.
local dims = require("shapes.dims")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local selections = {}

local MAX_DEPTH = 12 -- ops between a router and the selection; exporters put about six there
local ROUNDING = 1e-6 -- of an element: what a product of shares may be off by

---What an op does to a router's indices, or to a mask.
---@alias shapes.MaskRole
---| "top" # its second output is the indices of the largest scores
---| "arg" # it gives the index of the largest score
---| "equal" # it compares indices with an expert's number
---| "one_hot"
---| "scatter" # it writes into zeros, at the indices in its second input
---| "keep" # it casts or rearranges
---| "pick" # it takes the part that its second input names
---| "split"
---| "positive" # it compares with its second input, which keeps a mask if that is 0
---| "any" # it reduces
---| "and"
---| "not"

---@alias shapes.MaskRoles table<string, shapes.MaskRole> by op type

---@class shapes.Mask
---@field share number of its elements that are not zero
---@field experts? integer
---@field expert? integer the one that it selects for, from 0

---@param a opcost.Tensor
---@param b opcost.Tensor
---@return number
local function size_ratio(a, b) return a.elements / math.max(b.elements, 1) end

local MOVES = { keep = true, pick = true, split = true }

---How many experts the indices in an input choose from; nil unless a top-k or an arg-max made them.
---@param op opcost.Op
---@param i integer
---@param roles shapes.MaskRoles
---@return integer?
local function count_experts(op, i, roles)
  for _ = 1, MAX_DEPTH do
    local indices = op:input(i)
    local producer, output = op:producer(i)
    local source = producer and producer:input(1)
    if not (indices and producer and source) then return nil end
    local role = roles[producer.type]
    if role == "arg" then return math.tointeger(size_ratio(source, indices)) end
    if role == "top" and output == 2 then
      local scores, chosen = source:dims(), indices:dims()
      for axis, size in ipairs(scores) do
        if size ~= chosen[axis] or axis == #scores then return size end
      end
    end
    if not MOVES[role] then return nil end
    op, i = producer, 1
  end
end

---@param mask shapes.Mask
---@param share number
---@return shapes.Mask
local function with_share(mask, share) return { share = share, experts = mask.experts, expert = mask.expert } end

---@param op opcost.Op
---@param i integer
---@return integer?
local function integer_input(op, i)
  local number = tensors.number(op:input(i))
  return number and math.tointeger(number)
end

---@param op opcost.Op that compares a router's indices with something
---@param roles shapes.MaskRoles
---@return shapes.Mask?
local function compared(op, roles)
  for side = 1, 2 do
    local experts = count_experts(op, side, roles)
    local other_side = 3 - side
    if experts and experts > 0 then
      return { share = 1 / experts, experts = experts, expert = integer_input(op, other_side) }
    end
  end
end

---What is known of the mask in an input; nil if it is not a router's.
---@param op opcost.Op
---@param i integer
---@param roles shapes.MaskRoles
---@param depth integer
---@return shapes.Mask?
local function mask_of(op, i, roles, depth)
  local result = op:input(i)
  local producer, output = op:producer(i)
  local source = producer and producer:input(1)
  if not (result and producer and source) or depth > MAX_DEPTH then return nil end
  local role = roles[producer.type]
  if not role or result.elements == 0 then return nil end
  if role == "equal" then return compared(producer, roles) end
  if role == "one_hot" then
    local experts = math.tointeger(size_ratio(result, source))
    return experts and { share = 1 / experts, experts = experts }
  end
  if role == "scatter" then
    local experts, indices = count_experts(producer, 2, roles), producer:input(2)
    return experts and indices and { share = math.min(size_ratio(indices, result), 1), experts = experts }
  end

  local mask = mask_of(producer, 1, roles, depth + 1)
  if role == "and" then return mask or mask_of(producer, 2, roles, depth + 1) end
  if not mask then return nil end
  if role == "any" then return with_share(mask, math.min(mask.share * size_ratio(source, result), 1)) end
  if role == "not" then return { share = 1 - mask.share } end
  if role == "positive" then return tensors.number(producer:input(2)) == 0 and mask or nil end
  local takes_one_expert = not mask.expert and size_ratio(source, result) == mask.experts
  if takes_one_expert and role == "pick" then mask.expert = integer_input(producer, 2) end
  if takes_one_expert and role == "split" then mask.expert = output - 1 end
  return MOVES[role] and mask or nil
end

---One part of `total` things that are dealt out evenly, so that the parts add up.
---@param total integer a dim
---@param parts integer
---@param index integer from 0
---@return integer
function selections.even_part(total, parts, index)
  if total < 0 then return -1 end
  local gets_extra = index < total % parts
  return total // parts + (gets_extra and 1 or 0)
end

---How many elements of a mask count as not zero.
---@param op opcost.Op
---@param i integer the input that is the mask
---@param roles shapes.MaskRoles
---@return integer # a dim
function selections.expected(op, i, roles)
  local tensor = op:input(i)
  local elements = dims.product(tensor and tensor.shape)
  local mask = elements > 0 and mask_of(op, i, roles, 1)
  if not mask then return elements end
  local count = elements * mask.share
  if not mask.expert then return math.ceil(count - ROUNDING) end
  local routed = math.ceil(count * mask.experts - ROUNDING)
  return selections.even_part(routed, mask.experts, mask.expert % mask.experts)
end

---The tensor with that dim unknown, and assumed to have a size.
---@param dtype string
---@param shape shapes.Shape
---@param position integer of the dim, from 1
---@param size integer a dim
---@return opcost.TensorSpec
function selections.sized(dtype, shape, position, size)
  if not shape then return { dtype = dtype } end
  local assumed = { shape = shapes.with(shape, position, size) }
  return { dtype = dtype, shape = shapes.with(shape, position, -1), assumed = assumed }
end

return selections
