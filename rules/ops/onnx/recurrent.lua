-- Recurrent layers. Like a mask in attention, `sequence_lens` gives no discount.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local recurrent = require("families.recurrent")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---@param op opcost.Op
---@return { batch_first: boolean, directions: integer, hidden_size: integer? }
local function read(op)
  local bidirectional = attribute.text(op, "direction", "forward") == "bidirectional"
  return {
    batch_first = attribute.flag(op, "layout"),
    directions = bidirectional and 2 or 1,
    hidden_size = attribute.count(op, "hidden_size", attribute.OPTIONAL),
  }
end

---@param cell "rnn"|"gru"|"lstm"
---@param inner integer the position, in both kinds of weights, of the dim that is summed over
---@return opcost.OpRules
local function layer(cell, inner)
  return {
    shape = function(op)
      local settings = read(op)
      local x = shape_of(op, 1, 3)
      local weights = shape_of(op, 2, 3)
      if dims.conflict(x[3], weights[inner]) then fail("the input %s does not fit the weights %s", x, weights) end
      local hidden = settings.hidden_size or shape_of(op, 3, 3)[inner]
      local directions = settings.directions
      local every_step = { x[1], directions, x[2], hidden }
      local last_step = { directions, x[2], hidden }
      if settings.batch_first then
        every_step = { x[1], x[2], directions, hidden }
        last_step = { x[1], directions, hidden }
      end
      return like(op, every_step), like(op, last_step), like(op, last_step)
    end,
    cost = function(op)
      local settings = read(op)
      local weights = input(op, 2)
      local steps, batch, input_size = table.unpack(measure.dims(input(op, 1), 3))
      if settings.batch_first then steps, batch = batch, steps end
      local weights_hidden_size = input(op, 3):dim(inner)
      return recurrent(op, {
        cell = cell,
        steps = steps,
        directions = settings.directions,
        batch = batch,
        input_size = math.max(input_size, weights:dim(inner)),
        hidden_size = settings.hidden_size or weights_hidden_size,
        bias = op:input(4) ~= nil,
        dtype = weights.dtype,
      })
    end,
  }
end

rules:op("RNN", layer("rnn", 3))
rules:op("GRU", layer("gru", 3))
rules:op("LSTM", layer("lstm", 3))
rules:op("com.microsoft:DynamicQuantizeLSTM", layer("lstm", 2))

return rules
