-- Runs each node on its own device, side by side with the others, and sends the tensors that cross between them.
-- See docs/parallel.md.
local assign = require("rewrites.placement.assign")
local data_inputs = require("rewrites.common.nodes").data_inputs

---@param device string such as "worker:1/gpu:0"
---@return string
local function machine_of(device) return device:match("^(.*)/") or "" end

---@param device string
---@return boolean
local function is_cpu(device) return device:match("[^/]*$"):lower():find("^cpu") ~= nil end

---@param nodes opcost.GraphNode[]
---@param devices table<opcost.GraphNode, string>
---@return integer count
---@return boolean has_accelerator
local function count_devices(nodes, devices)
  local seen, count, has_accelerator = {}, 0, false
  for _, node in ipairs(nodes) do
    local device = devices[node]
    if not seen[device] then
      seen[device] = true
      count = count + 1
      has_accelerator = has_accelerator or not is_cpu(device)
    end
  end
  return count, has_accelerator
end

---A constant is stored wherever it is read, and a shape or a handle has next to no bytes.
---@param tensor opcost.GraphTensor
---@return boolean
local function must_be_sent(tensor)
  local producer = tensor.producer
  if not producer or tensor.bits == 0 or tensor.value then return false end
  return producer.family ~= "constant" and producer.family ~= "shape"
end

---A device sends one tensor at a time, as soon as it is made.
---@param graph opcost.EditableGraph
---@param tensor opcost.GraphTensor
---@param from string
---@param to string
---@return opcost.GraphTensor
local function send(graph, tensor, from, to)
  local transfer = graph:add {
    op = "Transfer",
    domain = "opcost",
    name = ("%s_to_%s"):format(tensor.name, to),
    inputs = { tensor },
    attrs = { remote = machine_of(from) ~= machine_of(to) and 1 or 0 },
    after = tensor.producer,
    device = to,
    stream = from .. " links",
  }
  return transfer.outputs[1]
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param devices table<opcost.GraphNode, string>
local function add_transfers(graph, nodes, devices)
  local received = {} -- by tensor and device
  local has_run = {} -- an edge from a later node closes a loop of TensorFlow 1, and can take no node
  for _, node in ipairs(nodes) do
    local here, copies = devices[node], {}
    for _, input in ipairs(data_inputs(node)) do
      local there = has_run[input.producer] and devices[input.producer]
      if there and there ~= here and must_be_sent(input) then
        received[input] = received[input] or {}
        received[input][here] = received[input][here] or send(graph, input, there, here)
        copies[input] = received[input][here]
      end
    end
    for position, input in ipairs(node.inputs) do
      if copies[input] then graph:set_input(node, position, copies[input]) end
    end
    has_run[node] = true
  end
end

local FREE = { view = true, constant = true, shape = true, control = true }

---@type opcost.RewriteFunction
local function run(graph, params)
  local nodes = graph:nodes()
  local devices = assign(nodes, params.at)
  if not devices then return graph:note("No node has a device. Give some with 'placement:at=SCOPE@DEVICE+...'.") end
  local count, has_accelerator = count_devices(nodes, devices)
  for _, node in ipairs(nodes) do
    local device = devices[node]
    local changes = { device = device, stream = node.stream and device .. " " .. node.stream or device }
    if has_accelerator and is_cpu(device) and not FREE[node.family] then
      changes.inaccurate = "it is placed on a CPU, but timed on the same kind of device as the other nodes"
    end
    graph:set(node, changes)
  end
  add_transfers(graph, nodes, devices)
  graph:set_devices(count)
  if count == 1 then return end
  graph:note(("The model is placed on %d devices. Counts and memory are those of them all together."):format(count))
end

return {
  description = "nodes on several devices, with the transfers between them",
  params = {
    at = {}, -- SCOPE@DEVICE or NODE@DEVICE; or, from Lua, a table of devices by scope or node
  },
  run = run,
}
