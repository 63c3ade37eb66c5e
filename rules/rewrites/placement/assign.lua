-- Which device each node runs on.
local Patterns = require("rewrites.common.patterns")
local data_inputs = require("rewrites.common.nodes").data_inputs

local MACHINE_FIELDS = { job = true, replica = true, task = true }

---TensorFlow has several spellings of one device: "/job:worker/replica:0/task:1/device:GPU:0" becomes "worker:1/gpu:0".
---@param name string
---@return string
local function canonical(name)
  if not name:find("^/") then return name end
  local fields, device = {}, ""
  for part in name:lower():gmatch("[^/]+") do
    local key, value = part:gsub("^device:", ""):match("^([^:]*):?(.*)$")
    fields[key] = value
    if not MACHINE_FIELDS[key] then device = ("%s:%s"):format(key, value:match("%d+") or 0) end
  end
  if device == "" then device = "device:0" end
  if not fields.job or fields.job == "localhost" then return device end
  return ("%s:%s/%s"):format(fields.job, fields.task or 0, device)
end

---@param at table a list of "WHERE@DEVICE", or devices by where
---@return table<string, string> # by a node's name, or by a pattern of scopes
local function read_requests(at)
  local requests = {}
  for key, value in next, at do
    local where, device = key, value
    if type(key) ~= "string" then where, device = tostring(value):match("^(.+)@(.+)$") end
    if not where then error(("'at' takes SCOPE@DEVICE or NODE@DEVICE, not '%s'"):format(value), 0) end
    requests[where] = canonical(tostring(device))
  end
  return requests
end

---@param nodes opcost.GraphNode[]
---@param requests table<string, string>
---@return { patterns: rewrites.Patterns, device: string }[] # for the requests that name no node, the longest first
local function scope_requests(nodes, requests)
  local is_name, texts, list = {}, {}, {}
  for _, node in ipairs(nodes) do is_name[node.name] = true end
  for where in next, requests do
    if not is_name[where] then table.insert(texts, where) end
  end
  table.sort(texts, function(a, b)
    if #a ~= #b then return #a > #b end
    return a < b
  end)
  for i, where in ipairs(texts) do
    list[i] = { patterns = Patterns.parse("at", { where }), device = requests[where] }
  end
  return list
end

---@param scope string?
---@param by_scope { patterns: rewrites.Patterns, device: string }[]
---@return string? # the device of the innermost module that has one
local function device_of_scope(scope, by_scope)
  local device, longest = nil, 0
  for _, request in ipairs(by_scope) do
    local module = request.patterns:match(scope)
    if module and #module > longest then device, longest = request.device, #module end
  end
  return device
end

---@param node opcost.GraphNode
---@return string? # the device that the file gives it
local function own_device(node)
  local device = node.device
  if device and device ~= "" then return canonical(device) end
  return nil
end

---@param nodes opcost.GraphNode[]
---@param at table
---@return table<opcost.GraphNode, string> # of the nodes that the parameter or the graph places
local function stated_devices(nodes, at)
  local requests, devices = read_requests(at), {}
  local by_scope = scope_requests(nodes, requests)
  for _, node in ipairs(nodes) do
    devices[node] = requests[node.name] or device_of_scope(node.scope, by_scope) or own_device(node)
  end
  for _, request in ipairs(by_scope) do request.patterns:check_used() end
  return devices
end

---A loop or a branch that has no device runs where the first node in it would.
---@param nodes opcost.GraphNode[] in which a body comes before its owner
---@param devices table<opcost.GraphNode, string>
local function follow_inputs(nodes, devices)
  for _, node in ipairs(nodes) do
    for _, input in ipairs(data_inputs(node)) do
      if not input.weight then devices[node] = devices[node] or devices[input.producer] end
    end
    if node.owner then devices[node.owner] = devices[node.owner] or devices[node] end
  end
end

---@param node opcost.GraphNode
---@param devices table<opcost.GraphNode, string>
---@return string? # that of the first reader that has one
local function device_of_readers(node, devices)
  for _, output in ipairs(node.outputs) do
    for _, reader in ipairs(output.consumers) do
      if devices[reader] then return devices[reader] end
    end
  end
  return nil
end

---@param nodes opcost.GraphNode[]
---@param devices table<opcost.GraphNode, string>
---@param fallback string
local function follow_readers(nodes, devices, fallback)
  for i = #nodes, 1, -1 do
    local node = nodes[i]
    devices[node] = devices[node.owner] or devices[node] or device_of_readers(node, devices) or fallback
  end
end

---The loops of TensorFlow 1 have no bodies. Their nodes stay together, with those by which tensors enter and leave.
---@param nodes opcost.GraphNode[]
---@param devices table<opcost.GraphNode, string>
local function keep_loops_together(nodes, devices)
  local device
  for _, node in ipairs(nodes) do
    if node.runs > 1 and not node.owner then
      device = device or devices[node]
      devices[node] = device
      for _, input in ipairs(node.inputs) do
        if input.producer then devices[input.producer] = device end
      end
      for _, output in ipairs(node.outputs) do
        for _, reader in ipairs(output.consumers) do devices[reader] = device end
      end
    end
  end
end

---A node with no device of its own runs where its first input is made, or else where its result is first read.
---@param nodes opcost.GraphNode[]
---@param at table
---@return table<opcost.GraphNode, string>? # nil if no node has a device
return function(nodes, at)
  local devices, first = stated_devices(nodes, at), nil
  for _, node in ipairs(nodes) do first = first or devices[node] end
  if not first then return nil end
  follow_inputs(nodes, devices)
  follow_readers(nodes, devices, first)
  keep_loops_together(nodes, devices)
  return devices
end
