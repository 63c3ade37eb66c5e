local calls = require("spec.rules.ops.aten.calls")

local X = "f32[2,3]"
local PRODUCT = 2 * 3 * 3 -- multiply-accumulates

local function product(source, result) return { "mm", "@" .. source, "mat2: @w", gives = result .. "=" .. X } end

local ONCE = calls.graph { inputs = "x=f32[2,3]; w=f32[3,3]", product("x", "y"), outputs = { "y" } }
local TWICE = calls.graph { inputs = "x=f32[2,3]; w=f32[3,3]", product("x", "y"), product("y", "z"), outputs = { "z" } }

local CARRIED = "i=i64[]; x=f32[2,3]; w=f32[3,3]"
local BELOW_SIX = calls.graph { inputs = CARRIED, { "lt", "@i", other = 6, gives = "go=bool[]" }, outputs = { "go" } }
local TRIP = calls.graph {
  inputs = CARRIED, { "add", "@i", other = 2, gives = "next=i64[]" }, product("x", "y"), outputs = { "next", "y" },
}
local LOOP = { "higher_order:while_loop", "arg3: @i; @x", "arg4: @w;", arg1 = BELOW_SIX, arg2 = TRIP,
  gives = "i64[]; " .. X }

---A row about the last of these calls, in a graph that makes so many products.
local function row(products, description)
  local call = description[#description]
  description.inputs = "x=f32[2,3]; xs=f32[5,2,3]; p=bool[]"
  description.weights = "w=f32[3,3]; stored=i64[]"
  local gives = {}
  for text in call.gives:gmatch("[^; ]+") do table.insert(gives, text) end
  return { call[1], graph = calls.graph(description), gives = gives, totals = { macs = products * PRODUCT },
    marked = description.marked, when = description.when }
end

local STEP = calls.graph {
  inputs = "h=f32[2,3]; x=f32[2,3]; w=f32[3,3]", product("h", "a"), product("x", "b"), outputs = { "a", "b" },
}

local rows = {
  row(1, { { "higher_order:wrap_with_set_grad_enabled", "arg3: @x", "arg4: @w", arg2 = ONCE, gives = X } }),
  row(1, { { "higher_order:wrap_with_autocast", "arg6: @x", "arg7: @w", arg5 = ONCE, gives = X } }),
  row(1, { { "higher_order:wrap", "arg2: @x", "arg3: @w", arg1 = ONCE, gives = X } }),
  row(1, { { "higher_order:tag_activation_checkpoint", "arg2: @x", "arg3: @w", arg1 = ONCE, gives = X } }),
  row(2, { { "higher_order:cond", "arg1: @p", "arg4: @x; @w", arg2 = ONCE, arg3 = TWICE, gives = X }, marked = true }),
  row(1, { { "higher_order:cond", "arg4: @x; @w", arg1 = true, arg2 = ONCE, arg3 = TWICE, gives = X },
    when = "on a size" }),
  row(3, { { "zeros", size = {}, dtype = "int64", gives = "i=i64[]" }, LOOP }),
  row(2, { { "full", size = {}, fill_value = 2, gives = "i=i64[]" }, LOOP, when = "from 2" }),
  row(3, { { "lift_fresh_copy", "@stored", gives = "i=i64[]" }, LOOP, marked = true, when = "from a stored number" }),
  row(5 * 2, { { "higher_order:scan", "arg2: @x;", "arg3: @xs;", "arg4: @w;", arg1 = STEP,
    gives = X .. "; f32[5,2,3]" } }),
  row(5, { { "higher_order:map_impl", "arg2: @xs;", "arg3: @w;", arg1 = ONCE, gives = "f32[5,2,3]" } }),
}

local SHARD = "input: f32[8,3]"
local SHARDS = "inputs: f32[8,3]; f32[4]"

local others = calls.rows {
  { "higher_order:auto_functionalized_v2", "x: " .. X, "_all_bases: f32[4];", gives = "f32[4]",
    read = 10 * 4, written = 4 * 4, marked = true },
  { "torch:_functorch", "arg1: " .. X, gives = "f32[3]", read = 0, marked = true },
  { "higher_order:with_effects", "arg1: f32[0]", arg2 = "torch.ops.aten._print.default", gives = "f32[0]", ops = 0 },
  { "higher_order:with_effects", "arg1: f32[0]", "arg3: " .. X, arg2 = "torch.ops.demo.log.default", gives = "f32[0]",
    read = 6 * 4, marked = true, when = "of a custom op" },

  { "_c10d_functional:all_reduce(_) _c10d_functional:broadcast(_)", SHARD, gives = "f32[8,3]",
    read = 96, marked = true },
  { "_c10d_functional:all_reduce_coalesced(_)", SHARDS, gives = "f32[8,3]; f32[4]", ops = 28, marked = true },
  { "_c10d_functional:all_gather_into_tensor", SHARD, group_size = 4, gives = "f32[32,3]", ops = 0, marked = true },
  { "_c10d_functional:all_gather_into_tensor_coalesced", SHARDS, group_size = 4, gives = "f32[32,3]; f32[16]",
    written = 112 * 4, marked = true },
  -- A device adds three others' parts to its own.
  { "_c10d_functional:reduce_scatter_tensor", SHARD, group_size = 4, gives = "f32[2,3]", ops = 3 * 6, marked = true },
  { "_c10d_functional:reduce_scatter_tensor_coalesced", SHARDS, group_size = 4, gives = "f32[2,3]; f32[1]",
    ops = 3 * 7, marked = true },
  { "_c10d_functional:all_to_all_single", SHARD, input_split_sizes = { 4, 4 }, output_split_sizes = { 4, 4 },
    gives = "f32[8,3]", ops = 0, marked = true },
  { "_c10d_functional:wait_tensor", "tensor: " .. X, gives = X, read = 0 },
  { "_c10d_functional:_wrap_tensor_autograd", "input: " .. X, gives = X, read = 0 },
}

return table.move(others, 1, #others, #rows + 1, rows)
