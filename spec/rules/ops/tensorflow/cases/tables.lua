-- Lookup tables: 8 operations for each element found or stored, and 16 times as many with string keys.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local free, node = kit.free, kit.node

local HANDLE = "resource[]"
local NAMED_HANDLE = "string[2]" -- the first version's handle is the table's container and name
local TYPES = { key_dtype = "int64", value_dtype = "float32" }
local KEYS, VALUES = "i64[5]", "f32[5]"
local COLUMNS = { key_index = 0, value_index = 1 }

local TABLE_OF_ROWS = kit.merge(TYPES, { value_shape = kit.tensor("f32[4]") })

return kit.rows {
  free { { "HashTable", "MutableHashTable" }, {}, TYPES, gives = { NAMED_HANDLE } },
  free { { "HashTableV2", "AnonymousHashTable", "MutableHashTableV2" }, {}, TYPES, gives = { HANDLE } },
  free { "MutableHashTableOfTensorsV2", {}, TABLE_OF_ROWS, gives = { HANDLE } },
  free { "MutableDenseHashTableV2", { "i64[]={-1}", "i64[]={-2}" }, TYPES, gives = { HANDLE } },
  free { "LookupTableSize", { NAMED_HANDLE }, gives = { "i64[]" } },
  free { "LookupTableSizeV2", { HANDLE }, gives = { "i64[]" } },

  { "LookupTableFind", graph = kit.graph({ "keys: string[2,3]", "default: i64[]" }, {
    node("table = MutableHashTable()", { key_dtype = "string", value_dtype = "int64" }),
    "found = LookupTableFind(table, keys, default)",
  }, { "found" }), gives = { "i64[2,3]" }, ops = 6 * 8 * 16, written = 6 * 8 },
  { "LookupTableFindV2", graph = kit.graph({ "keys: i64[2,3]", "default: f32[4]" }, {
    node("table = MutableHashTableOfTensorsV2()", TABLE_OF_ROWS),
    "found = LookupTableFindV2(table, keys, default)",
  }, { "found" }), gives = { "f32[2,3,4]" }, ops = 24 * 8, read = 24 * 4, written = 24 * 4 },
  { "LookupTableExportV2", graph = kit.graph({}, {
    node("table = MutableHashTableOfTensorsV2()", TABLE_OF_ROWS),
    node("keys, values = LookupTableExportV2(table)", { Tkeys = "int64", Tvalues = "float32" }),
  }, { "keys", "values" }), gives = { "i64[?]", "f32[?,4]" }, ops = 0, marked = true },

  { "InitializeTable", { NAMED_HANDLE, KEYS, VALUES }, gives = {}, ops = 5 * 8 },
  { { "InitializeTableV2", "LookupTableImportV2", "LookupTableInsertV2" }, { HANDLE, KEYS, VALUES },
    gives = {}, ops = 5 * 8 },
  { "LookupTableRemoveV2", { HANDLE, "string[5]" }, gives = {}, ops = 5 * 8 * 16 },
  { "InitializeTableFromTextFile", { NAMED_HANDLE, "string[]" }, COLUMNS, gives = {}, ops = 0, marked = true },
  { "InitializeTableFromTextFileV2", { HANDLE, "string[]" }, COLUMNS, gives = {}, ops = 0, marked = true },
}
