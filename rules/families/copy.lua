-- Ops that move or make elements and compute nothing.
local free = require("families.free")
local operands = require("families.operands")
local roles = require("families.roles")
local shapes = require("shapes.shapes")

local copy = {}

---@param op opcost.Op
---@param kind string
---@param geometry table?
---@return opcost.Work
local function move(op, kind, geometry)
  geometry = geometry or {}
  roles.assign(op, "copy", geometry)
  local outputs, elements = op.outputs, 0
  for i = 1, #outputs do elements = elements + outputs[i].elements end
  geometry.kind = kind
  geometry.elements = elements
  return { family = "copy", geometry = geometry }
end

---The op would leave every element where it is. It stays in the family, for layers that follow layouts.
---@param work opcost.Work
---@return opcost.Work
function copy.as_view(work)
  work.alias = work.geometry.operands.source.position
  work.read, work.written, work.launches = 0, 0, 0
  return work
end

---Reads every input and writes every output. `kind` is one of those in docs/families.md.
---The geometry may have the tensor `source`, and for a pad its `mode`: "constant", "reflect", "edge" or "wrap".
---@type fun(op: opcost.Op, kind: string, geometry: table?): opcost.Work
copy.whole = free.on_shapes(function(op, kind, geometry)
  local work = move(op, kind, geometry)
  local source = work.geometry.operands.source
  local repeats = kind == "expand" or kind == "tile"
  if not (repeats and source and source.known and operands.output(op).known) then return work end
  if source.elements == work.geometry.elements then return copy.as_view(work) end
  return work
end)

---Reads only the elements that it returns.
---The geometry may have the tensor `source`; `steps`, the signed step along each of its dims; and, where the ranks
---differ, `source_axes`: for each dim of the result the source's dim that it comes from, or 0 for a new one.
---@type fun(op: opcost.Op, geometry: table?): opcost.Work
copy.slice = free.on_shapes(function(op, geometry)
  local work = move(op, "slice", geometry)
  work.read = operands.output(op).bytes
  return work
end)

---Joins or splits along an axis of the whole tensor. `kind` is "concat" or "split".
---`source` is the tensor that is split, or the first of those that are joined, which are adjacent among the inputs.
---@type fun(op: opcost.Op, kind: string, axis: integer, parts: integer, source: opcost.Tensor?): opcost.Work
copy.along = free.on_shapes(function(op, kind, axis, parts, source)
  local work = move(op, kind, { axis = axis, parts = parts, source = source })
  if kind == "concat" then
    local inputs = op.inputs
    local first = source and source.position or 1
    work.geometry.operands.parts = shapes.sub(inputs, first, math.min(first + parts - 1, #inputs))
  end
  return work
end)

---Writes its outputs and reads nothing.
---@type fun(op: opcost.Op): opcost.Work
copy.fill = free.on_shapes(function(op)
  local work = move(op, "fill")
  work.read = 0
  return work
end)

---@param dims integer[]
---@param perm integer[]
---@return boolean
local function keeps_order(dims, perm)
  local previous = 0
  for _, index in ipairs(perm) do
    if dims[index] ~= 1 then
      if index < previous then return false end
      previous = index
    end
  end
  return true
end

---Permutes the first input's axes; with no `axes`, it reverses them.
---@type fun(op: opcost.Op, axes: integer[]?): opcost.Work
copy.transpose = free.on_shapes(function(op, axes)
  local source = operands.input(op, 1)
  local dims = operands.dims(source, axes and #axes)
  local perm = {}
  for i = 1, #dims do
    local axis = #dims - i
    if axes then axis = axes[i] or i - 1 end
    perm[i] = shapes.axis(axis, #dims)
  end
  local work = move(op, "transpose", { dims = dims, perm = perm })
  if source.weight then return copy.as_view(work) end -- it is stored in the order that its consumer wants
  if source.known and keeps_order(dims, perm) then return copy.as_view(work) end -- only dims of 1 move
  return work
end)

return copy
