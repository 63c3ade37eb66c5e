-- The ops that cross the links between devices. Shapes are those of one device, and each input has a result.
local attribute = require("ops.onnx.common.attribute")
local collective = require("families.collective")
local copy = require("families.copy")
local free = require("families.free")
local groups = require("shapes.groups")

local rules = require("opcost.rules").new { dialect = "onnx" }

---@param op opcost.Op
---@return integer
local function devices_of(op) return attribute.count(op, "devices") end

---@param kind string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function exchanging(kind)
  return function(op, ctx)
    return collective(op, { kind = kind, devices = devices_of(op), stride = attribute.count(op, "stride", 1) }, ctx)
  end
end

rules:op("opcost:AllReduce", { shape = groups.unchanged, cost = exchanging("all_reduce") })
rules:op("opcost:AllToAll", { shape = groups.unchanged, cost = exchanging("all_to_all") })

rules:op("opcost:AllGather", {
  shape = function(op) return groups.joined(op.inputs, devices_of(op), attribute.integer(op, "axis", 0)) end,
  cost = exchanging("all_gather"),
})

rules:op("opcost:ReduceScatter", {
  shape = function(op) return groups.shared(op.inputs, devices_of(op), attribute.integer(op, "axis", 0)) end,
  cost = exchanging("reduce_scatter"),
})

-- From one device to another, which with `remote` is in another machine.
rules:op("opcost:Transfer", {
  shape = groups.unchanged,
  cost = function(op, ctx)
    return collective(op, { kind = "permute", devices = 2, remote = attribute.flag(op, "remote", false) }, ctx)
  end,
})

-- One device's part of a tensor that every device has. Its node declares the result.
rules:cost("opcost:Shard", function(op)
  local work = copy.slice(op)
  if work.family ~= "copy" then return free.view(op) end
  return copy.as_view(work)
end)

-- A tensor that every device has, on its way to work that the `devices` share. Its gradient is summed over them.
rules:op("opcost:Replicate", { shape = groups.unchanged, cost = free.first_view })

return rules
