-- Lookup tables.
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local elementwise = require("families.elementwise")
local free = require("families.free")
local handles = require("ops.tensorflow.common.handles")
local indexing = require("families.indexing")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")

local input, output = operands.input, operands.output

local rules = require("opcost.rules").new { dialect = "tensorflow" }

rules:op({
  "HashTableV2", "AnonymousHashTable", "MutableHashTableV2", "MutableHashTableOfTensorsV2", "MutableDenseHashTableV2",
}, {
  shape = function(op)
    local entry = { dtype = op.attrs.value_dtype, shape = operands.shape_attr(op, "value_shape") or {} }
    return { dtype = "resource", shape = {}, holds = { entry } }
  end,
  cost = free.control,
})

-- The first version's handle is the table's container and name.
rules:op({ "HashTable", "MutableHashTable" }, {
  shape = function() return { dtype = "string", shape = { 2 } } end,
  cost = free.control,
})

rules:op({ "LookupTableSize", "LookupTableSizeV2" }, { shape = operands.scalar_of("int64"), cost = free.control })

---Operations for each element that a table finds or stores. The keys are the second input.
---@param op opcost.Op
---@param ctx opcost.Context
---@return number
local function probe_weight(op, ctx)
  local weight = ctx.params.lookup_scale
  if input(op, 2).dtype == "string" then return weight * ctx.params.string_key_scale end
  return weight
end

rules:op({ "LookupTableFind", "LookupTableFindV2" }, {
  shape = function(op)
    local default = input(op, 3)
    local entry = handles.held(input(op, 1)).shape
    -- Where the handle does not say what an entry is, a scalar default does.
    if not entry and default.rank == 0 then entry = {} end
    return { dtype = default.dtype, shape = shapes.join(operands.shape(op, 2), entry) }
  end,
  cost = function(op, ctx)
    local keys, found = input(op, 2), output(op)
    local row = math.max(counted.share(found.elements, keys.elements), 1)
    return indexing.gather(op, { table = found, indices = keys, row = row, weight = probe_weight(op, ctx) })
  end,
})

rules:op({
  "InitializeTable", "InitializeTableV2", "LookupTableImportV2", "LookupTableInsertV2", "LookupTableRemoveV2",
}, {
  shape = operands.nothing,
  cost = function(op, ctx)
    local entries = op:input(3) or input(op, 2) -- a removal has only keys
    return elementwise(op, probe_weight(op, ctx), entries)
  end,
})

rules:op({ "InitializeTableFromTextFile", "InitializeTableFromTextFileV2" }, {
  shape = operands.nothing,
  cost = costs.file_access,
})

rules:op("LookupTableExportV2", {
  outputs = { "keys", "values" },
  shape = function(op)
    local entries = shapes.join({ -1 }, handles.held(input(op, 1)).shape)
    return { dtype = op.attrs.Tkeys, shape = { -1 } }, { dtype = op.attrs.Tvalues, shape = entries }
  end,
  cost = costs.traffic_only(),
})

return rules
