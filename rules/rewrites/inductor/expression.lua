-- A tensor that is not computed yet: the reads and the ops that each loop which needs it will repeat.

---A tensor in memory.
---@class inductor.Buffer
---@field bytes number
---@field kernel inductor.Kernel? that makes it, if that is a generated one
---@field made_at integer? otherwise the schedule's time when it is ready: 0 for an input or a weight
---@field kept boolean? no result may be written over it
---@field last_reader inductor.Kernel?
---@field written boolean? it is read outside that kernel

---@class inductor.Read
---@field buffer inductor.Buffer
---@field bytes number
---@field loads number for each element of the loop
---@field moved boolean? an element needs other places of the buffer than its own

---@class inductor.Step
---@field op inductor.Op
---@field weight number operations for each element

---@class inductor.Expression
---@field reads inductor.Read[]
---@field steps inductor.Step[]
local expression = {}

---@param buffer inductor.Buffer
---@return inductor.Expression
function expression.load(buffer)
  return { reads = { { buffer = buffer, bytes = buffer.bytes, loads = 1 } }, steps = {} }
end

---@param list table[] changed in place
---@param seen table<table, boolean>
---@param items table[]
local function add_new(list, seen, items)
  for _, item in ipairs(items) do
    if not seen[item] then table.insert(list, item) end
    seen[item] = true
  end
end

---What the parts have in common is read and computed once.
---@param parts inductor.Expression[]
---@param step inductor.Step? that combines them
---@return inductor.Expression
function expression.combine(parts, step)
  local reads, steps, seen = {}, {}, {}
  for _, part in ipairs(parts) do
    add_new(reads, seen, part.reads)
    add_new(steps, seen, part.steps)
  end
  table.insert(steps, step)
  return { reads = reads, steps = steps }
end

---The expression at other indices.
---@param source inductor.Expression
---@param share number of its elements that are needed
---@param taps number how many of them for each result
---@return inductor.Expression
function expression.moved(source, share, taps)
  local reads = {}
  for i, read in ipairs(source.reads) do
    local bytes = read.bytes * math.min(share, 1)
    reads[i] = { buffer = read.buffer, bytes = bytes, loads = read.loads * taps, moved = true }
  end
  return { reads = reads, steps = source.steps }
end

---@param value inductor.Expression
---@return number
function expression.loads(value)
  local loads = 0
  for _, read in ipairs(value.reads) do loads = loads + read.loads end
  return loads
end

return expression
