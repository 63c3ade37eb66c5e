-- Bounding boxes: drawing, sampling and suppressing them.
local algorithms = require("families.algorithms")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local dims = require("shapes.dims")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")
local selections = require("shapes.selections")
local tensors = require("shapes.tensors")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local CORNERS = 4 -- coordinates of a box

rules:op({ "DrawBoundingBoxes", "DrawBoundingBoxesV2" }, { shape = operands.same_as(1), cost = costs.copy("copy") })

rules:op({ "SampleDistortedBoundingBox", "SampleDistortedBoundingBoxV2", "StatelessSampleDistortedBoundingBox" }, {
  outputs = { "begin", "size", "bboxes" },
  shape = function(op) return like(op, { 3 }), like(op, { 3 }), { dtype = "float32", shape = { 1, 1, CORNERS } } end,
  cost = free.control,
})

---The most boxes that may be kept, as a dim.
---@param op opcost.Op
---@return integer
local function most_kept(op)
  local count = operands.length(op, 2)
  local limit = tensors.number(op:input(3))
  return dims.min(count, math.max(limit or count, 0))
end

---One element for each box that is kept.
---@param op opcost.Op
---@param dtype string
---@return opcost.TensorSpec
local function for_kept_boxes(op, dtype)
  local count = operands.length(op, 2)
  local columns = op.type == "NonMaxSuppressionWithOverlaps" and count or CORNERS
  operands.fitting(op, 1, { count, columns })
  if op.attrs.pad_to_max_output_size then return { dtype = dtype, shape = { operands.dim(op, 3) } } end
  return selections.sized(dtype, { -1 }, 1, most_kept(op))
end

---@param op opcost.Op
---@return opcost.TensorSpec
local function kept_boxes(op) return for_kept_boxes(op, "int32") end

---How many of the results are boxes, and not padding.
---@param op opcost.Op
---@return opcost.TensorSpec
local function valid_count(op)
  local count = { dtype = "int32", shape = {} }
  local kept = most_kept(op)
  if kept >= 0 then count.assumed = { dtype = "int32", shape = {}, value = { kept } } end
  return count
end

---@param op opcost.Op
---@return opcost.Work
local function suppression_cost(op)
  local scores = input(op, 2)
  -- The scores are a vector, or else have the dims batch, boxes and classes.
  local extents = counted.dims(scores, 1)
  local boxes = extents[2] or extents[1]
  return algorithms.suppression(scores, boxes, op:input(3))
end

rules:op({ "NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionWithOverlaps" }, {
  shape = kept_boxes,
  cost = suppression_cost,
})

rules:op("NonMaxSuppressionV4", {
  outputs = { "selected_indices", "valid_outputs" },
  shape = function(op) return kept_boxes(op), valid_count(op) end,
  cost = suppression_cost,
})

rules:op("NonMaxSuppressionV5", {
  outputs = { "selected_indices", "selected_scores", "valid_outputs" },
  shape = function(op) return kept_boxes(op), for_kept_boxes(op, input(op, 1).dtype), valid_count(op) end,
  cost = suppression_cost,
})

rules:op("CombinedNonMaxSuppression", {
  outputs = { "nmsed_boxes", "nmsed_scores", "nmsed_classes", "valid_detections" },
  shape = function(op)
    local images, boxes, classes = table.unpack(operands.ranked(op, 2, 3))
    local batch = operands.fitting(op, 1, { images, boxes, -1, CORNERS })[1]
    local kept = operands.dim(op, 4)
    if op.attrs.pad_per_class then
      local per_class = operands.dim(op, 3)
      kept = dims.min(kept, dims.multiply(per_class, classes))
    end
    local for_each_box = like(op, { batch, kept })
    return like(op, { batch, kept, CORNERS }), for_each_box, for_each_box, { dtype = "int32", shape = { batch } }
  end,
  cost = suppression_cost,
})

return rules
