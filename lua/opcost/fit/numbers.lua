-- The arithmetic and the statistics that the steps of a fit share.
local lists = require("opcost.lists")

local numbers = {}

---@param value number
---@param min? number
---@param max? number
---@return number
function numbers.clamp(value, min, max)
  local raised = math.max(value, min or value)
  return math.min(raised, max or raised)
end

---@param sorted number[]
---@param share number from 0 to 1
---@return number # interpolated between the two nearest ranks
function numbers.quantile(sorted, share)
  local rank = 1 + share * (#sorted - 1)
  local below = sorted[math.floor(rank)]
  local above = sorted[math.ceil(rank)]
  return below + (above - below) * (rank % 1)
end

---@alias opcost.fit.Weighted { value: number, weight: number }

---@param a opcost.fit.Weighted
---@param b opcost.fit.Weighted
---@return boolean
local function comes_before(a, b)
  if a.value ~= b.value then return a.value < b.value end
  return a.weight < b.weight
end

---@param items opcost.fit.Weighted[]
---@param weight number
---@return number? # the least value up to which the weights add up to `weight`, or else the largest; nil with no items
function numbers.weighted_quantile(items, weight)
  local sorted = lists.joined(items)
  table.sort(sorted, comes_before)
  local value, passed = nil, 0
  for _, item in ipairs(sorted) do
    value = item.value
    passed = passed + item.weight
    if passed >= weight then break end
  end
  return value
end

---@param list number[]
---@return string # as bytes, which a worker process can return
function numbers.pack(list)
  return table.concat(lists.map(list, function(number) return string.pack("d", number) end))
end

---@param packed string
---@return number[]
function numbers.unpack(packed)
  local list = {}
  for at = 1, #packed, string.packsize("d") do list[#list + 1] = string.unpack("d", packed, at) end
  return list
end

return numbers
