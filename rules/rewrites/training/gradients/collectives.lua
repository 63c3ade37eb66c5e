-- The ops by which tensor parallelism leaves and enters the work that devices share.
local collectives = {}

---Every device has the whole gradient of a sum, which is that of its own term.
---@param step training.Step
function collectives.all_reduce(step) step:give(1, step.gradient) end

---@param step training.Step
function collectives.all_gather(step) step:give(1, step:own("Shard", { step.gradient }, step:gradient_type(1))) end

---@param step training.Step
function collectives.replicate(step) step:give(1, step:own("AllReduce", { step.gradient }, nil, step.node.attrs)) end

return collectives
