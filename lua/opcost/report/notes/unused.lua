-- Notes on rule sets, rules and parameters that are valid, and yet take no part in an estimate.
local op_types = require("opcost.report.op_types")
local suggest = require("opcost.suggest")

---@param layers opcost.Layer[]
---@param asked string[] the report's `rules`
---@return string?
local function hidden_note(layers, asked)
  local applies, lowest = {}, nil
  for i, layer in ipairs(layers) do
    if not layer.hidden then
      applies[layer.name] = true
      if i > 1 and not lowest then lowest = layer.name end -- the first layer has only the shape rules
    end
  end
  local hidden = {}
  for _, name in ipairs(asked) do
    if not applies[name] then table.insert(hidden, name) end
  end
  if #hidden == 0 then return nil end
  return ("No cost comes from %s: %s lies above and stands alone. To adjust a set, give no 'extends'."):format(
    table.concat(hidden, ", "), lowest)
end

---@param op string
---@param present string[] op types
---@return string " (did you mean 'x'?)" or ""
local function meant_by(op, present)
  for _, other in ipairs(present) do
    if other:lower():find(op:lower(), 1, true) then return (" (did you mean '%s'?)"):format(other) end
  end
  return suggest(op, present)
end

---An op of ATen has no shape rule, since its file records the shapes, so the basic cost rules count too.
---@param engine opcost.Engine
---@return fun(op: string): boolean # whether any dialect has that op
local function real_op_test(engine)
  local basic
  return function(op)
    if op_types.dialect_with_rule(engine, op, "shape") then return true end
    basic = basic or require("opcost").new { rules = { "roofline" } }
    return op_types.dialect_with_rule(basic, op, "cost") ~= nil
  end
end

---A rule for "ReLU" is valid, since any name may be a custom op's, and never runs.
---@param layer opcost.Layer
---@param figures opcost.Figures
---@param engine opcost.Engine
---@return string?
local function misspelt_note(layer, figures, engine)
  if not (layer.ops and layer.ops[1]) then return nil end
  local lists = require("opcost.lists")
  local present = lists.distinct(op_types.of_nodes(figures.report))
  local is_present, is_real = lists.set_of(present), real_op_test(engine)
  for _, named in ipairs(layer.ops) do
    local op = named.op
    local hint = is_present[op] and "" or meant_by(op, present)
    if hint ~= "" and not is_real(op) then return ("%s: no node is a '%s'%s"):format(named.rule, op, hint) end
  end
  return nil
end

---@param engine opcost.Engine
---@return boolean # whether it has read any device or rule file but the shipped ones
local function has_users_files(engine)
  local shipped_folder = table.remove(engine:search_path()) .. "/"
  for _, path in ipairs(engine:files()) do
    if path:sub(1, #shipped_folder) ~= shipped_folder then return true end
  end
  return false
end

---A device may hold the parameters of other sets than those in use, so only a near miss is told.
---@param engine opcost.Engine
---@param asked string[] the report's `rules`
---@return string?
local function param_note(engine, asked)
  if not has_users_files(engine) then return nil end
  local device = engine:device()
  if asked[1] ~= (device.rules or "roofline") then return nil end
  local names, declared = {}, {}
  for i, param in ipairs(engine:params()) do
    names[i] = param.name
    declared[param.name] = true
  end
  local strays = {}
  for name in pairs(device.params or {}) do
    if not declared[name] then table.insert(strays, name) end
  end
  table.sort(strays)
  for _, name in ipairs(strays) do
    local hint = suggest(name, names)
    if hint ~= "" then return ("%s: the rules have no parameter '%s'%s"):format(device.name, name, hint) end
  end
  return nil
end

---@param figures opcost.Figures
---@param engine opcost.Engine
---@return string[] sentences
return function(figures, engine)
  local layers = engine:layers()
  local all = { hidden_note(layers, figures.summary.rules) }
  for _, layer in ipairs(layers) do all[#all + 1] = misspelt_note(layer, figures, engine) end
  all[#all + 1] = param_note(engine, figures.summary.rules)
  return all
end
