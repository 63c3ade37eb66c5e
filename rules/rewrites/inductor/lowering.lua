-- Inductor's lowering. An op's result stays an expression, which each of its readers computes again, until it is
-- stored ("realized", in Inductor): because a library needs it in memory, or because it is too costly to repeat.
local Schedule = require("rewrites.inductor.schedule")
local expression = require("rewrites.inductor.expression")
local normalization_weights = require("families.normalization").weights
local product = require("opcost.rules").product
local triton = require("cuda.triton")
local FLOAT32 = require("cuda.hardware").FLOAT32

-- From Inductor's config.py.
local MOST_REPEATED_LOADS = 4 -- realize_reads_threshold
local MOST_LOADS = 8 -- realize_acc_reads_threshold
local MOST_STEPS = 30 -- realize_opcount_threshold
local LEAST_REDUCED = 8 -- unroll_reductions_threshold: a shorter row is summed by a plain loop

local STATISTICS = 2 -- float32 values for each row: a mean and a variance, or a maximum and a sum

---@class inductor.Lowering
---@field graph opcost.EditableGraph
---@field uses table<opcost.GraphTensor, inductor.Uses>
---@field values table<opcost.GraphTensor, inductor.Expression>
---@field in_any_order table<opcost.GraphTensor, boolean> a generated kernel writes it, as its reader wants it
---@field results inductor.Result[] of the ops that generated kernels compute
---@field schedule inductor.Schedule
local Lowering = {}
Lowering.__index = Lowering

---@param tensor opcost.GraphTensor
---@return inductor.Expression
function Lowering:value_of(tensor)
  if not self.values[tensor] then -- an input or a weight
    self.values[tensor] = expression.load { bytes = tensor.bytes, made_at = 0, kept = true }
  end
  return self.values[tensor]
end

---@param op inductor.Op
---@param step inductor.Step?
---@return inductor.Expression
function Lowering:combine_inputs(op, step)
  local parts = {}
  for i, input in ipairs(op.sources) do parts[i] = self:value_of(input) end
  return expression.combine(parts, step)
end

---@param value inductor.Expression
---@param uses inductor.Uses
---@return boolean
local function must_store(value, uses)
  local loads = expression.loads(value)
  if uses.in_memory or uses.count == 0 then return true end
  if loads > MOST_LOADS or #value.steps > MOST_STEPS then return true end
  if uses.windowed then return loads > 1 end
  return uses.count > 1 and loads > MOST_REPEATED_LOADS
end

---Adds the loop that writes one of an op's results.
---@param op inductor.Op
---@param tensor opcost.GraphTensor
---@param value inductor.Expression
---@param extent inductor.Extent
---@return inductor.Buffer
function Lowering:store(op, tensor, value, extent)
  local uses = self.uses[tensor]
  local bytes = tensor.bytes
  local only_activated = uses.activated and uses.count == 2 and not uses.in_memory
  if only_activated then bytes = math.max(bytes, tensor.elements * FLOAT32) end
  local buffer = self.schedule:add_loop(op, value, extent, bytes)
  buffer.written = uses.in_memory or uses.count == 0
  buffer.kept = uses.returned
  self.values[tensor] = expression.load(buffer)
  self.in_any_order[tensor] = true
  return buffer
end

---Makes an expression the op's result. Others, such as a pool's indices, are stored beside it if they are read.
---@param op inductor.Op
---@param value inductor.Expression
---@param reduction inductor.Extent? of the loop that has to compute it
function Lowering:define(op, value, reduction)
  local results = op.node.outputs
  local result, buffer = results[1], nil
  local extent = reduction or { elements = result.elements }
  self.values[result] = value
  self.in_any_order[result] = true
  if reduction or must_store(value, self.uses[result]) then buffer = self:store(op, result, value, extent) end
  table.insert(self.results, { op = op, value = value, buffer = buffer })
  for i = 2, #results do
    if results[i].is_read then self:store(op, results[i], value, extent) end
  end
  self.graph:hint(op.node, { generated = true })
end

-- One method for each form of op.

---@param op inductor.Op
function Lowering:pointwise(op)
  local weight = op.geometry.weight or normalization_weights[op.geometry.kind] or 0
  self:define(op, self:combine_inputs(op, { op = op, weight = weight }))
end

---@param op inductor.Op
function Lowering:indexed(op)
  local geometry = op.geometry
  local source, result = op.node.source, op.node.outputs[1]
  local taps = geometry.taps or product(geometry.kernel or 1)
  local parts = {}
  for i, input in ipairs(op.sources) do
    parts[i] = self:value_of(input)
    if input == source or geometry.kind == "concat" then
      local share = taps * result.elements / math.max(input.elements, 1)
      parts[i] = expression.moved(parts[i], share, taps)
    end
  end
  self:define(op, expression.combine(parts, { op = op, weight = taps }))
end

---@param op inductor.Op
function Lowering:reduction(op)
  local value = self:combine_inputs(op, { op = op, weight = 1 })
  local length = op.geometry.reduced
  if length < LEAST_REDUCED then return self:define(op, expression.moved(value, 1, length)) end
  self:define(op, value, triton.over_rows(op.geometry, op.strided))
end

---One loop finds each row's statistics, and the result is an expression of those and of the inputs.
---@param op inductor.Op
function Lowering:rescaling(op)
  local extent = triton.over_rows(op.geometry, op.strided)
  local source = self:value_of(op.node.source)
  local statistics = self.schedule:add_loop(op, source, extent, extent.rows * STATISTICS * FLOAT32)
  local step = { op = op, weight = normalization_weights[op.geometry.kind] }
  local loaded = expression.load(statistics)
  loaded.reads[1].loads = STATISTICS
  self:define(op, expression.combine({ self:combine_inputs(op), loaded }, step))
end

---A view that a library reads is part of no kernel. It is free if a generated kernel can write the data in that order.
---@param op inductor.Op
function Lowering:view(op)
  local source, keeps_all = op.sources[1], true
  for _, view in ipairs(op.node.outputs) do
    local value = self:value_of(source)
    if view.elements < source.elements then value = expression.moved(value, view.elements / source.elements, 1) end
    if not self.uses[view].in_memory then value = expression.combine({ value }, { op = op, weight = 0 }) end
    keeps_all = view.elements == source.elements
    self.values[view] = value
    self.in_any_order[view] = keeps_all and self.in_any_order[source]
  end
  local is_matrix = source.rank == 2 and op.geometry.kind == "transpose" -- cuBLAS takes it either way
  if keeps_all and self.in_any_order[source] and not is_matrix then self.graph:hint(op.node, { generated = true }) end
end

---A bias is left to the generated kernels that follow, if nothing else needs the result.
---@param op inductor.Op
function Lowering:extern(op)
  local time = self.schedule:add_extern(self:combine_inputs(op))
  local bias = op.geometry.bias and op.node.operands.bias
  for _, tensor in ipairs(op.node.outputs) do
    local value = expression.load { bytes = tensor.bytes, made_at = time, kept = self.uses[tensor].returned }
    if bias and not self.uses[tensor].in_memory then
      value = expression.combine { value, self:value_of(bias) }
      self.graph:hint(op.node, { without_bias = true })
    end
    self.values[tensor] = value
  end
end

---Whether the op adds a bias to a product whose result a library reads. The product then does it.
---@param op inductor.Op
---@return boolean
function Lowering:stays_in_product(op)
  if op.geometry.computes ~= "add" or not self.uses[op.node.outputs[1]].in_memory then return false end
  local sum, bias = table.unpack(op.sources)
  if not bias then return false end
  if sum.rank == 1 then sum, bias = bias, sum end
  if bias.rank ~= 1 or not sum.sole_consumer then return false end
  return sum.producer ~= nil and sum.producer.family == "product"
end

---@param graph opcost.EditableGraph
---@param ops inductor.Op[]
---@param uses table<opcost.GraphTensor, inductor.Uses>
---@return inductor.Kernel[] kernels that are generated
---@return inductor.Result[] results of the ops in them
return function(graph, ops, uses)
  local lowering = setmetatable({
    graph = graph,
    uses = uses,
    values = {},
    in_any_order = {},
    results = {},
    schedule = Schedule.new(),
  }, Lowering)
  for _, op in ipairs(ops) do
    local form = lowering:stays_in_product(op) and "extern" or op.form
    if form ~= "free" then lowering[form](lowering, op) end
  end
  return lowering.schedule.kernels, lowering.results
end
