-- Attention is divided by its heads.
local cuts = require("rewrites.parallel.cuts")

local HEADS_RANK = 4 -- of [batch, heads, tokens, size]
local AFTER_HEADS = 2 -- dims

---Cuts the masks, the biases and the caches, whose heads come before their last two dims.
---@param demand parallel.Demand
---@param kept table<integer, integer> by a count of heads: how many of them a device has
local function cut_other_tensors(demand, kept)
  for _, tensors in ipairs { demand.node.inputs, demand.outputs } do
    for _, tensor in ipairs(tensors) do
      local dims = cuts.dims(tensor)
      local axis = #dims - AFTER_HEADS
      local size = #dims >= HEADS_RANK and not demand.splits[tensor] and kept[dims[axis]]
      if size and size < dims[axis] then demand:put(tensor, axis, { size = size, outer = 1 }) end
    end
  end
end

---The heads lie side by side in the last dim, and attributes count them.
---@param demand parallel.Demand
---@param operands table
---@return boolean
local function cut_joined_heads(demand, operands)
  local geometry = demand.geometry
  local heads, kv_heads = geometry.heads, geometry.kv_heads
  local own = cuts.scaled(demand.cut, demand.dims[demand.axis], heads)
  local own_kv = own and cuts.grouped(own, heads, kv_heads)
  if not (own and own_kv and own.outer == 1 and geometry.head_attributes) then return false end

  local function cut_last(tensor, count, kept)
    local dims = tensor and cuts.dims(tensor) or {}
    if #dims ~= #demand.dims or kept == count then return end
    demand:put(tensor, #dims, { size = dims[#dims] // count * kept, outer = count % kept == 0 and 1 or nil })
  end
  if operands.key then
    cut_last(operands.query, heads, own.size)
  else -- one tensor has the queries, the keys and the values
    cut_last(operands.query, heads + 2 * kv_heads, own.size + 2 * own_kv.size)
  end
  cut_last(operands.key, kv_heads, own_kv.size)
  cut_last(operands.value, kv_heads, own_kv.size)
  cut_other_tensors(demand, { [heads] = own.size, [kv_heads] = own_kv.size })
  return demand.splits[operands.query] ~= nil
end

---@type parallel.Rule
return function(demand, operands)
  local axis, heads = demand.axis, demand.dims[demand.axis]
  if demand.geometry.projection_macs > 0 then return false end
  if axis == #demand.dims then return cut_joined_heads(demand, operands) end
  if not (operands.key and operands.value and demand:match(operands.query, axis)) then return false end
  local groups = cuts.dims(operands.key)[axis] or 1
  local cut = heads % groups == 0 and cuts.grouped(demand.cut, heads, groups)
  if not cut then return false end
  if groups > 1 then
    demand:put(operands.key, axis, cut)
    demand:put(operands.value, axis, cut)
  end
  local mask = operands.mask
  if mask and #demand.dims - axis == AFTER_HEADS then demand:match(mask, demand:from_end(mask)) end
  cut_other_tensors(demand, { [heads] = demand.cut.size, [groups] = cut.size })
  return true
end
