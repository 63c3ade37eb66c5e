-- Inductor's scheduler: loops that share data and run over the same elements become one kernel. A buffer that only
-- that kernel reads is never written.
local triton = require("cuda.triton")

---@class inductor.Extent
---@field elements number that a loop runs over
---@field rows number? results of its reduction
---@field strided boolean? the values of a row are not adjacent, so the loop runs in an order of its own

---@class inductor.Kernel: inductor.Extent
---@field origin inductor.Op whose result its first loop stores
---@field time integer when it runs
---@field pinned boolean? another kernel reads its results, so it can run no later
---@field parts inductor.Expression[] of its loops
---@field results inductor.Buffer[]

---@class inductor.Schedule
---@field kernels inductor.Kernel[]
---@field time integer
local Schedule = {}
Schedule.__index = Schedule

---@return inductor.Schedule
function Schedule.new()
  return setmetatable({ kernels = {}, time = 0 }, Schedule)
end

---Notes that a kernel, or with none a library, reads these buffers.
---@param value inductor.Expression
---@param reader inductor.Kernel?
local function note_reads(value, reader)
  for _, read in ipairs(value.reads) do
    local buffer = read.buffer
    buffer.last_reader = reader
    if buffer.kernel and buffer.kernel ~= reader then
      buffer.written = true
      buffer.kernel.pinned = true
    end
  end
end

---Adds a library's kernel.
---@param inputs inductor.Expression
---@return integer time when it runs
function Schedule:add_extern(inputs)
  note_reads(inputs, nil)
  self.time = self.time + 1
  return self.time
end

---@param kernel inductor.Extent
---@param loop inductor.Extent
---@return boolean
local function extents_match(kernel, loop)
  if kernel.rows and loop.rows then
    return kernel.elements == loop.elements and kernel.rows == loop.rows and kernel.strided == loop.strided
  end
  if kernel.rows == loop.elements then return true end -- it goes on from the reduction's results
  if kernel.rows and triton.needs_second_pass(kernel) then return false end
  return kernel.elements == loop.elements and not loop.strided
end

---Whether the kernel can have all that a loop reads, at its own time or by running later.
---@param kernel inductor.Kernel
---@param value inductor.Expression
---@return boolean
local function can_supply(kernel, value)
  for _, read in ipairs(value.reads) do
    local producer = read.buffer.kernel
    if producer == kernel then
      if read.moved then return false end
    elseif kernel.pinned then
      local ready = producer and producer.time or read.buffer.made_at
      if ready > kernel.time then return false end
    end
  end
  return true
end

---@param a opcost.GraphNode
---@param b opcost.GraphNode
---@return boolean
local function compiled_together(a, b)
  return a.owner == b.owner and a.phase == b.phase and a.device == b.device
end

---The kernel that a loop joins: of those that make or read its data, the one with which it shares the most.
---@param origin inductor.Op
---@param value inductor.Expression
---@param extent inductor.Extent
---@return inductor.Kernel?
local function find_kernel(origin, value, extent)
  local best, best_bytes = nil, 0
  local function consider(kernel, bytes)
    if not kernel or bytes <= best_bytes or not compiled_together(kernel.origin.node, origin.node) then return end
    if extents_match(kernel, extent) and can_supply(kernel, value) then best, best_bytes = kernel, bytes end
  end
  for _, read in ipairs(value.reads) do
    consider(read.buffer.kernel, read.bytes)
    if not read.moved then consider(read.buffer.last_reader, read.bytes) end
  end
  return best
end

---Adds the loop that computes an expression.
---@param origin inductor.Op
---@param value inductor.Expression
---@param extent inductor.Extent
---@param bytes number of its result
---@return inductor.Buffer result
function Schedule:add_loop(origin, value, extent, bytes)
  self.time = self.time + 1
  local kernel = find_kernel(origin, value, extent)
  if not kernel then
    kernel = { origin = origin, elements = extent.elements, time = self.time, parts = {}, results = {} }
    table.insert(self.kernels, kernel)
  end
  if not kernel.pinned then kernel.time = self.time end
  if extent.rows then kernel.rows, kernel.strided = extent.rows, extent.strided end
  note_reads(value, kernel)
  local buffer = { bytes = bytes, kernel = kernel }
  table.insert(kernel.parts, value)
  table.insert(kernel.results, buffer)
  return buffer
end

return Schedule
