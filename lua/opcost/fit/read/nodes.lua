-- Times of a model's nodes, in any form that `--measured` takes.
local require_bound = require("opcost.fit.require_bound")
local terse = require("opcost.terse")

local nodes = {}

---The rules give the time of a call or a loop to the nodes of its body, which come just before it.
---@param report opcost.Report
---@param names string[]
---@param i integer
---@return boolean
local function owns_body(report, names, i)
  local prefix = names[i] .. "/"
  if i == 1 or names[i - 1]:sub(1, #prefix) ~= prefix then return false end
  return (report:node(i).family or "control") == "control"
end

---@param data opcost.fit.Dataset
---@param report opcost.Report with measurements
---@param input opcost.fit.Input
---@return opcost.fit.TimedNode[]
local function timed_nodes(data, report, input)
  local is_profile = input:is_profile()
  local timed, by_name = {}, {}
  local names, times, fused_into = report:column("name"), report:column("time_ns"), report:column("fused_into")
  for i, measured in ipairs(report:column("measured")) do
    -- The rules give a fused node's time to the node that it is fused into, so its measurement goes there too.
    local main = by_name[fused_into[i]]
    if measured and main then
      main.measured_ns = main.measured_ns + times[i]
    elseif measured and owns_body(report, names, i) then
      data:leave_out("a body of other nodes")
    elseif measured and is_profile and names[i]:find("/trip%d+/") then
      data:leave_out("one mean time for trips of several shapes")
    elseif measured then
      timed[#timed + 1] = { node = i, measured_ns = times[i], place = input.path, note = names[i] }
      by_name[names[i]] = timed[#timed]
    end
  end
  return timed
end

---@param node opcost.Node
---@return string
local function shapes_of(node)
  return terse.format_list(node.inputs) .. " " .. terse.format_list(node.outputs)
end

---A profile may settle a size or a branch that the model alone leaves open. The rules then predict another op.
---@param data opcost.fit.Dataset
---@param timed opcost.fit.TimedNode[] of the report `measured`
---@param measured opcost.Report
---@param predicted opcost.Report
---@return opcost.fit.TimedNode[] # those that are the same in `predicted`, by their places in it
local function also_predicted(data, timed, measured, predicted)
  local names, places = predicted:column("name"), {}
  for i, name in ipairs(names) do places[name] = i end
  local kept = {}
  for _, time in ipairs(timed) do
    local place = places[time.note]
    if names[time.node] == time.note then place = time.node end
    if place and shapes_of(predicted:node(place)) == shapes_of(measured:node(time.node)) then
      time.node = place
      table.insert(kept, time)
    else
      data:leave_out("a size or a branch that depends on data")
    end
  end
  return kept
end

---@param path string
---@param summary table of the report with measurements
local function refuse(path, summary)
  local mismatched = summary.mismatched_measurements
  if not mismatched then error(("%s: it has no time for any node of %s"):format(path, summary.model), 0) end
  local message = "%s: its node '%s' has other shapes than in %s; bind the dims as they were profiled"
  error(message:format(path, mismatched[1], summary.model), 0)
end

---@param data opcost.fit.Dataset
---@param input opcost.fit.Input the measurements
---@param open fun(): opcost.Model a fresh copy of what was measured
function nodes.add(data, input, open)
  local model, with_times = open(), open()
  input:give_to(with_times)
  local predicted, measured = model:estimate(), with_times:estimate()
  require_bound(predicted:summary())
  local summary = measured:summary()
  if summary.totals.measured_nodes == 0 then refuse(input.path, summary) end
  data:leave_out("no node of that name", #summary.unmatched_measurements)
  data:leave_out("other shapes than the model's", #(summary.mismatched_measurements or {}))
  local timed = timed_nodes(data, measured, input)
  data:add_nodes(model, predicted, also_predicted(data, timed, measured, predicted))
end

return nodes
