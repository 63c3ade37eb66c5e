-- Notes on the parts of a model that XLA has yet to compile or to split.

local BYTECODE = "An XlaCallModule holds its StableHLO as bytecode, which opcost does not read. Save "
  .. "jax.export.export(jax.jit(f))(*args).mlir_module() as a .mlir file, and estimate that."

local COMPILED = "A function with jit_compile counts op by op, as if XLA fused nothing. For the program that XLA gets, "
  .. 'save f.experimental_get_compiler_ir(*args)(stage="stablehlo") as a .mlir file, and estimate that.'

local SHARDED = "This program is sharded. Within a shard_map the figures are those of one device; elsewhere they are "
  .. "those of all the devices together, without the transfers that the compiler will add."

-- By the reason with which a rule marks a node, and by the op of a node of StableHLO.
local BY_REASON = {
  ["its program is bytecode, so only its traffic counts"] = BYTECODE,
  ["XLA compiles the function"] = COMPILED,
  ["the compiler has yet to split the tensor over devices"] = SHARDED,
}
local BY_OP = { manual_computation = SHARDED }

---@param notes string[] gets each note that a value of the column calls for, once
---@param figures opcost.Figures
---@param name string of the column
---@param by_value table<string, string>
local function add_notes(notes, figures, name, by_value)
  local column, seen = figures.column[name], {}
  for i = 1, figures.count do
    local note = by_value[column[i]]
    if note and not seen[note] then
      seen[note] = true
      notes[#notes + 1] = note
    end
  end
end

---@param figures opcost.Figures
---@param model opcost.Model
---@return string[] sentences
return function(figures, model)
  local notes = {}
  if figures.totals.inaccurate_nodes > 0 then add_notes(notes, figures, "reason", BY_REASON) end
  if model:info().format == "mlir" then add_notes(notes, figures, "op", BY_OP) end
  return notes
end
