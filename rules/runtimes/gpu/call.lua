-- One op as a call into PyTorch: what the family says of it, and the kernels that it starts.
local Card = require("cuda.card")
local flops_of = require("families.flops")
local hardware = require("cuda.hardware")
local kernels = require("cuda.kernels")
local loops = require("cuda.loops")
local old_geometry = require("ops.old_geometry")
local recorded = require("families.recorded")
local roles = require("families.roles")

local NO_HINTS = {}

---@class gpu.Call
---@field op opcost.Op
---@field work opcost.Work which the methods change
---@field geometry table
---@field operands table by role
---@field result opcost.Tensor?
---@field hints { channels_last: boolean?, without_bias: boolean? } what a compiler has settled
---@field card cuda.Card
---@field ctx opcost.Context
local Call = {}

---The card is made on first use, so that the work of a view does not depend on the device.
---@param call gpu.Call
---@param key string
---@return any
function Call.__index(call, key)
  if key ~= "card" then return Call[key] end
  local card = Card.of(call.ctx, not call.op.is_record)
  call.card = card
  return card
end

---@param op opcost.Op
---@param work opcost.Work
---@param ctx opcost.Context
---@return gpu.Call
function Call.new(op, work, ctx)
  local hints = op.hints or NO_HINTS
  local geometry = work.geometry and old_geometry.complete(op, work)
  work.geometry = geometry
  if hints.without_bias and geometry then geometry.bias = false end
  return setmetatable({
    op = op,
    work = work,
    ctx = ctx,
    geometry = geometry,
    operands = geometry and geometry.operands,
    result = op:output(1),
    hints = hints,
  }, Call)
end

---A result that is written over an input lies as that input does.
---@param op opcost.Op
---@param work opcost.Work
local function keep_overwritten_layouts(op, work)
  local targets = roles.overwritten(op, work)
  if not next(targets) then return end
  local layouts = {}
  for output, target in next, targets do layouts[output] = target.layout end
  work.layout = layouts
end

---Makes a callback for `rules:family`.
---@param start_kernels fun(call: gpu.Call)
---@return fun(op: opcost.Op, work: opcost.Work, ctx: opcost.Context): opcost.Work
function Call.rule(start_kernels)
  return function(op, work, ctx)
    start_kernels(Call.new(op, work, ctx))
    if work.alias then keep_overwritten_layouts(op, work) end
    return work
  end
end

---The size of one element of the data that the op works on.
---@return number bytes
function Call:element_bytes()
  if self.geometry.element_bits then return self.geometry.element_bits / 8 end
  local tensor = self.operands.source or self.operands.query or self.result
  if tensor and tensor.bits > 0 then return tensor.bits / 8 end
  return hardware.FLOAT32
end

---The dtype that the op's products are computed in.
---@param tf32_by_default boolean whether float32 becomes TF32, unless an op record says
---@return string
function Call:product_dtype(tf32_by_default)
  local tf32 = recorded.tf32(self.op)
  if tf32 == nil then tf32 = tf32_by_default end
  local dtype = self.work.dtype
  if tf32 and dtype == "float32" then return "tf32" end
  return dtype or "float32"
end

---Drops the kernels that the layers below have started, for a runtime that starts others.
function Call:restart()
  local work = self.work
  work.kernels, work.workspace_bytes, work.overhead_ns, work.uncalibrated = nil, nil, nil, nil
  work.compute_ns, work.compute_efficiency, work.memory_efficiency = nil, nil, nil
end

---Starts the kernel that does the op's counted operations and moves its operands. Its time is given as an efficiency,
---so that a rule above can still change the counts.
---@param kernel cuda.Kernel
function Call:main(kernel)
  local work = self.work
  local flops = flops_of(work)
  local share = self.geometry and self.geometry.share or 1 -- of the op's work that the kernel was sized for
  local compute_ns = kernel.compute_ns / share
  if flops > 0 and compute_ns > 0 then
    local units = self.card:units(kernel.dtype or "float32")
    work.unit = units.unit
    work.dtype = units.dtype
    work.compute_efficiency = flops / units.rated_peak / compute_ns
  else
    work.compute_ns = compute_ns
  end
  work.kernel = kernel.name
  work.stall_ns = kernel.stall_ns / share
  work.overhead_ns = (work.overhead_ns or 0) + kernel.overhead_ns
end

---For a fusion rule: the op's finished work, with its main kernel doing the work of the fused ops too. The compute time
---changes in proportion, which keeps what the layers above have made of it.
---@param own cuda.Kernel the main kernel by itself
---@param fused cuda.Kernel
---@return opcost.Work|true # true leaves it to the core, where a layer above has put the op on other units
function Call:fused_work(own, fused)
  local work = self.work
  local compute_ns = work.compute_ns
  if not compute_ns then
    local units = self.card:units(work.dtype or "float32")
    if work.unit and work.unit ~= units.unit then return true end
    compute_ns = flops_of(work) / units.rated_peak / work.compute_efficiency
  end
  if own.compute_ns > 0 then compute_ns = compute_ns * fused.compute_ns / own.compute_ns end
  work.compute_ns = compute_ns
  work.stall_ns = fused.stall_ns
  return work
end

---@param work opcost.Work
---@param kernel cuda.Kernel
---@param count number?
---@param before boolean
local function list(work, kernel, count, before)
  local repeats = work.geometry and work.geometry.repeats
  if repeats then count = repeats * (count or 1) end
  local entry = kernels.for_core(kernel)
  entry.count = count
  entry.before = before
  local others = work.kernels or {}
  others[#others + 1] = entry
  work.kernels = others
end

---Starts another kernel before the main one.
---@param kernel cuda.Kernel
---@param count number? once by default
function Call:before(kernel, count)
  list(self.work, kernel, count, true)
end

---Starts another kernel after the main one.
---@param kernel cuda.Kernel
---@param count number? once by default
function Call:after(kernel, count)
  list(self.work, kernel, count, false)
end

---Adds the op's bias, if it has one, with a kernel of its own.
function Call:add_bias()
  local result = self.result
  if not (self.geometry.bias and result) then return end
  local loop = { elements = result.elements, element_bytes = result.bits / 8, operands = 2, weight = 1 }
  self:after(kernels.moving(loops.strided(self.card, loop), "add bias", result.bytes, result.bytes))
end

---Adds memory that the op holds while it runs.
---@param bytes number
function Call:scratch(bytes)
  self.work.workspace_bytes = (self.work.workspace_bytes or 0) + bytes
end

---Says how much the main kernel reads of one operand. What the work says of the others stays.
---@param operand opcost.Tensor?
---@param bytes number
function Call:read(operand, bytes)
  local position = operand and operand.position
  if not position then return end
  if type(self.work.read) ~= "table" then self.work.read = {} end
  self.work.read[position] = bytes
end

return Call
