-- The links between devices, and how long a collective keeps them busy. The devices of a group form a ring, and in each
-- step every device sends one piece to the next.
local links = {}

---What one device does in a collective.
---@class families.Exchange
---@field steps integer sends that each wait for the one before
---@field bytes number that it sends in all of them
---@field direct? boolean each piece goes straight to its receiver, not round the ring

---By kind, from the bytes of one device's inputs and the size of the group.
---@type table<string, fun(bytes: number, devices: integer): families.Exchange>
local EXCHANGES = {}

function EXCHANGES.reduce_scatter(bytes, devices)
  return { steps = devices - 1, bytes = bytes / devices * (devices - 1) }
end

function EXCHANGES.all_gather(bytes, devices) return { steps = devices - 1, bytes = 1.0 * bytes * (devices - 1) } end

-- A reduce-scatter, then an all-gather of its results.
function EXCHANGES.all_reduce(bytes, devices)
  return { steps = 2 * (devices - 1), bytes = 2 * (bytes / devices) * (devices - 1) }
end

function EXCHANGES.all_to_all(bytes, devices)
  return { steps = devices - 1, bytes = bytes / devices * (devices - 1), direct = true }
end

function EXCHANGES.broadcast(bytes, devices) return { steps = devices - 1, bytes = bytes } end

function EXCHANGES.permute(bytes) return { steps = 1, bytes = bytes, direct = true } end

---How many of a group's devices share a machine.
---@param device_links opcost.Links
---@param devices integer
---@param stride integer
---@return integer
local function neighbours_of(device_links, devices, stride)
  local per_machine = device_links.devices_per_machine or math.maxinteger
  return math.min(math.max(per_machine // stride, 1), devices)
end

---Every device has its own link out of the machine. A ring crosses only one of them, so there are as many rings as
---neighbours, each with a part of the bytes.
---@param exchange families.Exchange
---@param devices integer
---@param neighbours integer
---@return number # the part of a device's bytes, and of its steps, that leave its machine
local function share_leaving(exchange, devices, neighbours)
  if neighbours == devices then return 0 end
  if exchange.direct then return (devices - neighbours) / (devices - 1) end
  return 1 / neighbours
end

---@class families.LinkTime
---@field latency_ns number for the steps
---@field transfer_ns number for the bytes, on the slower of the links
---@field leaves_machine boolean

---@param device opcost.Device
---@param geometry table of a collective
---@return families.LinkTime? # nil if the device lacks a link that the collective needs
---@return string? missing that link's field
function links.time(device, geometry)
  local device_links = device.links
  if not device_links then return nil, "links" end
  local devices = geometry.devices or device_links.devices_per_machine or 2
  local exchange = EXCHANGES[geometry.kind](geometry.bytes, devices)
  local leaving = share_leaving(exchange, devices, neighbours_of(device_links, devices, geometry.stride))
  if geometry.remote then leaving = 1 end

  local time = { latency_ns = 0, transfer_ns = 0, leaves_machine = leaving > 0 }
  for name, share in pairs { within = 1 - leaving, between = leaving } do
    local link = device_links[name]
    if share > 0 and not link then return nil, "links." .. name end
    if share > 0 then
      time.latency_ns = time.latency_ns + share * exchange.steps * (link.latency_ns or 0)
      time.transfer_ns = math.max(time.transfer_ns, share * exchange.bytes / link.gb_per_sec)
    end
  end
  return time
end

return links
