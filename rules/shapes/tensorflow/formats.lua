-- Where TensorFlow's `data_format` and `filter_format` put each dim. Cost rules read them in the same way.
local fail = require("shapes.fail")

local formats = {}

local CHANNELS_FIRST = { NCW = true, NCHW = true, NCDHW = true, NCHW_VECT_C = true, CHANNELS_FIRST = true }

---@param op opcost.Op
---@return boolean
function formats.channels_first(op) return CHANNELS_FIRST[op.attrs.data_format] == true end

---The position of the channels in a tensor of that rank.
---@param op opcost.Op
---@param rank integer
---@return integer
function formats.channel(op, rank) return formats.channels_first(op) and rank > 1 and 2 or rank end

---The entries for the spatial dims, of a list with one for each dim of an image. No list means ones.
---@param op opcost.Op
---@param list integer[]?
---@param count integer of spatial dims
---@param what string names the list in the message
---@return integer[]
function formats.spatial(op, list, count, what)
  local entries, skipped = {}, formats.channels_first(op) and 2 or 1
  local given = list and #list > 0 and list
  if given and #given ~= count + 2 then fail("%s: %d entries expected, got %d", what, count + 2, #given) end
  for i = 1, count do
    entries[i] = given and given[skipped + i] or 1
  end
  return entries
end

---The parts of a filter's dims. The inner dim of a vectorised one comes back as `lanes`.
---@param op opcost.Op
---@param filter integer[]
---@param count integer of spatial dims
---@return integer[] kernel, integer inputs, integer outputs, integer lanes
function formats.filter(op, filter, count)
  local format = op.attrs.filter_format
  if format == "OIHW" or format == "OIHW_VECT_I" then
    return table.move(filter, 3, count + 2, 1, {}), filter[2], filter[1], filter[count + 3] or 1
  end
  return table.move(filter, 1, count, 1, {}), filter[count + 1], filter[count + 2], 1
end

return formats
