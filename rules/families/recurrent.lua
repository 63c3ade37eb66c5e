-- Recurrent layers: each step multiplies the input and the hidden state by every gate's weights.
local operands = require("families.operands")
local p = require("families.primitives")
local roles = require("families.roles")
local rules = require("opcost.rules")
local product, sum = rules.product, rules.sum

-- `ops` is for one hidden unit and step, with the usual activations; each gate also adds up its two products.
local CELLS = {
  rnn = { gates = 1, ops = p.tanh },
  gru = { gates = 3, ops = 2 * p.sigmoid + p.tanh + 3 * p.multiply + 2 * p.add },
  lstm = { gates = 4, ops = 3 * p.sigmoid + 2 * p.tanh + 3 * p.multiply + p.add },
}

---@param op opcost.Op
---@param geometry table `cell` ("rnn", "gru" or "lstm"), `batch`, `input_size`, `hidden_size`; optionally `steps`,
---`directions`, `bias`, `dtype` and the tensor `source`
---@return opcost.Work
local function recurrent(op, geometry)
  roles.assign(op, "recurrent", geometry)
  local cell = CELLS[geometry.cell]
  geometry.gates = cell.gates
  geometry.steps = geometry.steps or 1
  geometry.directions = geometry.directions or 1
  geometry.bias = geometry.bias or false
  local units = product(geometry.steps, geometry.directions, geometry.batch, geometry.hidden_size)
  local per_gate = p.add
  if geometry.bias then per_gate = per_gate + p.add end
  return {
    family = "recurrent",
    geometry = geometry,
    dtype = geometry.dtype or operands.input(op, 1).dtype,
    macs = operands.macs(units, geometry.gates, sum(geometry.input_size, geometry.hidden_size)),
    ops = product(units, cell.ops + geometry.gates * per_gate),
  }
end

return recurrent
