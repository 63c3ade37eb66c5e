-- StableHLO spells out every broadcast, where other dialects leave it to the elementwise op. So that both cost the
-- same, a broadcast that only such ops read is a view, and they read its source.
local scalars = require("ops.stablehlo.common.scalars")

local broadcasts = {}

local TYPES = { broadcast = true, broadcast_in_dim = true, dynamic_broadcast_in_dim = true }

---@param op opcost.Op?
---@return boolean
local function is_broadcast(op) return op ~= nil and op.domain == "stablehlo" and TYPES[op.type] == true end

---Whether no op needs the broadcast's result in memory.
---@param op opcost.Op
---@return boolean
function broadcasts.is_implicit(op)
  local consumers = op:consumers()
  for _, consumer in ipairs(consumers) do
    local is_elementwise = scalars[consumer.domain .. ":" .. consumer.type]
    if not (is_elementwise or is_broadcast(consumer)) then return false end
  end
  return #consumers > 0
end

---A constant with one number for all its elements is how an export writes the broadcast of that number.
---@param op opcost.Op?
---@return boolean
function broadcasts.is_splat(op) return op ~= nil and op.attrs.is_splat == true and op.outputs[1].elements > 1 end

---How many elements an input has before it is broadcast.
---@param op opcost.Op
---@param position integer
---@return integer
function broadcasts.source_elements(op, position)
  local source, producer = op.inputs[position], op:producer(position)
  while producer and is_broadcast(producer) do
    source = producer.inputs[1]
    producer = producer:producer(1)
  end
  return broadcasts.is_splat(producer) and 1 or source.elements
end

return broadcasts
