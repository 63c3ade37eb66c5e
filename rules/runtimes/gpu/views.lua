-- Transposes, slices, splits and expansions only change strides. A reshape copies where no strides can express it.
local card = require("cuda.card")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")

local views = {}

---The strides of a result, from its input's.
---@type table<string, fun(list: integer[], from: integer[], to: integer[], op: opcost.Op, g: table): integer[]?>
local RESTRIDE = {}

function RESTRIDE.transpose(list, _, _, _, g)
  local result = {}
  for i, axis in ipairs(g.perm) do result[i] = list[axis] end
  return #result == #list and result or nil
end

function RESTRIDE.split(list, from, to)
  return #from == #to and list or nil
end

function RESTRIDE.slice(list, from, to, op)
  if #from ~= #to then return nil end
  local result = table.move(list, 1, #list, 1, {})
  local axes, steps = op:input(4), op.dialect == "onnx" and op:input(5)
  for i, step in ipairs(steps and steps.value or {}) do
    local axis = (axes and axes.value and axes.value[i] or i - 1) % math.max(#list, 1) + 1
    if step < 0 then return nil end -- PyTorch has no view that runs backwards
    if (to[axis] or 1) > 1 then result[axis] = result[axis] * step end
  end
  return result
end

function RESTRIDE.expand(list, from, to)
  local result, added = {}, #to - #from
  for i, dim in ipairs(to) do result[i] = from[i - added] == dim and list[i - added] or 0 end
  return result
end

---@param op opcost.Op
---@return integer
local function source_of(op)
  return op.dialect == "tensorflow" and op.type == "Split" and 2 or 1
end

---@param work opcost.Work
---@param source integer
---@param layouts table<integer, string?> by output
---@return opcost.Work
local function as_view(work, source, layouts)
  work.alias, work.launches, work.read, work.written, work.layout = source, 0, 0, 0, layouts
  return work
end

---Makes a copy a view where strides can express it. An op record has no consumer to take a view, so it is costed as the
---copy that makes its result contiguous.
---@param op opcost.Op
---@param work opcost.Work
---@param ctx opcost.Context
---@return opcost.Work?
function views.instead_of_copy(op, work, ctx)
  local restride, source = RESTRIDE[work.geometry.kind], source_of(op)
  local x = op:input(source)
  if not (restride and x) then return nil end
  local list, from = strides.of(x)
  local layouts = {}
  for i, y in ipairs(op.outputs) do
    local to = y:dims()
    local result = restride(list, from, to, op, work.geometry)
    if not result then return nil end
    if op.is_record then
      local gpu = card.of(op, ctx)
      work.alias, work.launches, work.read, work.written = nil, #op.outputs, work.alias and x.bytes or work.read, nil
      return launch.main(work, gpu, loops.copy(gpu, { dims = to, strides = result, bytes = x.bits / 8 }))
    end
    layouts[i] = strides.layout(to, result)
  end
  return as_view(work, source, layouts)
end

---A gather at one fixed index is how an exporter spells `x[:, 0]`, which only drops a dim.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work?
function views.select(op, work)
  local x, index = op:input(1), op:input(2)
  if op.is_record or op.type ~= "Gather" or not (x and x.rank and index and index.rank == 0 and index.value) then
    return nil
  end
  local list, dims = strides.of(x)
  local axis = (op.attrs.axis or 0) % math.max(#dims, 1) + 1
  table.remove(list, axis)
  table.remove(dims, axis)
  work.compute_ns = 0
  return as_view(work, 1, { strides.layout(dims, list) })
end

---A reshape of a view.
---@param op opcost.Op
---@param work opcost.Work
---@param ctx opcost.Context
---@return opcost.Work
function views.reshape(op, work, ctx)
  local x, y = op:input(1), op:output(1)
  if not (work.alias == 1 and x and y and x.layout) then return work end
  local list, from = strides.of(x)
  local to = y:dims()
  local result = strides.reshape(from, list, to)
  if result then
    work.layout = { strides.layout(to, result) }
  elseif not x.weight then
    local gpu = card.of(op, ctx)
    work.alias, work.launches, work.read, work.written = nil, 1, x.bytes, nil
    launch.main(work, gpu, loops.copy(gpu, loops.view(x)))
  end
  return work
end

return views
