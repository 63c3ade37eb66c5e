-- The graphs that an op holds as attributes. They are entered, so that their ops count as often as they run.
local fail = require("shapes.fail")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local bodies = {}

---@param op opcost.Op
---@param name string the attribute
---@return opcost.Graph
function bodies.graph(op, name)
  local graph = op.attrs[name]
  if type(graph) == "string" then fail("the function '%s' is not in the model", graph) end
  if type(graph) ~= "userdata" then fail("the attribute '%s' must be a region or a function", name) end
  return graph
end

---Runs a graph once, and gives its results as a shape rule returns them.
---@param ctx opcost.Context
---@param graph opcost.Graph
---@param arguments shapes.Tensor[]
---@return opcost.TensorSpec ...
function bodies.call(ctx, graph, arguments) return tensors.unpack(ctx:enter(graph, arguments, { returns = true })) end

---A shape rule for an op that runs one graph once, on all its inputs.
---@param name string the attribute
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
function bodies.calling(name)
  return function(op, ctx) return bodies.call(ctx, bodies.graph(op, name), op.inputs) end
end

---A loop that tests a condition before each trip, as `shapes.loops` takes it.
---@param ctx opcost.Context
---@param condition opcost.Graph
---@param body opcost.Graph
---@param initial shapes.State
---@param fixed shapes.Tensor[] what both graphs take after the state
---@return shapes.Loop
function bodies.while_loop(ctx, condition, body, initial, fixed)
  local function arguments(state) return shapes.join(state, fixed) end
  return {
    initial = initial,
    body = body,
    condition = condition,
    arguments = arguments,
    step = function(state) return ctx:infer(body, arguments(state)) end,
    test = function(state) return tensors.truth(ctx:infer(condition, arguments(state))[1]) end,
  }
end

return bodies
