-- TensorFlow's gathers, scatters and segment reductions. Each touches the rows that it names, not the whole table.
local copy = require("families.copy")
local describe = require("roofline.tensorflow.describe")
local indexing = require("families.indexing")
local operands = require("families.operands")
local p = require("families.primitives")
local api = require("opcost.rules")

local input, output, product = operands.input, operands.output, api.product

local rules = require("shapes.tensorflow.unmoved")()

---The table in the first input. Where nothing is known of it, its size matters to no figure, and `other` stands in.
---@param op opcost.Op
---@param other opcost.Tensor
---@return opcost.Tensor
local function table_of(op, other)
  local source = describe.held(input(op, 1))
  return source and source.known and source or other
end

rules:cost({ "Gather", "GatherV2", "ResourceGather" }, function(op)
  local source = describe.held(input(op, 1))
  if not (source and source.rank) then return indexing.gather(op, { table = output(op) }) end
  return indexing.along(op, source, describe.integer(op, 3) or math.max(op.attrs.batch_dims or 0, 0))
end)

rules:cost({ "GatherNd", "ResourceGatherNd" }, function(op)
  local row = describe.row(output(op), math.max((input(op, 2).rank or 1) - 1, 0))
  return indexing.gather(op, { table = table_of(op, output(op)), row = row })
end)

local COMBINE = { Add = p.add, Sub = p.add, Mul = p.multiply, Div = p.divide, Min = p.compare, Max = p.compare }

---Registers scatters of the third input at the indices in the second.
---@param stem string an op's name is this and how it combines
---@param ways string[]
---@param form table `in_place`, and `coordinates` if the indices end in a dim of them
local function scatters(stem, ways, form)
  for _, way in ipairs(ways) do
    rules:cost(stem .. way, function(op)
      local updates, leading = input(op, 3), (input(op, 2).rank or 1) - (form.coordinates and 1 or 0)
      local work = indexing.scatter(op, {
        table = table_of(op, updates),
        updates = updates,
        row = describe.row(updates, math.max(leading, 0)),
        combine = COMBINE[way],
        in_place = form.in_place,
      })
      return form.in_place and describe.in_place(op, work) or work
    end)
  end
end

local ROW_WAYS = { "Update", "Add", "Sub", "Mul", "Div", "Min", "Max" }
local POINT_WAYS = { "Update", "Add", "Sub", "Min", "Max" }

scatters("Scatter", ROW_WAYS, { in_place = true })
scatters("ResourceScatter", ROW_WAYS, { in_place = true })
scatters("Inplace", { "Update", "Add", "Sub" }, { in_place = true })
scatters("ScatterNd", POINT_WAYS, { in_place = true, coordinates = true })
scatters("ResourceScatterNd", POINT_WAYS, { in_place = true, coordinates = true })
scatters("TensorScatter", POINT_WAYS, { coordinates = true })
scatters("ScatterNdNonAliasing", { "Add" }, { coordinates = true })

rules:cost({ "StridedSliceAssign", "ResourceStridedSliceAssign" }, function(op)
  local updates = input(op, 5)
  local work = indexing.scatter(op, { table = table_of(op, updates), updates = updates, in_place = true })
  return describe.in_place(op, work)
end)

rules:cost("TensorStridedSliceUpdate", function(op)
  return indexing.scatter(op, { table = output(op), updates = input(op, 5) })
end)

rules:cost("XlaDynamicUpdateSlice", function(op)
  return indexing.scatter(op, { table = output(op), updates = input(op, 2) })
end)

rules:cost("ScatterNd", function(op)
  local updates = input(op, 2)
  local row = describe.row(updates, math.max((input(op, 1).rank or 1) - 1, 0))
  return indexing.scatter(op, { table = output(op), updates = updates, row = row, combine = p.add })
end)

-- Each row of the data is combined into its segment's.
rules:cost({
  "SegmentSum", "SegmentMean", "SegmentProd", "SegmentMin", "SegmentMax", "SegmentSumV2", "SegmentProdV2",
  "SegmentMinV2", "SegmentMaxV2", "UnsortedSegmentSum", "UnsortedSegmentProd", "UnsortedSegmentMin",
  "UnsortedSegmentMax",
}, function(op)
  local result = output(op)
  return indexing.scatter(op, { table = result, updates = input(op, 1), row = describe.row(result), combine = p.add })
end)

-- One row of the first input is read for each index. A gradient does the same with indices and segments exchanged.
for _, kind in ipairs { "Sum", "Mean", "SqrtN" } do
  local stem = "SparseSegment" .. kind
  rules:cost({ stem, stem .. "WithNumSegments", stem .. "Grad", stem .. "GradV2" }, function(op)
    local data, rows, result = input(op, 1), input(op, 2).elements, output(op)
    local row = describe.row(data)
    local touched = product(rows, row)
    return {
      family = "gather",
      geometry = { elements = touched, row = row, rows = rows, table_elements = data.elements },
      ops = api.sum(product(touched, p.add), kind == "Sum" and 0 or product(result.elements, p.multiply)),
      read = { operands.bytes(data, touched) },
    }
  end)
end

rules:cost({ "DynamicStitch", "ParallelDynamicStitch" }, function(op) return copy.whole(op, "rearrange") end)

-- However the rows are shared out, each is written once.
rules:cost("DynamicPartition", function(op)
  local data = input(op, 1)
  local geometry = { kind = "split", axis = 0, parts = #op.outputs, elements = data.elements }
  return { family = "copy", geometry = geometry, written = data.bytes, output_bytes = data.bytes }
end)

return rules.set
