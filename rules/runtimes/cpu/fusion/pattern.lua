-- What the fusion rules of this folder share.
local Call = require("runtimes.cpu.call")
local Region = require("runtimes.common.region")

local pattern = {}

---Makes a callback for `rules:fuse_region`, which fuses nothing where `optimize` is off.
---@param match fun(region: runtime.Region, start: cpu.Call, ctx: opcost.Context): opcost.Work?, runtime.Member[]?
---@return fun(grown: opcost.Region, ctx: opcost.Context): opcost.Work?, integer[]?
function pattern.rule(match)
  return function(grown, ctx)
    if ctx.params.optimize == 0 then return nil end
    local region = Region.new(grown)
    local op = region.start.op
    local start = Call.new(op, ctx:cost(op), ctx)
    if start.work.launches == 0 then return nil end -- it was folded
    local work, members = match(region, start, ctx)
    return work, members and Region.indices(members)
  end
end

return pattern
