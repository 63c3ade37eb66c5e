-- What if the model were spread over several devices? See docs/parallel.md.
--
-- data.lua reduces the gradients of replicas. tensor.lua divides the model, in three steps:
--   blocks.lua  finds the layers, and the blocks of ops between them;
--   choose.lua  fills a plan (plan.lua) with a split (cuts.lua) for each tensor, by the rules of operands/;
--   apply.lua   resizes the tensors, and adds the collectives.
local MOST_DEVICES = 1 << 20

---@param params table
---@param name string
---@return integer
local function count_of(params, name)
  local count = math.tointeger(params[name])
  if count and count >= 1 and count <= MOST_DEVICES then return count end
  error(("'%s' must be a whole number from 1 to %d, not %s"):format(name, MOST_DEVICES, params[name]), 0)
end

---@param name string
---@param stage opcost.Stage
---@param params table
---@return opcost.RewritePart
local function part(name, stage, params)
  local function run(graph, _, ctx)
    require("rewrites." .. name)(graph, params, ctx)
    graph:set_devices(params.tensor * params.data)
  end
  return { name = name, stage = stage, run = run }
end

---The model is split before training goes back through it, and its gradients are reduced afterwards.
---@param params table
---@return opcost.RewritePart[]
local function parts(params)
  params.tensor, params.data = count_of(params, "tensor"), count_of(params, "data")
  if params.bucket_mib < 0 then error("'bucket_mib' cannot be negative", 0) end
  local list = {}
  if params.tensor > 1 then table.insert(list, part("parallel.tensor", "partitioning", params)) end
  if params.data > 1 then table.insert(list, part("parallel.data", "parallelism", params)) end
  return list
end

return {
  description = "tensor and data parallelism, as one device sees them",
  params = {
    tensor = 1, -- the devices that share each layer
    vocabulary = true, -- they share the table of words and the last layer too
    data = 1, -- the replicas that each train on their own batch
    bucket_mib = 25, -- of gradients in one all-reduce, as in DistributedDataParallel
    overlap = true, -- the all-reduces run beside the backward pass
    shard = false, -- each replica keeps a part of the gradients and of the optimiser's state, as in ZeRO's stage 2
  },
  parts = parts,
}
