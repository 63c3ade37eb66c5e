-- Finds a GELU that is spelt out: x times a function of erf(x), with arithmetic on scalars anywhere along the way.
-- PyTorch's exporter writes x * (erf(x / sqrt(2)) + 1) * 0.5, and TensorFlow (0.5 * x) * erfc(-x * sqrt(0.5)).
local Region = require("runtimes.common.region")

local MULTIPLY = "elementwise:multiply"
local SCALES = { [MULTIPLY] = true, ["elementwise:divide"] = true }

local gelu = {
  CENTRES = { "elementwise:erf", "elementwise:erfc" },
  ARITHMETIC = { "elementwise:add", MULTIPLY, "elementwise:divide", "elementwise:negate" },
}

---@param member runtime.Member
---@return opcost.Tensor? # its one operand that is not a scalar, if it has no more
local function only_data(member)
  local data
  for _, operand in ipairs(member.operands) do
    local is_scalar = operand.known and operand.elements == 1
    if not is_scalar then
      if data then return nil end
      data = operand
    end
  end
  return data
end

---The ops that lead from `origin` to `tensor` by arithmetic on scalars.
---@param region runtime.Region
---@param origin opcost.Tensor
---@param tensor opcost.Tensor?
---@return runtime.Member[]? # nil if there is no such path
local function path_from(region, origin, tensor)
  local path = {}
  while tensor ~= origin do
    local producer = tensor and region:producer(tensor)
    if not producer then return nil end
    table.insert(path, producer)
    tensor = only_data(producer)
  end
  return path
end

---The ops from the error function to the multiplication that joins it to x, both included.
---@param region runtime.Region
---@return runtime.Member[]?
local function path_to_product(region)
  local path = { region.start }
  repeat
    local member = region:after(path[#path])
    if not member then return nil end
    table.insert(path, member)
  until not only_data(member)
  if path[#path].kind ~= MULTIPLY then return nil end
  return path
end

---Goes back from the error function to the first tensor from which the product's other factor also comes. That is x.
---@param region runtime.Region
---@param factor opcost.Tensor?
---@return runtime.Member[]? argument the ops between x and the error function
---@return runtime.Member[]? side the ops between x and the factor
local function paths_from_x(region, factor)
  local argument = {}
  local tensor = only_data(region.start)
  while tensor do
    local side = path_from(region, tensor, factor)
    if side then return argument, side end
    local producer = region:producer(tensor)
    if not producer then break end
    table.insert(argument, producer)
    tensor = only_data(producer)
  end
  return nil, nil
end

---@param list runtime.Member[]
---@param more runtime.Member[]
local function append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---@param members runtime.Member[]
---@return integer
local function count_scalings(members)
  local count = 0
  for _, member in ipairs(members) do
    if SCALES[member.kind] and only_data(member) then count = count + 1 end
  end
  return count
end

---@param region runtime.Region grown from one of `gelu.CENTRES` over `gelu.ARITHMETIC`
---@return runtime.Member[]? # the GELU's ops
function gelu.find(region)
  local members = path_to_product(region)
  if not members then return nil end
  local product = members[#members]
  local argument, side = paths_from_x(region, Region.other_operand(product, members[#members - 1]))
  if not (argument and side) then return nil end
  append(members, side)

  local is_halved = count_scalings(members) > 0
  local last = region:after(product)
  if not is_halved and last and count_scalings { last } == 1 then table.insert(members, last) end
  append(members, argument)
  return members
end

return gelu
