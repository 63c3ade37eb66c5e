-- What a fit's measurements reached, and its held-out errors: all that a report needs for the range of a time.
local loss = require("opcost.fit.loss")
local numbers = require("opcost.fit.numbers")
local score = require("opcost.fit.score")

local evidence = {}

local COVERED = 0.9 -- the share of real times that a range is meant to hold
local ENOUGH_SUBJECTS = 9 -- from which the worst of them bounds a new one nine times in ten
-- Equal ops that take less than this share of a model run could be far off without its time showing it.
local LEAST_SHARE = 0.005
local NO_FAMILY = "other"
local ROUNDING = 1e-9 -- that a sum of weights may lose

---Held-out errors as absolute log ratios, by subject.
---@alias opcost.fit.SubjectErrors table<string, number[]>

---The COVERED quantile, in which each subject has the same weight. As in conformal prediction, a new subject counts as
---one more and as the worst, so a few subjects give a higher quantile than many.
---@param by_subject opcost.fit.SubjectErrors
---@return number? # a log ratio; nil if there is no error
---@return integer subjects
local function quantile(by_subject)
  local errors, subjects = {}, 0
  for _, sizes in pairs(by_subject) do
    subjects = subjects + 1
    for _, size in ipairs(sizes) do table.insert(errors, { value = size, weight = 1 / #sizes }) end
  end
  return numbers.weighted_quantile(errors, COVERED * (subjects + 1) - ROUNDING), subjects
end

---The error that a new subject stays within nine times in ten.
---@param by_subject opcost.fit.SubjectErrors
---@return number? # a log ratio; nil if there is no error
---@return integer subjects
function evidence.bound(by_subject)
  local bound, subjects = quantile(by_subject)
  if not bound then return nil, 0 end
  if subjects < ENOUGH_SUBJECTS then bound = bound * math.sqrt(ENOUGH_SUBJECTS / subjects) end
  return math.max(bound, loss.SMOOTH_BELOW), subjects
end

---@param log_ratio? number
---@return number? # the factor less 1, to three decimals
local function as_saved(log_ratio)
  if not log_ratio then return nil end
  return math.ceil(1000 * (math.exp(log_ratio) - 1)) / 1000
end

---@param by_subject opcost.fit.SubjectErrors
---@param sample opcost.fit.Sample
---@param time_ns number
local function add_error(by_subject, sample, time_ns)
  by_subject[sample.subject] = by_subject[sample.subject] or {}
  table.insert(by_subject[sample.subject], math.abs(score.log_ratio(sample, time_ns)))
end

---@param found opcost.Evidence
---@param samples opcost.fit.Sample[]
---@param held_out integer[]
local function add_errors(found, samples, held_out)
  local by_kind, by_family = { op = {}, model = {} }, {}
  for name in pairs(found.families) do by_family[name] = {} end
  for i, sample in ipairs(samples) do
    add_error(by_kind[sample.kind], sample, held_out[i])
    local of_family = sample.kind == "op" and by_family[sample.family or NO_FAMILY]
    if of_family then add_error(of_family, sample, held_out[i]) end
  end
  found.model_error = as_saved((evidence.bound(by_kind.model)))
  local of_all_ops = evidence.bound(by_kind.op)
  for name, by_subject in pairs(by_family) do
    local bound, subjects = evidence.bound(by_subject)
    if bound and subjects < ENOUGH_SUBJECTS then bound = math.max(bound, of_all_ops --[[@as number]]) end
    found.families[name].error = as_saved(bound)
  end
end

---@param samples opcost.fit.Sample[]
---@param before integer[] the times with the starting values
---@return number?
local function start_error(samples, before)
  local by_subject = {}
  for i, sample in ipairs(samples) do add_error(by_subject, sample, before[i]) end
  return as_saved((quantile(by_subject)))
end

---The nodes that a model run's time says something about: one of each set of equal ones that takes enough of it.
---@param report opcost.Report
---@return integer[]
local function significant_nodes(report)
  local times, runs = report:column("time_ns"), report:column("runs")
  local flops, bytes = report:column("ops"), report:column("read_bytes")
  local least_ns = LEAST_SHARE * report:summary().totals.time_ns
  local spent, nodes = {}, {}
  for i, op in ipairs(report:column("op")) do
    local key = ("%s %d %d"):format(op, flops[i], bytes[i])
    local before = spent[key] or 0
    spent[key] = before + times[i] * runs[i]
    if before <= least_ns and spent[key] > least_ns then nodes[#nodes + 1] = i end
  end
  return nodes
end

---@param list string[] sorted, with no item twice
---@param item string
local function insert_sorted(list, item)
  local place = 1
  while list[place] and list[place] < item do place = place + 1 end
  if list[place] ~= item then table.insert(list, place, item) end
end

---@param families table<string, opcost.FamilyEvidence>
---@param name string
---@param more opcost.FamilyEvidence
local function widen(families, name, more)
  local family = families[name] or { shortest_ns = more.shortest_ns, longest_ns = more.longest_ns, mac_dtypes = {} }
  families[name] = family
  family.error = family.error or more.error
  family.shortest_ns = math.min(family.shortest_ns, more.shortest_ns)
  family.longest_ns = math.max(family.longest_ns, more.longest_ns)
  for _, dtype in ipairs(more.mac_dtypes or {}) do insert_sorted(family.mac_dtypes, dtype) end
end

---@param families table<string, opcost.FamilyEvidence>
---@param is_reached table<string, boolean> by parameter
---@param report opcost.Report
---@param index integer of a node that was measured
local function add_node(families, is_reached, report, index)
  local node = report:node(index)
  if node.time_ns <= 0 then return end
  local explanation = report:explain(index)
  for _, name in ipairs(explanation.params) do is_reached[name] = true end
  local dtypes = node.macs > 0 and { explanation.timing.dtype } or nil
  local measured = { shortest_ns = node.time_ns, longest_ns = node.time_ns, mac_dtypes = dtypes }
  widen(families, node.family or NO_FAMILY, measured)
end

---@param data opcost.fit.Dataset whose engine has the fitted values
---@param result opcost.fit.Result
---@return opcost.Evidence
function evidence.of(data, result)
  local found = { families = {}, params = {} }
  local is_reached = {}
  for _, source in ipairs(data.sources) do
    local report <close> = data:estimate(source)
    for _, index in ipairs(source.nodes or significant_nodes(report)) do
      add_node(found.families, is_reached, report, index)
    end
  end
  for name in pairs(is_reached) do
    if not data.switches.usual[name] then insert_sorted(found.params, name) end
  end
  found.start_error = start_error(data.samples, result.before)
  if result.held_out then add_errors(found, data.samples, result.held_out) end
  return found
end

---Adds what an earlier fit of the same set found, where the later one has left most of its values alone.
---@param found opcost.Evidence
---@param earlier opcost.Evidence
function evidence.add_earlier(found, earlier)
  found.start_error = earlier.start_error or found.start_error
  found.model_error = found.model_error or earlier.model_error
  for _, name in ipairs(earlier.params or {}) do insert_sorted(found.params, name) end
  for name, family in pairs(earlier.families or {}) do
    if family.shortest_ns and family.longest_ns then widen(found.families, name, family) end
  end
end

return evidence
