-- One forward op in the backward pass: what its rule knows, and how the rule adds nodes. A forward tensor that such a
-- node reads is thereby saved.
local fitting = require("rewrites.training.fitting")
local types = require("rewrites.training.types")
local views = require("rewrites.training.views")

---@class training.Step: training.Entry
---@field backward training.Backward
---@field gradients table<integer, opcost.GraphTensor?> of its outputs, by position
---@field gradient opcost.GraphTensor of its first output; zeros if only others have one
---@field added integer how many nodes it has added
---@field labels { name: string, scope: string|false, device: string|false }
---@field original? opcost.GraphTensor the copy of the input that it overwrites
local Step = {}

---The field `gradient` is made when a rule first reads it, since making it may add a node.
---@param step training.Step
---@param key string
---@return any
function Step.__index(step, key)
  if key ~= "gradient" then return Step[key] end
  step.gradient = step.gradients[1] or step:aten("zeros", {}, types.of(step.outputs[1]))
  return step.gradient
end

---@param backward training.Backward
---@param entry table a training.Entry, which becomes the step
---@return training.Step
function Step.new(backward, entry)
  if entry.backward then return entry end
  local node = entry.node
  entry.backward = backward
  entry.added = 0
  entry.labels = { name = node.name, scope = node.scope or false, device = node.device or false }
  return setmetatable(entry, Step)
end

---@param which integer|string an input's position or role
---@return opcost.GraphTensor?
function Step:input(which)
  local input = self.inputs[self.positions[which] or which]
  if input and not input.absent then return input end
end

---The input that has the role "source".
---@return opcost.GraphTensor
function Step:source() return self:input("source") or self.inputs[1] end

---The gradient of the first output that has one.
---@return opcost.GraphTensor
function Step:first_gradient()
  for position in ipairs(self.outputs) do
    if self.gradients[position] then return self.gradients[position] end
  end
  return self.gradient
end

---Whether an input needs a gradient, and has not been given one yet.
---@param which integer|string its position or role
---@return boolean
function Step:wants(which) return self.wanted[self.positions[which] or which] == true end

---Adds a node that has the forward node's scope and device, and a name that follows from its name.
---@param spec opcost.NewNode
---@param word string for its name
---@return opcost.GraphNode
function Step:add_labelled(spec, word)
  local labels = self.labels
  self.added = self.added + 1
  spec.name = spec.name or ("%s_%s_%d"):format(labels.name, word, self.added)
  spec.scope = labels.scope
  spec.device = labels.device
  spec.origin = self.node
  if not (spec.dialect or spec.domain) then spec.domain = "opcost" end
  return self.backward.graph:add(spec)
end

---@return opcost.GraphNode # the forward node, or the copy that a checkpoint runs
function Step:last_run() return self.backward.tape.checkpoints:last_run(self.node, self.backward.cursor) end

---A further result that the forward kernel writes for the backward pass, such as a normalisation's statistics.
---@param type opcost.TensorSpec
---@return opcost.GraphTensor
function Step:side_output(type)
  return self:add_labelled({ op = "SideOutput", outputs = { type }, before = self:last_run() }, "saved").outputs[1]
end

---What a backward node reads for a forward tensor: itself, a checkpoint's copy, or the copy that an op in place saves.
---@param tensor opcost.GraphTensor
---@return opcost.GraphTensor
function Step:saved(tensor)
  local restored = self.backward.tape.checkpoints:restore(self.node, tensor, self.backward.cursor)
  if tensor ~= self.overwritten then return restored end
  if not self.original then -- an op in place copies its input first, if its gradient needs that
    local spec = { op = "clone", dialect = "aten", inputs = { restored }, outputs = { types.of(tensor) } }
    spec.before = self:last_run()
    self.original = self:add_labelled(spec, "saved").outputs[1]
  end
  return self.original
end

---Has the forward op copy a view before it runs. The copy is then what is saved, and not all that the view is part of.
---@param role string
---@return opcost.GraphTensor
function Step:contiguous(role)
  local view = self:input(role) --[[@as opcost.GraphTensor]]
  local forward = self:last_run()
  local spec = { op = "Contiguous", inputs = { self:saved(view) }, before = forward }
  local copy = self:add_labelled(spec, "saved").outputs[1]
  self.backward.graph:set_input(forward, self.positions[role], copy)
  return copy
end

---Adds a backward node, in the forward node's scope.
---@param spec opcost.NewNode as for `graph:add`. With no `dialect` and no `domain`, the domain is "opcost"
---@return opcost.GraphTensor[] outputs
function Step:add(spec)
  local cursor, inputs = self.backward.cursor, {}
  for i, input in ipairs(spec.inputs or {}) do inputs[i] = input and self:saved(input) end
  spec.inputs = inputs
  spec.phase = "backward"
  spec.after = cursor.last
  cursor.last = self:add_labelled(spec, "grad")
  return cursor.last.outputs
end

---Adds an op of the domain "opcost" that has one result.
---@param op string
---@param inputs opcost.GraphTensor[]
---@param result? opcost.TensorSpec nil if the op has a shape rule
---@param attrs? table
---@return opcost.GraphTensor
function Step:own(op, inputs, result, attrs)
  return self:add({ op = op, inputs = inputs, outputs = result and { result }, attrs = attrs })[1]
end

---Adds one of PyTorch's ops.
---@param op string
---@param inputs opcost.GraphTensor[]
---@param result? opcost.TensorSpec by default, that of the first input
---@param attrs? table
---@return opcost.GraphTensor
function Step:aten(op, inputs, result, attrs)
  result = result or types.of(inputs[1])
  return self:add({ op = op, dialect = "aten", inputs = inputs, outputs = { result }, attrs = attrs })[1]
end

---Zeros for the gradient of the source, of which the op reads a part. The trips of a loop share them.
---@return opcost.GraphTensor
function Step:zeros_for_source()
  local source = views.base(self:source())
  local is_shared = self.node.owner and (source.is_argument or source.body ~= self.node.body)
  return self:aten(is_shared and "empty" or "zeros", {}, self:gradient_type("source"))
end

---Adds to the gradient of a forward tensor.
---@param tensor opcost.GraphTensor
---@param gradient opcost.GraphTensor
function Step:accumulate(tensor, gradient)
  local sums = self.backward.gradients
  gradient = fitting.fit(self, gradient, types.of(tensor))
  if sums[tensor] then gradient = self:aten("add", { sums[tensor], gradient }) end
  sums[tensor] = gradient
end

---Hands a gradient to an input, if it wants one. It is summed over broadcast dims, reshaped and cast as need be.
---@param which integer|string the input's position or role
---@param gradient opcost.GraphTensor|false false if it has none after all
function Step:give(which, gradient)
  local position = self.positions[which] or which
  if not self.wanted[position] then return end
  self.wanted[position] = nil
  if gradient then self:accumulate(self.inputs[position], gradient) end
end

---The shape of an input, with the dtype that its gradient is computed in.
---@param which integer|string its position or role
---@return opcost.TensorSpec
function Step:gradient_type(which)
  return types.cast(self.inputs[self.positions[which] or which], types.of(self.gradient).dtype)
end

return Step
