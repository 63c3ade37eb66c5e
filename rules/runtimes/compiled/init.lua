-- What torch.compile's kernels achieve on an NVIDIA GPU; see docs/compiled.md. These rules time the kernels that
-- rewrites/inductor has planned, and leave the rest to `gpu`. Start reading at that folder's init.lua.
local Call = require("runtimes.gpu.call")
local generated = require("runtimes.compiled.generated")
local images = require("runtimes.gpu.images")
local roles = require("families.roles")
local strides = require("runtimes.gpu.strides")

local rules = require("opcost.rules").new {
  extends = "gpu",
  description = "the time of torch.compile's kernels",
}

rules:options { rewrites = { { name = "inductor" } } }

rules:param("triton_bandwidth_share", 1, {
  min = 0.5, max = 1.2, description = "generated kernels: share of an eager loop's bandwidth",
})

---A generated kernel writes its results in whatever order their readers want, so nothing has to copy them.
---@param call gpu.Call
local function lay_out_freely(call)
  local layouts = {}
  for i, output in ipairs(call.op.outputs) do layouts[i] = strides.any_layout(output) end
  call.work.layout = layouts
end

---Makes the result a view of an input for the count of memory. Its traffic stays, for the count of cache hits.
---@param call gpu.Call
---@param index integer among the inputs that are present
local function share_memory(call, index)
  local work, inputs = call.work, roles.all_inputs(call.op)
  work.alias = { inputs[index].position }
  work.read, work.written = {}, { call.result.bytes }
  for _, input in ipairs(inputs) do work.read[input.position] = input.bytes end
end

rules:family("*", function(op, work, ctx)
  local hints = op.hints --[[@as inductor.Hints?]]
  if not (hints or op.is_record) then return work end
  local call = Call.new(op, work, ctx)
  if not hints then
    generated.start_record(call)
    return work
  end
  if hints.generated then lay_out_freely(call) end
  if hints.shares_memory then share_memory(call, hints.shares_memory) end
  if hints.channels_last then images.make_dense(call, images.format(call), call.operands.weights) end -- inputs too
  if hints.kernels then generated.start(call, hints.kernels) end
  if hints.attention then generated.start_attention(call, hints.attention) end
  return work
end)

-- A group is one kernel, whose time is its leader's.
rules:fuse_region({ grouped = true }, function(region, ctx)
  local leader = region.ops[region.start]
  return ctx:cost(leader)
end)

return rules
