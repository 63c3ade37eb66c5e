-- The measurements of a score or a fit, beside the models that predict them. fit/read fills it.
local Switches = require("opcost.fit.switches")
local lists = require("opcost.lists")
local terse = require("opcost.terse")

---@class opcost.fit.Sample
---@field kind "op"|"model"
---@field group string its op type, or its model's file
---@field subject string what is held out together: an op with its shapes, or an architecture
---@field case string what was measured, in words
---@field place string where the measurement is
---@field measured_ns integer
---@field inaccurate boolean the estimate is marked as a guess
---@field model opcost.Model
---@field node? integer
---@field family? string that node's
---@field switches? table<string, number> those that a run was measured under

---What one estimate predicts: some nodes of a model, or else its whole time.
---@class opcost.fit.Source
---@field model opcost.Model
---@field nodes? integer[]
---@field switches? table<string, number>
---@field first integer its first sample

---@class opcost.fit.Dataset
---@field samples opcost.fit.Sample[]
---@field sources opcost.fit.Source[] in the order of their samples
---@field switches opcost.fit.Switches
---@field left_out { reason: string, count: integer }[]
local Dataset = {}
Dataset.__index = Dataset

---@param engine opcost.Engine
---@return opcost.fit.Dataset
function Dataset.new(engine)
  return setmetatable({ samples = {}, sources = {}, left_out = {}, switches = Switches.new(engine) }, Dataset)
end

---@param reason string
---@param count? integer
function Dataset:leave_out(reason, count)
  if count == 0 then return end
  local entry = lists.find(self.left_out, function(each) return each.reason == reason end)
  if not entry then
    entry = { reason = reason, count = 0 }
    table.insert(self.left_out, entry)
  end
  entry.count = entry.count + (count or 1)
end

---@param sample opcost.fit.Sample
---@return boolean whether it is kept
function Dataset:add(sample)
  if sample.measured_ns <= 0 then
    self:leave_out("a time of 0")
    return false
  end
  table.insert(self.samples, sample)
  return true
end

---@class opcost.fit.TimedNode
---@field node integer
---@field measured_ns integer
---@field place string
---@field note? string tells it from other nodes with the same op and inputs: its name, or its cache's state

---@param model opcost.Model
---@param node opcost.Node
---@param timed opcost.fit.TimedNode
---@return opcost.fit.Sample
local function node_sample(model, node, timed)
  local subject = ("%s %s"):format(node.op, terse.format_list(node.inputs))
  return {
    kind = "op",
    group = node.op,
    subject = subject,
    case = table.concat({ subject, timed.note }, ", "),
    place = timed.place,
    measured_ns = timed.measured_ns,
    inaccurate = node.inaccurate,
    model = model,
    node = timed.node,
    family = node.family,
  }
end

---@param model opcost.Model
---@param report opcost.Report its estimate
---@param timed_nodes opcost.fit.TimedNode[]
function Dataset:add_nodes(model, report, timed_nodes)
  local source = { model = model, nodes = {}, first = #self.samples + 1 }
  for _, timed in ipairs(timed_nodes) do
    local sample = node_sample(model, report:node(timed.node), timed)
    if self:add(sample) then table.insert(source.nodes, timed.node) end
  end
  if #source.nodes > 0 then table.insert(self.sources, source) end
end

---@param sample opcost.fit.Sample
function Dataset:add_run(sample)
  if not self:add(sample) then return end
  table.insert(self.sources, { model = sample.model, switches = sample.switches, first = #self.samples })
end

---@param measured opcost.fit.Source|opcost.fit.Sample
---@return opcost.Report
function Dataset:estimate(measured)
  self.switches:set(measured.switches)
  return measured.model:estimate()
end

---@return { op: integer, model: integer } # how many samples there are of each kind
function Dataset:counts()
  local counts = { op = 0, model = 0 }
  for _, sample in ipairs(self.samples) do counts[sample.kind] = counts[sample.kind] + 1 end
  return counts
end

---@param report opcost.Report of the source's model
---@param source opcost.fit.Source
---@return integer[] the time of each of its samples
function Dataset.times_in(report, source)
  if not source.nodes then return { report:summary().totals.time_ns } end
  local times = report:column("time_ns")
  if #times == #source.nodes then return times end
  return lists.map(source.nodes, function(node) return times[node] end)
end

---@param source opcost.fit.Source
---@return integer[] the time of each of its samples, with the engine's parameters as they are now
function Dataset:times_of(source)
  local report <close> = self:estimate(source)
  return Dataset.times_in(report, source)
end

---@return integer[] the time of each sample
function Dataset:predict()
  local times = {}
  for _, source in ipairs(self.sources) do lists.append(times, self:times_of(source)) end
  return times
end

---@param sample opcost.fit.Sample
---@return string? file and line of its rule; for a model, of the rule that gives most of its time
function Dataset:rule_of(sample)
  local report = self:estimate(sample)
  if sample.node then return report:node(sample.node).rule end
  local times, runs = report:column("time_ns"), report:column("runs")
  local sums, top = {}, nil
  for i, rule in ipairs(report:column("rule")) do
    sums[rule] = (sums[rule] or 0) + times[i] * runs[i]
    if top == nil or sums[rule] > sums[top] then top = rule end
  end
  return top or nil
end

return Dataset
