-- An op that a layer gives only a weight is timed as any other elementwise op of the runtime.
local count_elementwise = require("families.elementwise")

---Makes the callback of `rules:per_element`, which serves the weights of a layer and of those above it.
---@param time_elementwise fun(op: opcost.Op, work: opcost.Work, ctx: opcost.Context): opcost.Work the family's rule
---@return fun(op: opcost.Op, weight: number, ctx: opcost.Context, computes: string?): opcost.Work
return function(time_elementwise)
  return function(op, weight, ctx, computes)
    local work = count_elementwise(op, weight, nil, computes)
    if work.family ~= "elementwise" then return work end -- arithmetic on shapes
    return time_elementwise(op, work, ctx)
  end
end
