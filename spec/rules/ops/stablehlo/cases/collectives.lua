-- The cases' device has no links, so whatever crosses one is marked.
local kit = require("spec.rules.ops.stablehlo.kit")
local spec = require("opcost.spec")

local X, BYTES, TOKEN = "f32[8,4]", 32 * 4, "resource[]"
local FOURS = spec.tensor("i64[2,4]") -- two groups of four devices

local function exchange(ops, attrs, result, operations, written)
  attrs.replica_groups = FOURS
  return { ops, { X }, attrs, gives = { result }, ops = operations, read = BYTES, written = written, marked = true }
end

local function sharded(op, clauses, operations, marked)
  local text = kit.main(("%%y = sdy.%s %s : !open"):format(op, clauses))
  return { "sdy:" .. op, text = text,
    gives = { "f32[4,4]" }, ops = operations, read = marked and 64 or 0, marked = marked }
end

local OUT = " %x out_sharding=<@mesh, [{}, {}]>"

local OVER_AN_AXIS = kit.main [[
  %y = "stablehlo.all_gather"(%x) <{all_gather_dim = 0 : i64, replica_groups =
    #stablehlo.replica_group_mesh_axes<mesh = @mesh, axes = [#stablehlo.axis_ref<name = "y">]>}> : (!m) -> !open]]

return kit.rows {
  -- Each device adds three quarters of the elements.
  exchange({ "all_reduce", "collective_reduce", "cross-replica-sum" }, {}, X, 24, BYTES),
  exchange("reduce_scatter", { scatter_dimension = 0 }, "f32[2,4]", 24, BYTES // 4),
  exchange("all_gather", { all_gather_dim = 1 }, "f32[8,16]", 0, 4 * BYTES),
  exchange("all_to_all", { split_dimension = 0, concat_dimension = 1, split_count = 4 }, "f32[2,16]", 0, BYTES),
  exchange("collective_broadcast", {}, X, 0, BYTES),
  exchange("collective_permute", { source_target_pairs = spec.tensor("i64[1,2]") }, X, 0, BYTES),
  { "all_gather", text = OVER_AN_AXIS, when = "over a mesh's axis", gives = { "f32[16,4]" }, ops = 0, marked = true },
  { "all_reduce", { X }, { replica_groups = spec.tensor("i64[4,1]") }, when = "within one device",
    gives = { X }, ops = 0, read = 0, written = 0 },

  { { "partition_id", "replica_id" }, {}, gives = { "u32[]" }, ops = 0, written = 0 },
  { { "send", "outfeed" }, { X, TOKEN }, kit.typed({}, TOKEN), gives = { TOKEN }, read = BYTES, marked = true },
  { { "recv", "infeed" }, { TOKEN }, kit.typed({}, X, TOKEN), gives = { X, TOKEN }, written = BYTES, marked = true },
  { { "after_all", "create_token" }, {}, kit.typed({}, TOKEN), gives = { TOKEN }, ops = 0, written = 0 },

  sharded("all_reduce", '{"y"}' .. OUT, 12, true),
  sharded("reduce_scatter", '[{"x"}, {}]' .. OUT, 8, true),
  sharded("all_gather", '[{"x"}, {}]' .. OUT, 0, true),
  sharded("all_to_all", '[{"x"}: 0->1]' .. OUT, 0, true),
  sharded("collective_permute", OUT, 0, true),
  sharded("reshard", '%x <@mesh, [{"x"}, {}]>', 0, true),
  sharded("all_slice", '[{"x"}, {}]' .. OUT, 0),
  sharded("sharded_to_unreduced", '[{"x"}, {}]' .. OUT, 0),
  sharded("replicated_to_unreduced", '{"x"}' .. OUT, 0),
  sharded("sharding_constraint", "%x <@mesh, [{}, {}]>", 0),
  sharded("propagation_barrier", "%x allowed_direction=BACKWARD", 0),
  sharded("data_flow_edge", "%x", 0),
  sharded("func_data_flow_edge", "%x", 0),
}
