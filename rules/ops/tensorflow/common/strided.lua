-- What the begin, end, strides and masks of a strided slice select, for the ops that read such a slice or replace it.
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local slices = require("shapes.slices")
local values = require("shapes.values")

local strided = {}

strided.NO_MASKS = { begin_mask = 0, end_mask = 0, ellipsis_mask = 0, new_axis_mask = 0, shrink_axis_mask = 0 }

---Whether a mask has the bit for an entry, counted from 1.
---@param mask integer
---@param entry integer
---@return boolean
local function has(mask, entry) return mask >> (entry - 1) & 1 == 1 end

---How many dims the ellipsis stands for. With no ellipsis, they come last.
---@param attrs table
---@param entries integer
---@param shape integer[]
---@return integer # negative if there are too many entries
local function dims_left_whole(attrs, entries, shape)
  local left = #shape
  for entry = 1, entries do
    if not has(attrs.ellipsis_mask | attrs.new_axis_mask, entry) then left = left - 1 end
  end
  return left
end

---One term of NumPy's basic indexing.
---@class tensorflow.SliceTerm
---@field kind "whole"|"new"|"index"|"range" as in `x[:]`, `x[None]`, `x[i]` and `x[a:b:c]`
---@field position? integer the dim of the source that it applies to
---@field start? shapes.Element nil where a range is open
---@field stop? shapes.Element
---@field step? shapes.Element

---The entries of a StridedSlice's begin, end and strides; nothing if it is not known how many there are.
---@param op opcost.Op
---@return shapes.Element[]? starts
---@return shapes.Element[]? stops
---@return shapes.Element[]? steps
local function bounds_of(op)
  local starts, stops, steps = operands.elements(op, 2), operands.elements(op, 3), operands.elements(op, 4)
  if not steps then return end
  starts = starts or operands.repeated({}, values.UNKNOWN, #steps)
  stops = stops or operands.repeated({}, values.UNKNOWN, #steps)
  return starts, stops, steps
end

---Why the bounds and masks cannot slice a tensor of that shape, as the arguments of `fail`; nil if they can.
---@param op opcost.Op
---@param shape shapes.Shape
---@return table?
local function problem_with(op, shape)
  local starts, stops, steps = bounds_of(op)
  if not (shape and steps) then return nil end
  if #starts ~= #steps or #stops ~= #steps then
    return { "begin, end and strides have %d, %d and %d elements", #starts, #stops, #steps }
  end
  local ellipsis = op.attrs.ellipsis_mask
  if ellipsis & (ellipsis - 1) ~= 0 then return { "a slice can have only one ellipsis" } end
  local left = dims_left_whole(op.attrs, #steps, shape)
  if left < 0 then return { "%d indices are too many for %s", #shape - left, shape } end
end

---What a StridedSlice does with each dim of its source, in order; nil if that is not known, or the bounds do not fit.
---@param op opcost.Op
---@param shape shapes.Shape of the source
---@return tensorflow.SliceTerm[]?
function strided.terms(op, shape)
  local attrs = op.attrs
  if not shape or problem_with(op, shape) then return nil end
  local starts, stops, steps = bounds_of(op)
  if not (starts and stops and steps) then return nil end

  local terms, position = {}, 1
  local function add(term)
    term.position = position
    position = position + 1
    table.insert(terms, term)
  end

  local left_whole = dims_left_whole(attrs, #steps, shape)
  for entry, step in ipairs(steps) do
    if has(attrs.ellipsis_mask, entry) then
      for _ = 1, left_whole do
        add { kind = "whole" }
      end
    elseif has(attrs.new_axis_mask, entry) then
      table.insert(terms, { kind = "new" })
    elseif has(attrs.shrink_axis_mask, entry) then
      add { kind = "index", start = starts[entry] }
    else
      local range = { kind = "range", step = step }
      if not has(attrs.begin_mask, entry) then range.start = starts[entry] end
      if not has(attrs.end_mask, entry) then range.stop = stops[entry] end
      add(range)
    end
  end
  while position <= #shape do
    add { kind = "whole" }
  end
  return terms
end

---The one place that an index picks from a dim.
---@param dim integer
---@param index shapes.Element
---@return shapes.Slice
local function pick(dim, index)
  if dim < 0 or type(index) == "table" then return { count = 1 } end
  if index < -dim or index >= dim then fail("index %s is out of range for a dim of %d", index, dim) end
  return { count = 1, first = index % dim, step = 1 }
end

---The shape of the slice, and what it takes of each dim that it cuts; nothing if that is not known.
---@param op opcost.Op
---@param source shapes.Shape
---@return shapes.Shape
---@return table<integer, shapes.Slice>?
function strided.select(op, source)
  local problem = problem_with(op, source)
  if problem then fail(table.unpack(problem)) end
  local terms = strided.terms(op, source)
  if not (source and terms) then return end
  local shape, cuts = {}, {}
  for _, term in ipairs(terms) do
    local position = term.position
    if not position then
      table.insert(shape, 1)
    elseif term.kind == "whole" then
      table.insert(shape, source[position])
    elseif term.kind == "index" then
      cuts[position] = pick(source[position], term.start)
    else
      cuts[position] = slices.of(source[position], term.start, term.stop, term.step)
      table.insert(shape, cuts[position].count)
    end
  end
  return shape, cuts
end

return strided
