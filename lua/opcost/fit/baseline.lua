-- The plain roofline's predictions of the same measurements, to show what a fit has gained.

---By name, the node that has each node's measurement: itself, or the one that the fitted rules fuse it into.
---@param report opcost.Report
---@return table<string, string>
local function measured_with(report)
  local fused_into = report:column("fused_into")
  local owners = {}
  for i, name in ipairs(report:column("name")) do owners[name] = fused_into[i] or name end
  return owners
end

---@class opcost.fit.BaselineSource
---@field owners table<string, string>
---@field names string[] of the measured nodes

---@param data opcost.fit.Data
---@param source opcost.fit.Source
---@return opcost.fit.BaselineSource
local function nodes_of(data, source)
  local report <close> = data:estimate(source)
  local all, names = report:column("name"), {}
  for i, node in ipairs(source.nodes) do names[i] = all[node] end
  return { owners = measured_with(report), names = names }
end

---@param report opcost.Report
---@param nodes opcost.fit.BaselineSource
---@return integer[]
local function node_times(report, nodes)
  local own_times, by_owner = report:column("time_ns"), {}
  for i, name in ipairs(report:column("name")) do
    local owner = nodes.owners[name] or name
    by_owner[owner] = (by_owner[owner] or 0) + own_times[i]
  end
  local times = {}
  for i, name in ipairs(nodes.names) do times[i] = by_owner[name] or 0 end
  return times
end

---@param source opcost.fit.Source
---@param nodes? opcost.fit.BaselineSource
---@return integer[]
local function roofline_times(source, nodes)
  local report <close> = source.model:estimate()
  if nodes then return node_times(report, nodes) end
  if not source.nodes then return { report:summary().totals.time_ns } end
  local all, times = report:column("time_ns"), {}
  for i, node in ipairs(source.nodes) do times[i] = all[node] end
  return times
end

---Leaves the engine with `roofline` on top, where it hides the other sets' costs and keeps their shape rules.
---@param engine opcost.Engine
---@param data opcost.fit.Data
---@param sets string[] those in use
---@return integer[] # the time of each sample
return function(engine, data, sets)
  local graphs = {}
  for s, source in ipairs(data.sources) do
    if source.nodes and not source.model:info().records then graphs[s] = nodes_of(data, source) end
  end
  local stacked = table.move(sets, 1, #sets, 1, {})
  table.insert(stacked, "roofline")
  engine:set_rules(stacked)
  local times = {}
  for s, source in ipairs(data.sources) do
    local own = roofline_times(source, graphs[s])
    table.move(own, 1, #own, source.first, times)
  end
  return times
end
