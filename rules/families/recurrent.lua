-- Recurrent layers: each step multiplies the input and the hidden state by every gate's weights.
local operands = require("families.operands")
local p = require("families.primitives")
local rules = require("opcost.rules")
local roles = require("families.roles")
local product, sum = rules.product, rules.sum

-- `ops` is for one hidden unit and step, with the usual activations; each gate also adds up its two products.
local CELLS = {
  rnn = { gates = 1, ops = p.tanh },
  gru = { gates = 3, ops = 2 * p.sigmoid + p.tanh + 3 * p.multiply + 2 * p.add },
  lstm = { gates = 4, ops = 3 * p.sigmoid + 2 * p.tanh + 3 * p.multiply + p.add },
}

---@param op opcost.Op
---@param g table `cell` ("rnn", "gru" or "lstm"), `batch`, `input_size`, `hidden_size`; optionally `steps`,
---`directions`, `bias`, `dtype` and the tensor `source`
---@return opcost.Work
local function recurrent(op, g)
  roles.assign(op, "recurrent", g)
  local cell = CELLS[g.cell]
  g.gates, g.steps, g.directions, g.bias = cell.gates, g.steps or 1, g.directions or 1, g.bias or false
  local units = product(g.steps, g.directions, g.batch, g.hidden_size)
  return {
    family = "recurrent",
    geometry = g,
    dtype = g.dtype or operands.input(op, 1).dtype,
    macs = product(units, g.gates, sum(g.input_size, g.hidden_size)),
    ops = product(units, cell.ops + g.gates * (g.bias and 2 or 1) * p.add),
  }
end

return recurrent
