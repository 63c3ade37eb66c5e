-- Walking through a region that the core has grown, to find the ops of a pattern in it.
local roles = require("families.roles")

---@class runtime.Member
---@field index integer in the region
---@field op opcost.Op
---@field kind string "family", or "family:function"
---@field operands opcost.Tensor[]
---@field result opcost.Tensor?

---@class runtime.Region
---@field members runtime.Member[] in the graph's order
---@field start runtime.Member the op that it was grown from
local Region = {}
Region.__index = Region

---@param grown opcost.Region
---@return runtime.Region
function Region.new(grown)
  local members = {}
  for index, op in ipairs(grown.ops) do
    members[index] = {
      index = index,
      op = op,
      kind = grown.kinds[index],
      operands = roles.all_inputs(op),
      result = roles.result(op),
    }
  end
  return setmetatable({ members = members, start = members[grown.start] }, Region)
end

---@param member runtime.Member
---@param tensor opcost.Tensor?
---@return boolean
function Region.reads(member, tensor)
  for _, operand in ipairs(member.operands) do
    if operand == tensor then return true end
  end
  return false
end

---What a member with two operands combines another member's result with.
---@param member runtime.Member
---@param previous runtime.Member
---@return opcost.Tensor? # nil if both operands are that result
function Region.other_operand(member, previous)
  for _, operand in ipairs(member.operands) do
    if operand ~= previous.result then return operand end
  end
  return nil
end

---The first member that reads this one's result.
---@param member runtime.Member?
---@param kind string? that it must have
---@return runtime.Member?
function Region:after(member, kind)
  if not member then return nil end
  for index = member.index + 1, #self.members do
    local consumer = self.members[index]
    if Region.reads(consumer, member.result) then
      if kind and consumer.kind ~= kind then return nil end
      return consumer
    end
  end
  return nil
end

---@param tensor opcost.Tensor
---@return runtime.Member? # nil if it is made outside
function Region:producer(tensor)
  for _, member in ipairs(self.members) do
    if member.result == tensor then return member end
  end
  return nil
end

---What a fusion rule returns to say which ops it fuses.
---@param members runtime.Member[]
---@return integer[]
function Region.indices(members)
  local indices = {}
  for i, member in ipairs(members) do indices[i] = member.index end
  return indices
end

return Region
