-- What an op record says about how its op was run. It is the same in every dialect. A node of a graph says nothing.
local recorded = {}

---Whether the images had their channels last in memory, though their dims are listed with the channels second.
---@param op opcost.Op
---@return boolean
function recorded.channels_last(op)
  return op.attrs["record.layout"] == "NHWC"
end

---Whether a product's weights were stored transposed, as a linear layer's are.
---@param op opcost.Op
---@return boolean
function recorded.weights_transposed(op)
  return op.attrs["record.layout"] == "B_transposed"
end

---Whether float32 products were allowed to use TF32.
---@param op opcost.Op
---@return boolean? # nil if the record does not say
function recorded.tf32(op)
  local allowed = op.attrs["record.tf32"]
  if allowed == nil then return nil end
  return allowed == true or allowed == 1
end

return recorded
