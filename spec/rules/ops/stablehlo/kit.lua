-- Short ways to write StableHLO's cases.
local spec = require("opcost.spec")

local kit = {}

---Attributes, with the types that the text would declare for the results. Their dims are left open unless only the
---type says them, so that the rule must work them out.
function kit.typed(attrs, ...)
  attrs.result_types = {}
  for i, type in ipairs { ... } do attrs.result_types[i] = spec.tensor(type) end
  return attrs
end

---Rows whose op, or list of ops, may leave out the domain "stablehlo".
function kit.rows(rows)
  local all = {}
  for _, row in ipairs(rows) do
    for _, op in ipairs(type(row[1]) == "table" and row[1] or { row[1] }) do
      local copy = {}
      for key, value in pairs(row) do copy[key] = value end
      copy[1] = op:find(":") and op or "stablehlo:" .. op
      all[#all + 1] = copy
    end
  end
  return all
end

local HEAD = [[
!m = tensor<4x4xf32>
!open = tensor<?x?xf32>
!s = tensor<f32>
!i = tensor<i32>
!b = tensor<i1>
sdy.mesh @mesh = <["x"=2, "y"=4]>
]]

---A file whose function has a 4 by 4 matrix %x, and the scalars %s, %i and %b. It returns %y, which the body defines.
function kit.main(body, more)
  local text = "func.func @main(%%x: !m, %%s: !s, %%i: !i, %%b: !b) {\n%s\n return %%y : !open\n}\n%s"
  return HEAD .. text:format(body, more or "")
end

-- A product of two such matrices.
kit.SQUARE = "stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (!m, !m) -> !m"
kit.SQUARE_MACS = 4 * 4 * 4

return kit
