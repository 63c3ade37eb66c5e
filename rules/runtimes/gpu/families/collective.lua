-- NCCL's collectives: the ring of families/links.lua, on links that fall short of their datasheet.
local links = require("families.links")

local rules = require("opcost.rules").new {}

rules:param("collective_start_ns", 5000, { min = 0, max = 100000, description = "starting and ending a collective" })
rules:param("link_latency_share", 1, { min = 0.05, max = 20, description = "a ring's step, in a link's latencies" })
rules:param("link_share", 0.75, { min = 0.05, max = 1.5, description = "share of a link's bandwidth that is reached" })

rules:family("collective", function(_, work, ctx)
  local time = links.time(ctx.device, work.geometry)
  if not time then return work end
  local params = ctx.params
  local latency_ns = params.collective_start_ns + params.link_latency_share * time.latency_ns
  work.link_ns = latency_ns + time.transfer_ns / params.link_share
  return work
end)

return rules
