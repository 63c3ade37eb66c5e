-- Entering functions and regions, so that their nodes count as often as they run.
local fail = require("shapes.fail")
local free = require("families.free")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local calls = {}

---@param graph any an attribute
---@param name string
---@return opcost.Graph
function calls.as_graph(graph, name)
  if type(graph) == "string" then fail("the function '%s' is not in the model", graph) end
  if not (graph and graph.outputs) then fail("the attribute '%s' must be a function", name) end
  return graph
end

---@param op opcost.Op
---@param name string
---@return opcost.Graph
function calls.graph_of(op, name) return calls.as_graph(op.attrs[name], name) end

---Tensors with their values, completed from the op's `output_shapes`.
---@param op opcost.Op
---@param list shapes.Tensor[]
---@return opcost.TensorSpec[]
function calls.completed(op, list)
  local declared = op.attrs.output_shapes or {}
  local results = {}
  for i, tensor in ipairs(list) do
    local known = tensors.plain(tensor)
    local shape = shapes.hinted(known.shape, declared[i] and declared[i].shape)
    results[i] = {
      dtype = known.dtype, shape = shape, value = known.value, holds = known.holds, assumed = known.assumed,
    }
  end
  return results
end

---Enters a graph once, and returns its outputs.
---@param op opcost.Op
---@param ctx opcost.Context
---@param graph opcost.Graph
---@param arguments opcost.Tensor[]
---@return opcost.TensorSpec ...
function calls.call(op, ctx, graph, arguments)
  local outputs = ctx:enter(graph, arguments, { returns = true })
  return table.unpack(calls.completed(op, outputs))
end

---The op itself is free, since its body is costed node by node. An op record has no body, and is marked.
---@param body any the attribute with the body
---@return opcost.Work
function calls.work(body)
  local work = free.control()
  if not (body and body.outputs) then work.inaccurate = "the body is not given" end
  return work
end

---A cost rule for an op whose body is in that attribute.
---@param name string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
function calls.cost(name)
  return function(op)
    local work = calls.work(op.attrs[name])
    if op.attrs._XlaMustCompile then work.inaccurate = work.inaccurate or "XLA compiles the function" end
    return work
  end
end

return calls
