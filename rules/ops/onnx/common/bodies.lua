-- What branches and loops have in common. Their shape rules enter the bodies, whose nodes carry the cost.
local attribute = require("ops.onnx.common.attribute")
local fail = require("shapes.fail")
local free = require("families.free")
local layout = require("shapes.layout")

local bodies = {}

---The cost rule of the op itself.
---@param op opcost.Op
---@return opcost.Work
function bodies.cost(op)
  local work = free.control()
  if not (op.attrs.body or op.attrs.then_branch) then work.inaccurate = "the body is not given" end
  return work
end

---The op's body, which must take and give at least that many tensors.
---@param op opcost.Op
---@param takes integer
---@param gives integer
---@return opcost.Graph
function bodies.of(op, takes, gives)
  local body = attribute.graph(op, "body")
  if #body.inputs < takes or #body.outputs < gives then
    fail("the body has %d inputs and %d outputs, but needs %d and %d", #body.inputs, #body.outputs, takes, gives)
  end
  return body
end

---For `ctx:enter`: the body runs that many times, or once if that is unknown.
---@param times integer a dim
---@param guess string why it is unknown
---@return table
function bodies.repeated(times, guess)
  if times >= 0 then return { times = times } end
  return { guess = guess, open = true }
end

---What one trip gives, stacked over all the trips.
---@param tensor shapes.Tensor
---@param axis integer
---@param trips integer a dim
---@return opcost.TensorSpec
function bodies.stacked(tensor, axis, trips)
  return { dtype = tensor.dtype, shape = layout.unsqueeze(tensor.shape, { axis }, trips) }
end

return bodies
