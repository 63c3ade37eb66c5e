-- One op as onnxruntime runs it: the kernels that it starts, and how its result lies in memory.
local Cores = require("cpu.cores")
local flops_of = require("families.flops")
local loops = require("cpu.loops")
local old_geometry = require("ops.old_geometry")
local roles = require("families.roles")

-- A tensor's `layout`. Without one it is planar, as the graph describes it.
local BLOCKED = "blocked" -- NCHWc: an image with its channels in blocks, each a vector wide
local FOLDED = "folded" -- computed from weights alone, before the run


-- Why a time is uncalibrated.
local BETWEEN_OPS = "with optimize=0, a framework's own time between the ops is left out"
local ONLY_FLOAT32 = "products of other dtypes are timed at float32's rate"

---@class cpu.Call
---@field op opcost.Op
---@field work opcost.Work which the methods change
---@field geometry table
---@field operands table by role
---@field result opcost.Tensor?
---@field cores cpu.Cores
---@field params table<string, number>
---@field stands_alone boolean no other op is optimised together with it
---@field reads_blocks boolean? its main kernel takes blocks of channels
local Call = {}
Call.__index = Call

---@param tensor opcost.Tensor
---@return boolean
function Call.is_blocked(tensor)
  return tensor.layout == BLOCKED
end

---Whether a tensor is known before the run.
---@param tensor opcost.Tensor
---@return boolean
function Call.is_constant(tensor)
  return tensor.weight or tensor.layout == FOLDED or tensor.value ~= nil
end

---@param op opcost.Op
---@param work opcost.Work
---@param ctx opcost.Context
---@return cpu.Call
function Call.new(op, work, ctx)
  if work.geometry then work.geometry = old_geometry.complete(op, work) end
  local geometry = work.geometry or {}
  return setmetatable({
    op = op,
    work = work,
    geometry = geometry,
    operands = geometry.operands or {},
    result = roles.result(op),
    cores = Cores.new(ctx.device, ctx.params),
    params = ctx.params,
    stands_alone = op.is_record or ctx.params.optimize == 0,
  }, Call)
end

---@param tensors opcost.Tensor[]
---@param counted number|table<integer, number>|nil a work's `read` or `written`
---@return number bytes
local function traffic(tensors, counted)
  if type(counted) == "number" then return counted end
  local bytes = 0.0
  for _, tensor in ipairs(tensors) do
    local stated = counted and counted[tensor.position]
    bytes = bytes + (stated or tensor.bytes)
  end
  return bytes
end

---Starts the kernel that does the op's counted operations and moves its operands. Its time is given as an efficiency,
---so that a rule above can still change the counts.
---@param kernel cpu.Kernel
function Call:main(kernel)
  local op, work, cores = self.op, self.work, self.cores
  kernel.cycles = kernel.cycles / (self.geometry.share or 1) -- the geometry may describe only a part of the op
  local bytes = traffic(roles.all_inputs(op), work.read) + traffic(op.outputs, work.written)
  local ns, threads = cores:run(kernel, bytes)
  local flops = flops_of(work)
  if self.stands_alone and not op.is_record then work.uncalibrated = BETWEEN_OPS end
  if (work.macs or 0) > 0 and (work.dtype or "float32") ~= "float32" then work.uncalibrated = ONLY_FLOAT32 end
  if flops > 0 and ns > 0 then
    work.unit = "vector"
    work.dtype = "float32"
    work.compute_efficiency = flops / cores:peak() / ns
  else
    work.compute_ns = ns
  end
  work.kernel = kernel.name
  work.memory_efficiency = cores:bandwidth(threads) / cores:bandwidth(cores.threads)
  if op.is_record then -- a cold cache has lost the op's code and its scratch memory too
    work.stall_ns = self.params.record_miss_ns + (work.workspace_bytes or 0) / cores:bandwidth(threads)
  end
end

---Adds memory that the op holds while it runs.
---@param bytes number
function Call:scratch(bytes)
  self.work.workspace_bytes = (self.work.workspace_bytes or 0) + bytes
end

---For a fusion rule: the op's work, with a time that holds that of the ops fused into it.
---@param kernel cpu.Kernel? in place of the op's own main kernel
---@return opcost.Work
function Call:fused_work(kernel)
  local work = self.work
  if kernel then self:main(kernel) end
  work.compute_ns = work.compute_ns or flops_of(work) / self.cores:peak() / (work.compute_efficiency or 1)
  return work
end

---@param tensor opcost.Tensor
---@param name string
---@param before boolean
function Call:reorder(tensor, name, before)
  local ns = self.cores:run(loops.vectorized(self.cores, tensor.elements), 2.0 * tensor.bytes)
  local kernel = { name = name, before = before, read = tensor.bytes, written = tensor.bytes, compute_ns = ns }
  self.work.kernels = self.work.kernels or {}
  table.insert(self.work.kernels, kernel)
  self:scratch(tensor.bytes)
end

---Says that the main kernel works on blocks of channels. Its result stays that way for the next op.
---@param source opcost.Tensor? to reorder first, if it is planar
function Call:in_blocks(source)
  self.reads_blocks = true
  if source and not Call.is_blocked(source) then self:reorder(source, "reorder to blocks", true) end
  if not self.stands_alone then
    self.work.layout = BLOCKED
  elseif self.result then
    self:reorder(self.result, "reorder to planes", false)
  end
end

---@param call cpu.Call
---@return boolean
local function can_fold(call)
  local inputs = roles.all_inputs(call.op)
  if call.stands_alone or #inputs == 0 or next(roles.overwritten(call.op, call.work)) then return false end
  for _, input in ipairs(inputs) do
    if not Call.is_constant(input) then return false end
  end
  return true
end

---@param work opcost.Work
local function fold(work)
  work.layout = FOLDED
  work.read, work.written, work.launches, work.compute_ns = 0, 0, 0, 0
end

---Makes a callback for `rules:family`. An op of constants is folded, and one that needs planes gets them.
---@param choose_kernel fun(call: cpu.Call): cpu.Kernel?
---@return fun(op: opcost.Op, work: opcost.Work, ctx: opcost.Context): opcost.Work
function Call.rule(choose_kernel)
  return function(op, work, ctx)
    local call = Call.new(op, work, ctx)
    if can_fold(call) then
      fold(work)
      return work
    end
    local kernel = work.launches ~= 0 and choose_kernel(call)
    if kernel then call:main(kernel) end
    for _, input in ipairs(roles.all_inputs(op)) do
      if Call.is_blocked(input) and not call.reads_blocks then call:reorder(input, "reorder to planes", true) end
    end
    return work
  end
end

return Call
