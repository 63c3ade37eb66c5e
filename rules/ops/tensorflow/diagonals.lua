-- Making, reading and replacing the diagonals of matrices.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local matrices = require("ops.tensorflow.common.matrices")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local like = operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local spread = costs.copy("pad")

rules:op("MatrixBandPart", { shape = operands.same_as(1), weight = p.clip + p.select })
rules:op({ "MatrixSetDiag", "MatrixSetDiagV2", "MatrixSetDiagV3" }, { shape = operands.same_as(1), cost = spread })

rules:op("Diag", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    return like(op, shapes.join(shape, shape))
  end,
  cost = spread,
})

rules:op("DiagPart", {
  shape = function(op, ctx)
    local shape = operands.shape(op, 1)
    if not shape then return like(op, nil) end
    local half = #shape // 2
    return like(op, shapes.merge(shapes.sub(shape, 1, half), shapes.sub(shape, half + 1), ctx))
  end,
  cost = costs.slice,
})

---The lowest and highest diagonal that the second input names. The first versions have none, and mean the main one.
---@param op opcost.Op
---@return integer? low
---@return integer? high
local function band(op)
  if not op:input(2) then return 0, 0 end
  local k = operands.integers(op, 2)
  if not k then return nil, nil end
  if #k < 1 or #k > 2 or k[1] > k[#k] then fail("k must be one diagonal, or the lowest and the highest") end
  return k[1], k[#k]
end

---The size of the matrices that hold a band. A stated size of -1 is the smallest that does; with both left out, the
---matrices are square.
---@param op opcost.Op
---@param low integer
---@param high integer
---@param length integer of the longest diagonal
---@return integer rows
---@return integer columns
local function holding_size(op, low, high, length)
  local rows, columns = -1, -1 ---@type integer?, integer?
  if op:input(3) then rows, columns = operands.integer(op, 3), operands.integer(op, 4) end
  if not (rows and columns) then return -1, -1 end
  local above, below = math.max(low, 0), math.max(-high, 0)
  if rows < 0 and columns < 0 then
    above = math.max(above, below)
    below = above
  end
  if rows < 0 then rows = dims.add(length, below) end
  if columns < 0 then columns = dims.add(length, above) end
  return rows, columns
end

rules:op({ "MatrixDiag", "MatrixDiagV2", "MatrixDiagV3" }, {
  shape = function(op)
    local low, high = band(op)
    local band_dims = low == high and 1 or 2
    local shape = operands.at_least(op, 1, band_dims)
    if not (shape and low and high) then return like(op, nil) end
    local batch = shapes.sub(shape, 1, #shape - band_dims)
    local rows, columns = holding_size(op, low, high, shape[#shape])
    return like(op, shapes.join(batch, { rows, columns }))
  end,
  cost = spread,
})

rules:op({ "MatrixDiagPart", "MatrixDiagPartV2", "MatrixDiagPartV3" }, {
  shape = function(op)
    local low, high = band(op)
    if not (low and high) then return like(op, nil) end
    local batch, rows, columns = matrices.parts(op, 1)
    local rows_reached = dims.grow(rows, math.min(high, 0))
    local columns_reached = dims.grow(columns, -math.max(low, 0))
    local length = dims.min(rows_reached, columns_reached)
    if low == high then return like(op, shapes.join(batch, { length })) end
    return like(op, shapes.join(batch, { high - low + 1, length }))
  end,
  cost = costs.slice,
})

return rules
