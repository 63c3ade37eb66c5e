-- The functional collectives of torch.distributed.
local arguments = require("ops.aten.common.arguments")
local collective = require("families.collective")
local define = require("ops.aten.common.forms").define
local free = require("families.free")

local rules = require("opcost.rules").new { dialect = "aten", domain = "_c10d_functional" }

---The file names an op's group, but only some ops say its size.
---@param kind string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function exchanging(kind)
  return function(op, ctx)
    local parts = op.attrs.input_split_sizes
    local devices = arguments.integer(op, "group_size", parts and parts[1] and #parts)
    return collective(op, { kind = kind, devices = devices }, ctx)
  end
end

rules:cost(define("all_reduce(_) all_reduce_coalesced(_)", exchanging("all_reduce")))
rules:cost(define("all_gather_into_tensor all_gather_into_tensor_coalesced", exchanging("all_gather")))
rules:cost(define("reduce_scatter_tensor reduce_scatter_tensor_coalesced", exchanging("reduce_scatter")))
rules:cost(define("all_to_all_single", exchanging("all_to_all")))
rules:cost(define("broadcast(_)", exchanging("broadcast")))
rules:cost(define("wait_tensor _wrap_tensor_autograd", free.first_view))

return rules
