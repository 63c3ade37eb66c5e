-- Collectives, by the faster of two of NCCL's protocols. The low-latency one sends a flag with every value and needs
-- no barrier; the bulk one reaches the link's bandwidth, once its pipeline has filled.
local links = require("families.links")

local rules = require("opcost.rules").new {}

local NETWORK_SHARE = 0.9 -- of a link between machines that is reached; never measured

---How fast a collective moves its bytes within a machine, against a ring between two devices.
---@param params table<string, number>
---@param kind string
---@param neighbours number devices of the group in one machine
---@return number
local function relative_speed(params, kind, neighbours)
  local scaling = params.link_scaling
  if kind == "all_reduce" then scaling = scaling * params.all_reduce_scaling end
  if kind == "all_to_all" then scaling = scaling * params.all_to_all_scaling end
  return scaling ^ math.log(math.max(neighbours, 2) / 2, 2)
end

---The time on links of which a protocol reaches some share.
---@param device_links opcost.Links
---@param geometry table
---@param share number of the link within a machine
---@return families.LinkTime?
local function time_at(device_links, geometry, share)
  local function slowed(link, factor)
    return link and { gb_per_sec = link.gb_per_sec * factor, latency_ns = link.latency_ns }
  end
  local reached = {
    devices_per_machine = device_links.devices_per_machine,
    within = slowed(device_links.within, share),
    between = slowed(device_links.between, NETWORK_SHARE),
  }
  return (links.time({ links = reached }, geometry))
end

---@param device opcost.Device
---@param params table<string, number>
---@param geometry table of a collective
---@return number? ns nil if the device lacks a link that it needs
local function nccl_time(device, params, geometry)
  local device_links = device.links
  if not device_links then return nil end
  local devices = geometry.devices or device_links.devices_per_machine or 2
  local speed = relative_speed(params, geometry.kind, math.min(devices, device_links.devices_per_machine or devices))
  local flagged = time_at(device_links, geometry, speed * params.low_latency_share)
  local bulk = time_at(device_links, geometry, speed * params.link_share)
  if not (flagged and bulk) then return nil end

  local latency_ns = params.link_latency_share * bulk.latency_ns
  -- The sends of an all-to-all overlap in part. The power was chosen to match the measured times.
  if geometry.kind == "all_to_all" then latency_ns = latency_ns / math.sqrt(devices - 1) end
  local transfer_ns = math.min(flagged.transfer_ns, params.bulk_start_ns + bulk.transfer_ns)
  return params.collective_start_ns + latency_ns + transfer_ns
end

rules:family("collective", function(_, work, ctx)
  work.link_ns = nccl_time(ctx.device, ctx.params, work.geometry)
  return work
end)

return rules
