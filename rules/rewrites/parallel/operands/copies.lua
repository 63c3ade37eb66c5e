-- What each kind of copy needs of its operands.
local cuts = require("rewrites.parallel.cuts")

---@type table<string, parallel.Rule>
local copies = {}

function copies.fill() return true end

function copies.transpose(demand, operands) return demand:match(operands.source, demand.geometry.perm[demand.axis]) end

function copies.expand(demand, operands)
  local source_axes = demand.geometry.source_axes or {}
  demand:match(operands.source, source_axes[demand.axis] or demand:from_end(operands.source))
  return true -- a dim that is broadcast needs no cut
end

function copies.slice(demand, operands)
  local source_axes = demand.geometry.source_axes
  if source_axes then return demand:cut_piece(operands.source, source_axes[demand.axis]) end
  return demand:from_end(operands.source) == demand.axis and demand:cut_piece(operands.source, demand.axis)
end

function copies.split(demand, operands)
  return demand:cut_piece(operands.source, demand:around_axis(operands.source))
end

function copies.concat(demand)
  for _, part in ipairs(demand.node.inputs) do
    local dims = cuts.dims(part)
    local is_part = #dims > 0 and #dims + 1 >= #demand.dims and part.elements > 0 -- and not an axis
    if is_part then
      local axis = demand:around_axis(part)
      if not axis then return false end
      local share = cuts.scaled(demand.cut, demand.dims[demand.axis], dims[axis])
      if not demand:put(part, axis, share) then return false end
    end
  end
  return true
end

function copies.pad(demand, operands) return demand:match(operands.source, demand.axis) end
copies.reverse = copies.pad

-- Repeating key and value heads is one of these.
function copies.tile(demand, operands)
  local source, dim = operands.source, demand.dims[demand.axis]
  if demand:from_end(source) ~= demand.axis then return false end
  local own = cuts.dims(source)[demand.axis]
  if dim % own ~= 0 then return false end
  return own == 1 or demand:put(source, demand.axis, cuts.grouped(demand.cut, dim, own))
end
copies.rearrange = copies.tile

return copies
