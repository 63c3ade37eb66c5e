-- Caches of keys and values that have room for more tokens than attention reads.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local measure = require("families.operands")

local caches = {}

caches.UNKNOWN_FILL = "the cache's fill depends on data, and counts as the whole buffer"

---How many tokens each sequence has, if an input is known that says so.
---@param lengths opcost.Tensor?
---@param more integer? tokens beyond those that it counts
---@return integer[]?
function caches.lengths(lengths, more)
  local stated = lengths and lengths.value
  if not (stated and stated[1]) then return nil end
  local list = {}
  for i, length in ipairs(stated) do
    list[i] = math.max(api.sum(length, more or 0), 0)
  end
  return list
end

---The sliding window of one of onnxruntime's ops.
---@param op opcost.Op
---@return integer?
function caches.local_window(op)
  local size = attribute.integer(op, "local_window_size", -1)
  if size <= 0 then return nil end
  return size
end

---How many of a sequence's tokens some query attends to. The window slides by one for each query.
---@param work opcost.Work of the attention family
---@return number
function caches.tokens_read(work)
  local geometry = assert(work.geometry)
  if not geometry.window then return geometry.kv_length end
  return api.sum(geometry.kv_length, math.max(geometry.q_length - 1, 0))
end

---@param cache opcost.Tensor whose tokens run along the last dim but one
---@param tokens number of each sequence
---@return number
function caches.bytes(cache, tokens)
  local room = cache:dim(-2)
  return api.product(measure.share(cache.bytes, room), math.min(tokens, room))
end

---Says that an output is a cache among the inputs, of which only old tokens are read and only new ones written.
---@param op opcost.Op
---@param work opcost.Work of the attention family
---@param past integer the input
---@param present integer the output
function caches.update_in_place(op, work, past, present)
  local cache = op:input(past)
  if not cache then return end
  local new_tokens = assert(work.geometry).q_length
  local old_tokens = math.max(caches.tokens_read(work) - new_tokens, 0)
  work.read = work.read or {}
  work.read[past] = caches.bytes(cache, old_tokens)
  if not op:output(present) then return end
  work.written = work.written or {}
  work.written[present] = caches.bytes(cache, new_tokens)
  work.alias = work.alias or {}
  work.alias[present] = past
end

return caches
