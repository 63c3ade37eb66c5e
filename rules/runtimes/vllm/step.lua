-- What a server does in each step besides the model: sampling, scheduling and preparing inputs. No op stands for that,
-- so its time is on the layer that gives the logits.
local step = {}

local FARTHEST = 6 -- ops after the logits: a bias, a cap on their size, a gather from other devices, a cast

---Whether only a few light ops follow an op before the model ends.
---@param op opcost.Op
---@param ctx opcost.Context
---@param reach integer
---@return boolean
local function ends_model(op, ctx, reach)
  for _, reader in ipairs(op:consumers()) do
    if reach == 0 or (ctx:base(reader).macs or 0) > 0 then return false end
    if not ends_model(reader, ctx, reach - 1) then return false end
  end
  return true
end

---@param call gpu.Call of a linear layer in a graph
function step.add_if_last(call)
  if not ends_model(call.op, call.ctx, FARTHEST) then return end
  local params, dims = call.card.params, call.result:dims()
  local sequences = #dims > 1 and dims[1] or 1
  local overhead_ns = params.step_ns + sequences * params.sequence_ns
  call:after({ name = "sample and schedule", compute_ns = 0, stall_ns = 0, overhead_ns = overhead_ns })
end

return step
