-- A plain graph joins its cache to the new keys and values, and may repeat their heads. A paged cache needs neither
-- copy: attention appends in place, and reads each head for its whole group.
local free = require("families.free")
local roles = require("families.roles")

local cache = {}

local FARTHEST = 6 -- ops between a cache and its attention: a join, a new dim, a repeat, a copy, a reshape, a transpose
local KEEPS_ELEMENTS = { transpose = true, expand = true, tile = true, reshape = true, contiguous = true, copy = true }

---The input of an op that only rearranges or repeats its elements.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Tensor?
local function rearranged(op, work)
  if work.family == "view" then return roles.viewed(op, work) or roles.all_inputs(op)[1] end -- a reshape may copy
  if work.family == "copy" and KEEPS_ELEMENTS[work.geometry.kind] then return work.geometry.operands.source end
  return nil
end

---Whether an op's result becomes the keys or the values of attention.
---@param op opcost.Op
---@param ctx opcost.Context
---@param reach integer
---@return boolean
local function feeds_attention(op, ctx, reach)
  for _, reader in ipairs(op:consumers(1)) do
    local work = ctx:base(reader)
    if work.family == "attention" then
      local operands, result = work.geometry.operands, roles.result(op)
      if operands.key == result or operands.value == result then return true end
    elseif reach > 1 and rearranged(reader, work) and feeds_attention(reader, ctx, reach - 1) then
      return true
    end
  end
  return false
end

---The cache that an op joins to new tokens: the first of two parts, which is an input of the model.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Tensor?
local function joined_cache(op, work)
  if work.family ~= "copy" or work.geometry.kind ~= "concat" or work.geometry.parts ~= 2 then return nil end
  local past = work.geometry.operands.parts[1]
  if op:producer(past.position) then return nil end
  return past
end

---A rule for copies and views.
---@param op opcost.Op
---@param work opcost.Work
---@param ctx opcost.Context
---@return opcost.Work
function cache.skip_copy(op, work, ctx)
  if op.is_record or work.launches == 0 then return work end
  local source = joined_cache(op, work) or rearranged(op, work)
  if not (source and feeds_attention(op, ctx, FARTHEST)) then return work end
  return free.view(op, source.position)
end

---How often the graph has repeated each head of an attention's keys.
---@param call gpu.Call
---@return number
function cache.repeats(call)
  local key = call.operands.key
  if call.op.is_record or not (key and call.operands.value) then return 1 end
  local op, stored = call.op, key
  for _ = 1, FARTHEST do
    local producer = op:producer(stored.position)
    if not producer then break end
    local source = rearranged(producer, call.ctx:base(producer))
    if not source then break end
    op, stored = producer, source
  end
  local repeats = key.elements / math.max(stored.elements, 1)
  return math.max(1, math.min(repeats, call.geometry.kv_heads))
end

return cache
