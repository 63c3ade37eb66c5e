-- A rule set that leaves out the ops that have moved to rules/ops.
local moved = require("ops.tensorflow.index")

return function()
  local rules = require("opcost.rules").new { dialect = "tensorflow" }
  local function filtered(method)
    return function(_, names, ...)
      for _, name in ipairs(type(names) == "table" and names or { names }) do
        if not moved[name] then rules[method](rules, name, ...) end
      end
    end
  end
  local function elementwise(_, weights)
    for name, weight in pairs(weights) do
      if not moved[name] then rules:elementwise { [name] = weight } end
    end
  end
  return { shape = filtered("shape"), cost = filtered("cost"), elementwise = elementwise, set = rules }
end
