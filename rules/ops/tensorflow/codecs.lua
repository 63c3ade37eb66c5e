-- Decoders and encoders of images, sound, tables and tensors.
local costs = require("ops.tensorflow.common.costs")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---A size from an attribute in which 0 or less means "as in the file".
---@param size integer?
---@return integer
local function wanted(size)
  if size and size > 0 then return size end
  return -1
end

---@param op opcost.Op
---@return integer[]
local function image_shape(op) return { -1, -1, wanted(op.attrs.channels) } end

rules:op({ "DecodeJpeg", "DecodePng", "DecodeBmp" }, {
  shape = function(op) return { dtype = op.attrs.dtype or "uint8", shape = image_shape(op) } end,
  cost = costs.coding,
})

rules:op("DecodeAndCropJpeg", {
  shape = function(op)
    local crop = operands.stated_shape(op, 2, 4) ---@cast crop -nil
    local height, width = crop[3], crop[4]
    return { dtype = "uint8", shape = { height, width, wanted(op.attrs.channels) } }
  end,
  cost = costs.coding,
})

rules:op("DecodeGif", {
  shape = function() return { dtype = "uint8", shape = { -1, -1, -1, 3 } } end,
  cost = costs.coding,
})

rules:op("DecodeImage", {
  defaults = { dtype = "uint8", expand_animations = true },
  shape = function(op)
    -- An animation has one dim more, so the rank depends on the file.
    if op.attrs.expand_animations then return { dtype = op.attrs.dtype } end
    return { dtype = op.attrs.dtype, shape = image_shape(op) }
  end,
  cost = costs.coding,
})

rules:op("ExtractJpegShape", {
  defaults = { output_type = "int32" },
  shape = function(op) return { dtype = op.attrs.output_type, shape = { 3 } } end,
  cost = costs.coding,
})

rules:op({ "EncodeJpeg", "EncodeJpegVariableQuality", "EncodeWav", "SerializeTensor" }, {
  shape = operands.scalar_of("string"),
  cost = costs.coding,
})

rules:op("EncodePng", {
  shape = function(op)
    local shape = operands.at_least(op, 1, 3)
    return { dtype = "string", shape = shape and shapes.sub(shape, 1, #shape - 3) }
  end,
  cost = costs.coding,
})

rules:op("DecodeWav", {
  outputs = { "audio", "sample_rate" },
  shape = function(op)
    local shape = { wanted(op.attrs.desired_samples), wanted(op.attrs.desired_channels) }
    return { dtype = "float32", shape = shape }, { dtype = "int32", shape = {} }
  end,
  cost = costs.coding,
})

rules:op({ "DecodeCompressed", "DecodeJSONExample" }, { shape = operands.retyped("string"), cost = costs.coding })
rules:op("ParseTensor", { shape = function(op) return { dtype = op.attrs.out_type } end, cost = costs.coding })

rules:op("DecodeCSV", {
  shape = function(op)
    local columns = {}
    for i, default in ipairs(operands.inputs(op, 2)) do
      columns[i] = { dtype = default.dtype, shape_of = input(op, 1) }
    end
    return table.unpack(columns)
  end,
  cost = costs.coding,
})

return rules
