-- Divides samples into the folds of a cross-validation. Samples with one `subject` stay together: every run of an
-- architecture, or every timing of an op.
local lists = require("opcost.lists")

local folds = {}

local FNV_OFFSET = 0xcbf29ce484222325
local FNV_PRIME = 0x100000001b3

---FNV-1a. It shuffles subjects the same way on every run, so that similar ops fall into different folds.
---@param text string
---@return integer
local function hash(text)
  local sum = FNV_OFFSET
  for i = 1, #text do sum = (sum ~ text:byte(i)) * FNV_PRIME end
  return sum ~ (sum << 40) -- the last byte reaches only the low bits, and the high ones decide the order
end

---@param samples opcost.fit.Sample[]
---@param kind string
---@return { name: string, size: integer, hash: integer }[] the largest first
local function subjects_of(samples, kind)
  local of_kind = lists.filter(samples, function(sample) return sample.kind == kind end)
  local list = {}
  for i, group in ipairs(lists.grouped(of_kind, function(sample) return sample.subject end)) do
    list[i] = { name = group.key, size = #group.items, hash = hash(group.key) }
  end
  table.sort(list, function(a, b)
    if a.size ~= b.size then return a.size > b.size end
    return a.hash < b.hash
  end)
  return list
end

---@param sizes integer[]
---@return integer
local function smallest(sizes)
  local best = 1
  for fold, size in ipairs(sizes) do
    if size < sizes[best] then best = fold end
  end
  return best
end

---Puts each subject in turn into the fold that has the fewest samples.
---@param subjects { name: string, size: integer }[]
---@param count integer
---@return table<string, integer> each subject's fold
local function assign(subjects, count)
  local sizes = lists.filled(count, 0)
  local fold_of = {}
  for _, subject in ipairs(subjects) do
    local fold = smallest(sizes)
    fold_of[subject.name] = fold
    sizes[fold] = sizes[fold] + subject.size
  end
  return fold_of
end

---@param samples opcost.fit.Sample[]
---@param most integer
---@return integer[] fold of each sample
---@return integer count fewer than `most` if there are too few subjects; 0 if there is nothing to hold out
function folds.split(samples, most)
  local ops = subjects_of(samples, "op")
  local models = subjects_of(samples, "model")
  local count = math.min(most, math.max(#ops, #models))
  if count < 2 then return {}, 0 end

  local fold_of = { op = assign(ops, count), model = assign(models, count) }
  return lists.map(samples, function(sample) return fold_of[sample.kind][sample.subject] end), count
end

---@param weights number[] of each sample
---@param fold integer[] of each sample
---@param held_out integer a fold
---@return number[] # the weights, with 0 for the samples of that fold
function folds.weights_without(weights, fold, held_out)
  local kept = lists.joined(weights)
  for i, own in ipairs(fold) do
    if own == held_out then kept[i] = 0 end
  end
  return kept
end

return folds
