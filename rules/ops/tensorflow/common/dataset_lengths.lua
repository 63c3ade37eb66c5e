-- How many elements a dataset has, which is its handle's value, and how many rows its batches have.
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local tensors = require("shapes.tensors")

local lengths = {}

local MAX_STAGES = 64 -- of a pipeline, between a batch and the loop over it

---The value of a scalar input, such as a dataset's length; nil if it is unknown.
---@param op opcost.Op
---@param i integer
---@return integer?
local function integer(op, i)
  local number = tensors.number(op:input(i))
  return number and math.tointeger(number)
end

---@param op opcost.Op
---@param i integer the input that is the dataset
---@return integer? # nil if it is unknown or endless
function lengths.of(op, i)
  local length = integer(op, i)
  if length and length >= 0 then return length end
end

---A rule for an op that takes a dataset and a count.
---@param length_of fun(length: integer, count: integer, op: opcost.Op): integer?
---@return fun(op: opcost.Op): integer?
local function with_count(length_of)
  return function(op)
    local length, count = lengths.of(op, 1), integer(op, 2)
    return length and count and length_of(length, count, op)
  end
end

---Whether a batching op drops its last batch if that is short; nil if it is not known.
---@param op opcost.Op
---@return boolean?
local function drops_remainder(op) return tensors.truth(op.inputs[#op.inputs]) end

local batched = with_count(function(length, rows, op)
  local drops = drops_remainder(op)
  if rows <= 0 or drops == nil then return nil end
  return drops and length // rows or dims.ceil_divide(length, rows)
end)

---@param op opcost.Op
---@return integer?
local function taken(op)
  local length, count = lengths.of(op, 1), integer(op, 2)
  if not count then return nil end
  if count < 0 then return length end
  if length then return math.min(length, count) end
  -- The dataset may be shorter, unless it repeats for ever.
  local source = op:producer(1)
  if source and source.type == "RepeatDataset" and integer(source, 2) == -1 then return count end
end

---@param op opcost.Op
---@return integer?
local function shortest(op)
  local least = math.maxinteger
  for i in ipairs(op.inputs) do
    local length = lengths.of(op, i)
    if not length then return nil end
    least = math.min(least, length)
  end
  return least
end

---By op type: the length of the op's dataset.
---@type table<string, fun(op: opcost.Op): integer?>
lengths.RULES = {
  TensorDataset = function() return 1 end,
  TensorSliceDataset = function(op)
    local rows = (operands.shape(op, 1) or {})[1]
    if rows and rows >= 0 then return rows end
  end,
  RangeDataset = function(op)
    local start, stop, step = integer(op, 1), integer(op, 2), integer(op, 3)
    if start and stop and step and step ~= 0 then return math.max(-((start - stop) // step), 0) end
  end,
  BatchDatasetV2 = batched,
  PaddedBatchDatasetV2 = batched,
  RepeatDataset = with_count(function(length, count)
    if count >= 0 then return dims.multiply(length, count) end
  end),
  TakeDataset = taken,
  SkipDataset = with_count(function(length, count) return count < 0 and 0 or math.max(length - count, 0) end),
  ShardDataset = with_count(function(length, shards, op)
    local index = integer(op, 3)
    if index and shards > 0 then return dims.ceil_divide(math.max(length - index, 0), shards) end
  end),
  ZipDataset = shortest,
}

-- These give one element for each that they take. A shuffle moves a short batch, which changes no total.
local ONE_FOR_ONE = {}
for _, op_type in ipairs {
  "MapDataset", "ParallelMapDatasetV2", "ShuffleDataset", "ShuffleDatasetV3", "CacheDatasetV2", "PrefetchDataset",
  "OptionsDataset", "ModelDataset", "OptimizeDatasetV2", "FinalizeDataset",
} do
  ONE_FOR_ONE[op_type] = true
  lengths.RULES[op_type] = function(op) return lengths.of(op, 1) end
end

local MAPS = { MapDataset = true, ParallelMapDatasetV2 = true }
local RESELECTS = { RepeatDataset = true, TakeDataset = true, SkipDataset = true, ShardDataset = true }

---@class tensorflow.Batches
---@field rows? integer of a full batch; nil if the elements are no batches of a known size
---@field last_rows? integer of the last batch; nil unless it is certain that all the others are full

---@param batch opcost.Op the op that batches
---@param reselected boolean a later op repeats or drops batches
---@return tensorflow.Batches
local function batches_of(batch, reselected)
  local rows, length = integer(batch, 2), lengths.of(batch, 1)
  if not rows or rows <= 0 then return {} end
  local all_full = drops_remainder(batch) or (length and length % rows == 0)
  if all_full then return { rows = rows, last_rows = rows } end
  if reselected or not length then return { rows = rows } end
  return { rows = rows, last_rows = length % rows }
end

---@param op opcost.Op
---@param i integer the input that is the dataset
---@return tensorflow.Batches
function lengths.batches(op, i)
  local stage = op:producer(i)
  local reselected, mapped = false, false
  for _ = 1, MAX_STAGES do
    if not stage then break end
    if lengths.RULES[stage.type] == batched then
      local batches = batches_of(stage, reselected)
      if mapped then batches.last_rows = nil end -- the function need not keep the rows
      return batches
    end
    if not (ONE_FOR_ONE[stage.type] or RESELECTS[stage.type] or stage.type == "Identity") then break end
    reselected = reselected or RESELECTS[stage.type] == true
    mapped = mapped or MAPS[stage.type] == true
    stage = stage:producer(1)
  end
  return {}
end

return lengths
