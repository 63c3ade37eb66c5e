-- The memory of sequences, lists and stacks. A handle has no bytes of its own. What an op puts in stays in memory for
-- as long as the handle, or any later state of it, is in use.
local free = require("families.free")
local rules = require("opcost.rules")

local containers = {}

---The bytes of so many elements.
---@param held opcost.Tensor[]? a description of each, or one that fits them all
---@param length number?
---@return number? # nil unless all their sizes are known
function containers.bytes(held, length)
  if not (held and held[1] and length) then return nil end
  local bytes = 0
  for _, element in ipairs(held) do
    if not element.known then return nil end
    bytes = rules.sum(bytes, element.bytes)
  end
  if #held == length then return bytes end
  return rules.product(held[1].bytes, length)
end

---The bytes of all that a handle holds, where its value is its length.
---@param handle opcost.Tensor
---@return number?
function containers.contents(handle)
  local value = handle.value
  return containers.bytes(handle.holds, value and value[1])
end

---The op makes a container that holds all its inputs.
---@param op opcost.Op
---@return opcost.Work
function containers.of_inputs(op)
  local work = free.control()
  work.output_bytes = 0
  for _, tensor in ipairs(op.inputs) do
    work.output_bytes = rules.sum(work.output_bytes, tensor.bytes)
  end
  return work
end

---The op's first output is a later state of the container in its first input, with nothing added.
---@param op opcost.Op
---@return opcost.Work
function containers.update(op)
  local work = free.control()
  if op:input(1) then work.alias = { 1 } end
  return work
end

---Says that an op adds a tensor to the container in one of its inputs, and gives the new state as its first output.
---@param work opcost.Work
---@param container integer the input
---@param item opcost.Tensor
---@param capacity number? the bytes that the container holds at most, afterwards
---@return opcost.Work
function containers.store(work, container, item, capacity)
  work.alias = { container }
  work.output_bytes = nil
  work.stored_bytes = item.bytes
  work.capacity_bytes = capacity
  return work
end

return containers
