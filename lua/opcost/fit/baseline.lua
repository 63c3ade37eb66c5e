-- The plain roofline's predictions of the same measurements, to show what a fit has gained.
local Dataset = require("opcost.fit.dataset")
local lists = require("opcost.lists")

---By name, the node that has each node's measurement: itself, or the one that the fitted rules fuse it into.
---@param report opcost.Report
---@return table<string, string>
local function measured_with(report)
  local fused_into = report:column("fused_into")
  local owners = {}
  for i, name in ipairs(report:column("name")) do owners[name] = fused_into[i] or name end
  return owners
end

---The roofline may fuse other nodes than the fitted rules do, so the nodes of a graph are matched by name.
---@class opcost.fit.NamedNodes
---@field owners table<string, string> from `measured_with`
---@field names string[] of the measured nodes

---@param data opcost.fit.Dataset
---@param source opcost.fit.Source
---@return opcost.fit.NamedNodes
local function named_nodes(data, source)
  local report <close> = data:estimate(source)
  local all_names = report:column("name")
  local names = lists.map(source.nodes, function(node) return all_names[node] end)
  return { owners = measured_with(report), names = names }
end

---@param report opcost.Report
---@param nodes opcost.fit.NamedNodes
---@return integer[]
local function node_times(report, nodes)
  local own_times, by_owner = report:column("time_ns"), {}
  for i, name in ipairs(report:column("name")) do
    local owner = nodes.owners[name] or name
    by_owner[owner] = (by_owner[owner] or 0) + own_times[i]
  end
  return lists.map(nodes.names, function(name) return by_owner[name] or 0 end)
end

---Leaves the engine with `roofline` on top, where it hides the other sets' costs and keeps their shape rules.
---@param engine opcost.Engine
---@param data opcost.fit.Dataset
---@param sets string[] those in use
---@return integer[] # the time of each sample
return function(engine, data, sets)
  local named = {} -- by source
  for _, source in ipairs(data.sources) do
    if source.nodes and not source.model:info().records then named[source] = named_nodes(data, source) end
  end
  engine:set_rules(lists.joined(sets, { "roofline" }))
  local times = {}
  for _, source in ipairs(data.sources) do
    local report <close> = source.model:estimate()
    if named[source] then
      lists.append(times, node_times(report, named[source]))
    else
      lists.append(times, Dataset.times_in(report, source))
    end
  end
  return times
end
