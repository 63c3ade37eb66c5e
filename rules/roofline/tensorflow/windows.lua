-- TensorFlow's convolutions and pools, described to their families.
local convolution = require("families.convolution")
local formats = require("shapes.tensorflow.formats")
local operands = require("families.operands")
local pool = require("families.pool")

local input, output = operands.input, operands.output

local windows = {}

---The parts of an image in the op's format.
---@param op opcost.Op
---@param tensor opcost.Tensor
---@param count integer of spatial dims
---@return integer batch, integer channels, integer[] sizes
local function image_of(op, tensor, count)
  if op.attrs.data_format ~= "NCHW_VECT_C" then return operands.image(tensor, count, not formats.channels_first(op)) end
  local batch, channels, sizes = operands.image(tensor, count + 1, false)
  return batch, channels * table.remove(sizes), sizes
end

---The spatial entries of `strides`, `dilations` or `ksize`.
---@param op opcost.Op
---@param name string
---@param list integer[]?
---@param count integer
---@return integer[]
local function steps(op, name, list, count)
  local entries = formats.spatial(op, list, count, name)
  for _, entry in ipairs(entries) do
    if entry < 1 then error(("%s: positive entries expected, got %s"):format(name, entry), 0) end
  end
  return entries
end

---The image, the filter and the result of the forward convolution, among an op's tensors.
---@type table<string, fun(op: opcost.Op, filter: integer): opcost.Tensor, opcost.Tensor, opcost.Tensor>
local TENSORS = {
  forward = function(op, filter) return input(op, 1), input(op, filter), output(op) end,
  input_gradient = function(op) return output(op), input(op, 2), input(op, 3) end,
  filter_gradient = function(op) return input(op, 1), output(op), input(op, 3) end,
}

---An image with more channels than its filter takes is convolved in groups.
---@param op opcost.Op
---@param form table `count` of spatial dims; optionally `pass`, `depthwise`, and `filter`, which input that is (2)
---@param g table? the family's optional fields
---@return opcost.Work
function windows.convolution(op, form, g)
  g = g or {}
  g.pass = form.pass or "forward"
  local count, image, filter, result = form.count, TENSORS[g.pass](op, form.filter or 2)
  local kernel, inputs, outputs, lanes = formats.filter(op, operands.dims(filter, count + 2), count)
  local _, channels, sizes = image_of(op, image, count)
  g.batch, _, g.output = image_of(op, result, count)
  g.input, g.kernel, g.channels_last = sizes, kernel, not formats.channels_first(op)
  g.in_channels = math.max(channels, inputs * lanes)
  g.groups = math.max(form.depthwise and g.in_channels or operands.share(g.in_channels, inputs * lanes), 1)
  g.out_channels = form.depthwise and g.groups * outputs or outputs
  g.strides = steps(op, "strides", op.attrs.strides, count)
  g.dilations = steps(op, "dilations", op.attrs.dilations, count)
  g.dtype = input(op, g.pass == "forward" and 1 or 3).dtype
  return convolution(op, g)
end

---A pool's `ksize` or `strides`: an attribute, or in the V2 ops one of the last two inputs.
---@param op opcost.Op
---@param name string
---@param back integer how many inputs follow that one
---@return integer[]?
local function setting(op, name, back)
  return op.attrs[name] or op.type:find("V2$") and input(op, math.max(#op.inputs - back, 1)).value or nil
end

---@param op opcost.Op
---@param form table `kind`, and `count` of spatial dims; for a gradient, `gradient`, the input that holds it
---@return opcost.Work
function windows.pool(op, form)
  local count, ksize = form.count, setting(op, "ksize", 1)
  local _, _, sizes = image_of(op, form.gradient and output(op) or input(op, 1), count)
  local batch, channels, results = image_of(op, form.gradient and input(op, form.gradient) or output(op), count)
  local work = pool(op, {
    kind = form.kind,
    batch = batch,
    channels = channels,
    input = sizes,
    output = results,
    kernel = steps(op, "ksize", ksize, count),
    strides = steps(op, "strides", setting(op, "strides", 0), count),
    channels_last = not formats.channels_first(op),
    gradient = form.gradient ~= nil,
  })
  if not ksize then work.inaccurate = "the size of the window is not known" end
  return work
end

return windows
