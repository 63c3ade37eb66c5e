-- Refuses a model with an unknown input dim. The dim would count as 1, which would be taken for an error of the rules.

---@param summary opcost.Summary
---@param remedy? string
return function(summary, remedy)
  local dim = (summary.unbound_dims or {})[1]
  if not dim then return end
  local what = dim.name and ("dim '%s'"):format(dim.name) or ("the shape of input '%s'"):format(dim.input)
  error(("%s: %s is not known; %s"):format(summary.model, what, remedy or "give it with --dim or --input"), 0)
end
