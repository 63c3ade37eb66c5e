-- Inductor's scheduler: loops that share data and run over the same elements become one kernel. A buffer that only
-- that kernel reads is never written.
local triton = require("cuda.triton")

---@class compiled.Shape
---@field elements number that a loop runs over
---@field rows number? results of its reduction
---@field strided boolean? the values of a row are not adjacent, so the loop runs in an order of its own

---@class compiled.Kernel: compiled.Shape
---@field origin compiled.Op whose result its first loop stores
---@field time integer when it runs
---@field pinned boolean? another kernel reads its results, so it can run no later
---@field parts compiled.Expression[] of its loops
---@field results compiled.Buffer[]

---@class compiled.Schedule
---@field kernels compiled.Kernel[]
---@field time integer
local Schedule = {}
Schedule.__index = Schedule

---@return compiled.Schedule
function Schedule.new()
  return setmetatable({ kernels = {}, time = 0 }, Schedule)
end

---Notes that a kernel, or with none a library, reads these buffers.
---@param value compiled.Expression
---@param reader compiled.Kernel?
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
---@param inputs compiled.Expression
---@return integer time when it runs
function Schedule:add_extern(inputs)
  note_reads(inputs, nil)
  self.time = self.time + 1
  return self.time
end

---@param kernel compiled.Shape
---@param loop compiled.Shape
---@return boolean
local function shapes_match(kernel, loop)
  if kernel.rows and loop.rows then
    return kernel.elements == loop.elements and kernel.rows == loop.rows and kernel.strided == loop.strided
  end
  if kernel.rows == loop.elements then return true end -- it goes on from the reduction's results
  if kernel.rows and triton.needs_second_pass(kernel) then return false end
  return kernel.elements == loop.elements and not loop.strided
end

---Whether the kernel can have all that a loop reads, at its own time or by running later.
---@param kernel compiled.Kernel
---@param value compiled.Expression
---@return boolean
local function can_supply(kernel, value)
  for _, read in ipairs(value.reads) do
    local maker = read.buffer.kernel
    if maker == kernel then
      if read.moved then return false end
    elseif kernel.pinned and (maker and maker.time or read.buffer.made_at) > kernel.time then
      return false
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
---@param origin compiled.Op
---@param value compiled.Expression
---@param shape compiled.Shape
---@return compiled.Kernel?
local function find_kernel(origin, value, shape)
  local best, best_bytes = nil, 0
  local function consider(kernel, bytes)
    if not kernel or bytes <= best_bytes or not compiled_together(kernel.origin.node, origin.node) then return end
    if shapes_match(kernel, shape) and can_supply(kernel, value) then best, best_bytes = kernel, bytes end
  end
  for _, read in ipairs(value.reads) do
    consider(read.buffer.kernel, read.bytes)
    if not read.moved then consider(read.buffer.last_reader, read.bytes) end
  end
  return best
end

---Adds the loop that computes an expression.
---@param origin compiled.Op
---@param value compiled.Expression
---@param shape compiled.Shape
---@param bytes number of its result
---@return compiled.Buffer result
function Schedule:add_loop(origin, value, shape, bytes)
  self.time = self.time + 1
  local kernel = find_kernel(origin, value, shape)
  if not kernel then
    kernel = { origin = origin, elements = shape.elements, time = self.time, parts = {}, results = {} }
    table.insert(self.kernels, kernel)
  end
  if not kernel.pinned then kernel.time = self.time end
  if shape.rows then kernel.rows, kernel.strided = shape.rows, shape.strided end
  note_reads(value, kernel)
  local buffer = { bytes = bytes, kernel = kernel }
  table.insert(kernel.parts, value)
  table.insert(kernel.results, buffer)
  return buffer
end

return Schedule
