-- Whether Inductor runs a graph's convolutions with their channels last. It decides once, for all of them. The figures
-- are from decide_layout_opt, in its graph.py.
local product = require("opcost.rules").product

-- It leaves a graph alone that has 300 nodes for each convolution. It counts weights and decomposed ops, which are
-- about 2.5 times a file's ops.
local MOST_OPS_PER_CONVOLUTION = 300 / 2.5
local SMALL_CHANNELS = 64

-- The time that it expects with the channels last, against planar, by class of convolution.
local RELATIVE_TIMES = { grouped = 1.358, small = 0.783, narrowing = 0.725, other = 0.823 }

---@param conv table a geometry
---@return "grouped"|"small"|"narrowing"|"other"
local function class_of(conv)
  local group_inputs = conv.in_channels // conv.groups
  if conv.groups > 1 and group_inputs > 1 then return "grouped" end
  if math.max(conv.out_channels, group_inputs) <= SMALL_CHANNELS then return "small" end
  if 2 * conv.out_channels <= group_inputs and (conv.kernel[1] or 1) > 1 then return "narrowing" end
  return "other"
end

---@param convolutions inductor.Op[]
---@return boolean
local function pays_in_inference(convolutions)
  local saved_macs = 0.0
  for _, op in ipairs(convolutions) do
    local conv = op.geometry
    local macs = product(1.0, conv.batch, conv.output, conv.kernel, conv.out_channels, conv.in_channels / conv.groups)
    saved_macs = saved_macs + macs * (1 - RELATIVE_TIMES[class_of(conv)])
  end
  return saved_macs >= 0
end

---@param convolutions inductor.Op[]
---@return boolean
local function pays_in_training(convolutions)
  local classes = {}
  for _, op in ipairs(convolutions) do classes[class_of(op.geometry)] = true end
  if classes.grouped or classes.narrowing then return false end
  return classes.other == true
end

---Gives the hint `channels_last` to the convolutions of images, if that is Inductor's choice.
---@param graph opcost.EditableGraph
---@param ops inductor.Op[]
return function(graph, ops)
  local convolutions, pays = {}, pays_in_inference
  for _, op in ipairs(ops) do
    if op.family == "convolution" then table.insert(convolutions, op) end
    if op.geometry.pass == "filter_gradient" then pays = pays_in_training end
  end
  if #ops >= MOST_OPS_PER_CONVOLUTION * #convolutions or not pays(convolutions) then return end
  for _, op in ipairs(convolutions) do
    op.channels_last = #op.geometry.kernel == 2 and not op.geometry.channels_last
    if op.channels_last then graph:hint(op.node, { channels_last = true }) end
  end
end
