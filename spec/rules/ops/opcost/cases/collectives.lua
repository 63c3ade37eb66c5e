-- The cases' device has no links, so these are marked. spec/rules/families/collective_spec.lua has the times.
local X, BYTES = "f32[8,4]", 32 * 4
local FOUR = { devices = 4 }
local PART = { name = "y", dtype = "float32", shape = { 2, 4 } }
local SHARD = {
  inputs = { "x: " .. X },
  nodes = { { op = "Shard", domain = "opcost", inputs = { "x" }, outputs = { PART } } },
  outputs = { "y" },
}

return {
  -- Each device adds three quarters of the elements.
  { "opcost:AllReduce", { X, "f32[4]" }, FOUR, gives = { X, "f32[4]" }, ops = 27, marked = true },
  { "opcost:ReduceScatter", { X }, FOUR, gives = { "f32[2,4]" }, ops = 24, written = BYTES // 4, marked = true },
  { "opcost:AllGather", { X }, { devices = 4, axis = -1 },
    gives = { "f32[8,16]" }, written = 4 * BYTES, marked = true },
  { "opcost:AllToAll", { X }, FOUR, gives = { X }, ops = 0, read = BYTES, marked = true },
  { "opcost:Transfer", { X }, gives = { X }, ops = 0, written = BYTES, marked = true },
  { "opcost:Replicate", { X }, FOUR, gives = { X }, read = 0, written = 0 },
  { "opcost:Shard", graph = SHARD, gives = { "f32[2,4]" }, read = 0, written = 0 },
  { "opcost:AllReduce", { X }, { devices = 1 }, when = "within one device", gives = { X }, read = 0, written = 0 },
}
