-- Ops in which a group of devices exchange tensors. The figures are those of one device.
local free = require("families.free")
local links = require("families.links")
local p = require("families.primitives")
local roles = require("families.roles")
local rules = require("opcost.rules")

-- Whether each kind combines the elements that it receives.
local REDUCES = {
  all_reduce = true,
  reduce_scatter = true,
  all_gather = false,
  all_to_all = false,
  permute = false,
  broadcast = false,
}

---@param work opcost.Work
---@param device opcost.Device
local function add_link_time(work, device)
  local time, missing = links.time(device, work.geometry)
  if not time then
    work.inaccurate = ("the device has no '%s', so the time on the link is not counted"):format(missing)
    return
  end
  work.link_ns = time.latency_ns + time.transfer_ns
  if time.leaves_machine then work.uncalibrated = "the network between machines is assumed, and was not measured" end
  if not work.geometry.devices then work.inaccurate = "the group's size is unknown, and counts as one machine" end
end

---A device combines its share of the elements of all the others.
---@param op opcost.Op
---@param geometry table `kind`, and `devices` in the group (nil if the file does not say); optionally `stride`,
---`remote`, `combine`, the operations that join two elements (an add by default), and `sent`, the inputs that are sent
---@param ctx opcost.Context
---@return opcost.Work
local function collective(op, geometry, ctx)
  local reduces = REDUCES[geometry.kind]
  if reduces == nil then error(("no collective is called '%s'"):format(geometry.kind), 2) end
  local devices = geometry.devices
  if devices and devices < 1 then error(("1 or more devices expected, got %d"):format(devices), 0) end
  if devices == 1 then return free.views(op) end -- each result is its input

  local source = roles.assign(op, "collective", geometry).source
  local elements = 0
  local sent = geometry.sent or op.inputs
  geometry.sent, geometry.bytes = nil, 0
  geometry.stride = geometry.stride or 1
  geometry.remote = geometry.remote or false
  for _, input in ipairs(sent) do
    elements = rules.sum(elements, input.elements)
    geometry.bytes = rules.sum(geometry.bytes, input.bytes)
  end
  local work = { family = "collective", geometry = geometry, dtype = source and source.dtype }
  add_link_time(work, ctx.device)
  if reduces then
    local share = devices and elements // devices or 0
    work.ops = rules.product(elements - share, geometry.combine or p.add)
  end
  return work
end

return collective
