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

---@param notes string[] gets the note that each group calls for
---@param groups opcost.Group[]
---@param by_name table<string, string>
local function add_notes(notes, groups, by_name)
  for _, group in ipairs(groups) do notes[#notes + 1] = by_name[group.name] end
end

---@param figures opcost.Figures
---@param model opcost.Model
---@return string[] sentences
return function(figures, model)
  local notes = {}
  local has_guesses = figures.totals.inaccurate_nodes > 0
  if has_guesses then add_notes(notes, figures:groups("reason", figures:marked()), BY_REASON) end
  if model:info().format == "mlir" then add_notes(notes, figures:groups("op"), BY_OP) end
  return notes
end
