-- Measurements beside the models that predict them.
local Switches = require("opcost.fit.data.switches")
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

---@class opcost.fit.Data
---@field samples opcost.fit.Sample[]
---@field sources opcost.fit.Source[] in the order of their samples
---@field switches opcost.fit.Switches
---@field left_out { reason: string, count: integer }[]
local Data = {}
Data.__index = Data

---@param engine opcost.Engine
---@return opcost.fit.Data
function Data.new(engine)
  return setmetatable({ samples = {}, sources = {}, left_out = {}, switches = Switches.new(engine) }, Data)
end

---@param reason string
---@param count? integer
function Data:leave_out(reason, count)
  if count == 0 then return end
  for _, entry in ipairs(self.left_out) do
    if entry.reason == reason then
      entry.count = entry.count + (count or 1)
      return
    end
  end
  table.insert(self.left_out, { reason = reason, count = count or 1 })
end

---@param sample opcost.fit.Sample
---@return boolean whether it is kept
function Data:add(sample)
  if sample.measured_ns > 0 then table.insert(self.samples, sample) else self:leave_out("a time of 0") end
  return sample.measured_ns > 0
end

---@param model opcost.Model
---@param report opcost.Report its estimate
---@param timed { node: integer, measured_ns: integer, place: string, note?: string }[]
function Data:add_nodes(model, report, timed)
  local nodes, first = {}, #self.samples + 1
  for _, time in ipairs(timed) do
    local node = report:node(time.node)
    local subject = ("%s %s"):format(node.op, terse.format_list(node.inputs))
    if self:add { kind = "op", group = node.op, subject = subject, place = time.place, measured_ns = time.measured_ns,
      case = time.note and ("%s, %s"):format(subject, time.note) or subject, inaccurate = node.inaccurate,
      model = model, node = time.node, family = node.family } then
      nodes[#nodes + 1] = time.node
    end
  end
  if nodes[1] then table.insert(self.sources, { model = model, nodes = nodes, first = first }) end
end

---@param sample opcost.fit.Sample
function Data:add_run(sample)
  if not self:add(sample) then return end
  table.insert(self.sources, { model = sample.model, switches = sample.switches, first = #self.samples })
end

---@param measured opcost.fit.Source|opcost.fit.Sample
---@return opcost.Report
function Data:estimate(measured)
  self.switches:set(measured.switches)
  return measured.model:estimate()
end

---@param source opcost.fit.Source
---@return integer[] the time of each of its samples, with the engine's parameters as they are now
function Data:times_of(source)
  local report <close> = self:estimate(source)
  if not source.nodes then return { report:summary().totals.time_ns } end
  local times = report:column("time_ns")
  if #times == #source.nodes then return times end
  local chosen = {}
  for i, node in ipairs(source.nodes) do chosen[i] = times[node] end
  return chosen
end

---@return integer[] the time of each sample
function Data:predict()
  local times = {}
  for _, source in ipairs(self.sources) do
    local own = self:times_of(source)
    table.move(own, 1, #own, source.first, times)
  end
  return times
end

---@param sample opcost.fit.Sample
---@return string? file and line of its rule; for a model, of the rule that gives most of its time
function Data:rule_of(sample)
  local report = self:estimate(sample)
  if sample.node then return report:node(sample.node).rule end
  local times, runs, sums, top = report:column("time_ns"), report:column("runs"), {}, nil
  for i, rule in ipairs(report:column("rule")) do
    sums[rule] = (sums[rule] or 0) + times[i] * runs[i]
    if top == nil or sums[rule] > sums[top] then top = rule end
  end
  return top or nil
end

return Data
