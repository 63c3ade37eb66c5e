-- The built-in sweep: ops that are drawn at random, but are the same every time.
local kinds = require("opcost.fit.op_sweep.kinds")
local lists = require("opcost.lists")
local single_op = require("opcost.fit.single_op")

-- Beside the limit on bytes, this keeps the largest products to a few milliseconds on a GPU.
local MACS_PER_ALLOWED_BYTE = 400
local ATTEMPTS = 200 -- to draw an op that is new and small enough
local STRIDE = 37 -- through the 100 entries of `makers`. It is coprime to 100, so a short sweep has every kind

-- Knuth's MMIX generator. Lua's own would tie the sweep to a release of Lua, and disturb its host.
local MULTIPLIER = 6364136223846793005
local INCREMENT = 1442695040888963407
local WEAK_BITS = 33 -- the low bits of such a generator repeat soon

---@return opcost.fit.Draw
local function new_draw()
  local state = 0
  local draw = { dtype = "float32" }
  function draw.pick(list)
    state = state * MULTIPLIER + INCREMENT
    return list[(state >> WEAK_BITS) % #list + 1]
  end
  function draw.tensor(...) return { dtype = draw.dtype, shape = { ... } } end
  return draw
end

---Gives the case to the shape rules for its outputs.
---@param engine opcost.Engine
---@param case opcost.fit.Case
---@param max_bytes number
---@return table? record nil if it is too large
local function record_of(engine, case, max_bytes)
  local report = single_op(engine, case)
  local totals = report:summary().totals
  if totals.peak_bytes > max_bytes or totals.macs > MACS_PER_ALLOWED_BYTE * max_bytes then return nil end
  local record = report:record(1)
  record.layout = case.layout
  -- PyTorch's default: TF32 for convolutions, and not for products.
  if case.op == "Conv" and case.inputs[1].dtype == "float32" then record.tf32 = true end
  return record
end

---@param engine opcost.Engine
---@param options { count: integer, dtypes: string[], max_bytes: number }
---@param keep fun(record: table): boolean whether the record is new
return function(engine, options, keep)
  local draw = new_draw()
  local makers = {} -- each kind once for each percent of the sweep
  for _, kind in ipairs(kinds) do lists.append(makers, lists.filled(kind.percent, kind.make)) end
  for i = 1, options.count do
    local make = makers[i * STRIDE % #makers + 1]
    for _ = 1, ATTEMPTS do
      draw.dtype = draw.pick(options.dtypes)
      local record = record_of(engine, make(draw), options.max_bytes)
      if record and keep(record) then break end
    end
  end
end
