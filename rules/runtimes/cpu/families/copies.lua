-- Ops that move elements. onnxruntime has no strided views, so a transpose or a slice is a copy.
local Call = require("runtimes.cpu.call")
local loops = require("cpu.loops")

local rules = require("opcost.rules").new {}

local CHANNEL_AXIS = 1 -- as the model counts
local INDEXED_STEPS = 3 -- of a scalar loop, for an element whose place needs a counter for each dim

---The dims of a transpose's result that are not 1, with those that stay neighbours joined.
---@param geometry table
---@return { last: integer, size: number, is_innermost: boolean }[] # `last` is where each ends in the source
local function joined_dims(geometry)
  local rank_of, rank = {}, 0
  for axis, dim in ipairs(geometry.dims) do
    if dim > 1 then rank = rank + 1 end
    rank_of[axis] = rank
  end
  local joined = {}
  for _, axis in ipairs(geometry.perm) do
    local dim, previous = geometry.dims[axis], joined[#joined]
    if dim > 1 and previous and previous.last + 1 == rank_of[axis] then
      previous.last = rank_of[axis]
      previous.size = previous.size * dim
    elseif dim > 1 then
      table.insert(joined, { last = rank_of[axis], size = 1.0 * dim, is_innermost = false })
    end
  end
  for _, dim in ipairs(joined) do dim.is_innermost = dim.last == rank end
  return joined
end

---@param call cpu.Call
---@return cpu.Kernel
local function transpose(call)
  local cores, elements = call.cores, 1.0 * call.geometry.elements
  local dims = joined_dims(call.geometry)
  local last, before_last = dims[#dims], dims[#dims - 1]
  if not before_last then return loops.runs(cores, 1) end
  if last.is_innermost then return loops.runs(cores, elements / last.size) end
  local is_stack_of_matrices = #dims <= 3 and before_last.is_innermost
  if is_stack_of_matrices then return loops.transpose(cores, elements) end
  return loops.scalar(cores, INDEXED_STEPS * elements)
end

---How many adjacent elements two tensors have in common: the dims at their ends that are equal, and one that is not.
---@param source opcost.Tensor?
---@param result opcost.Tensor
---@return number
local function common_run(source, result)
  local length = 1.0
  local from, to = source and source:dims() or {}, result:dims()
  for back = 0, math.min(#from, #to) - 1 do
    local from_dim, to_dim = from[#from - back], to[#to - back]
    length = length * math.min(from_dim, to_dim)
    if from_dim ~= to_dim then break end
  end
  return math.max(length, 1)
end

---@param call cpu.Call a concatenation
---@return boolean
local function joins_blocks(call)
  if call.geometry.axis ~= CHANNEL_AXIS or not call.operands.parts then return false end
  for _, part in ipairs(call.operands.parts) do
    if not (Call.is_blocked(part) and part:dim(2) % call.cores.lanes == 0) then return false end
  end
  return true
end

local copy = Call.rule(function(call)
  local cores, geometry = call.cores, call.geometry
  local kind = geometry.kind
  if kind == "fill" or not call.result then return loops.runs(cores, 1) end
  if kind == "transpose" then return transpose(call) end
  local last_step = geometry.steps and geometry.steps[#geometry.steps] or 1
  local length = common_run(call.operands.source, call.result)
  local runs = geometry.elements / length
  if kind == "concat" and joins_blocks(call) then call:in_blocks() end
  if kind == "concat" or kind == "split" then return loops.regular_runs(cores, runs) end
  if last_step ~= 1 or length == 1 then return loops.scalar(cores, 1.0 * geometry.elements) end
  return loops.runs(cores, runs)
end)

-- A transpose that moves nothing is a view in a graph. By itself it still has to fill its result.
rules:family("copy", function(op, work, ctx)
  if op.is_record and work.launches == 0 then
    work.alias, work.read, work.written, work.launches = nil, nil, nil, nil
  end
  return copy(op, work, ctx)
end)

rules:family({ "gather", "scatter" }, Call.rule(function(call)
  return loops.regular_runs(call.cores, 1.0 * call.geometry.rows)
end))

-- A view of blocks needs planes first, and a view of a folded constant is one.
rules:family("view", Call.rule(function() return nil end))

return rules
