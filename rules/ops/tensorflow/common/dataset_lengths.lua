-- How many elements a dataset has, which is its handle's value, and how many rows its batches have.
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local tensors = require("shapes.tensors")

local lengths = {}

local MAX_STAGES = 64 -- of a pipeline, between a batch and the loop over it
local ENDLESS = -1 -- a length, as TensorFlow writes it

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

---@param length integer?
---@return opcost.TensorSpec
function lengths.handle(length) return { dtype = "variant", shape = {}, value = length and { length } } end

---A rule for an op that takes a dataset and a count, and leaves an endless dataset endless.
---@param length_of fun(length: integer, count: integer, op: opcost.Op): integer?
---@return fun(op: opcost.Op): integer?
local function with_count(length_of)
  return function(op)
    if integer(op, 1) == ENDLESS then return ENDLESS end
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
  if drops then return length // rows end
  return dims.ceil_divide(length, rows)
end)

---@param op opcost.Op
---@return integer?
local function taken(op)
  local length, count = integer(op, 1), integer(op, 2)
  if not (length and count) then return nil end
  if count < 0 then return length end
  if length == ENDLESS then return count end
  return math.min(length, count)
end

---A dataset of unknown length is taken not to be empty.
---@param op opcost.Op
---@return integer?
local function repeated(op)
  local length, count = integer(op, 1), integer(op, 2)
  if length == 0 or count == 0 then return 0 end
  if length == ENDLESS or (count and count < 0) then return ENDLESS end
  return length and count and dims.multiply(length, count)
end

---@param op opcost.Op
---@return integer?
local function shortest(op)
  local least = ENDLESS
  for i in ipairs(op.inputs) do
    local length = integer(op, i)
    if not length then return nil end
    if least == ENDLESS or (length ~= ENDLESS and length < least) then least = length end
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
    if not (start and stop and step) or step == 0 then return nil end
    local rounded_up = -((start - stop) // step)
    return math.max(rounded_up, 0)
  end,
  BatchDatasetV2 = batched,
  PaddedBatchDatasetV2 = batched,
  RepeatDataset = repeated,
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
  lengths.RULES[op_type] = function(op) return integer(op, 1) end
end

local MAPS = { MapDataset = true, ParallelMapDatasetV2 = true }
-- These repeat or drop elements.
local RESELECTS = { RepeatDataset = true, TakeDataset = true, SkipDataset = true, ShardDataset = true }

---@param batch opcost.Op the op that batches
---@param reselected boolean a later op repeats or drops batches
---@return integer? rows
---@return integer? last_rows
local function rows_of(batch, reselected)
  local rows, length = integer(batch, 2), integer(batch, 1)
  if not rows or rows <= 0 then return nil end
  local all_full = drops_remainder(batch) or length == ENDLESS or (length and length % rows == 0)
  if all_full then return rows, rows end
  if reselected or not length then return rows end
  return rows, length % rows
end

---@param op opcost.Op
---@param i integer the input that is the dataset
---@return integer? rows of a full batch; nil unless the elements are batches of a known size
---@return integer? last_rows of the last batch; nil unless it is certain that all the others are full
function lengths.batches(op, i)
  local stage = op:producer(i)
  local reselected, mapped = false, false
  for _ = 1, MAX_STAGES do
    if not stage then return nil end
    if lengths.RULES[stage.type] == batched then
      local rows, last_rows = rows_of(stage, reselected)
      if mapped then return rows end -- the function need not keep the rows
      return rows, last_rows
    end
    if not (ONE_FOR_ONE[stage.type] or RESELECTS[stage.type] or stage.type == "Identity") then return nil end
    reselected = reselected or RESELECTS[stage.type] == true
    mapped = mapped or MAPS[stage.type] == true
    stage = stage:producer(1)
  end
end

return lengths
