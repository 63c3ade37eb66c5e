-- Checks each call that a rule file made on its set, and files it in a layer.
local expect = require("opcost.runtime.expect")
local native = require("opcost.runtime.native")
local scopes = require("opcost.runtime.scopes")
local tables = require("opcost.runtime.tables")

local SCOPE = scopes.FIELDS
local SHAPE_SCOPE = tables.merge({ outputs = "a table or a function", defaults = "a table" }, SCOPE)
local OP = {
  defaults = "a table",
  outputs = "a table or a function",
  shape = "a function",
  cost = "a function",
  weight = "a number, 0 or more",
  computes = "a string",
}
local PARAM = {
  min = "a number",
  max = "a number",
  description = "a string",
  switch = "true or false",
  retired = "a string",
}
local OPTIONS = {
  overlap = "true or false",
  residency = "true or false",
  repeated = "true or false",
  enter = "true or false",
  each_function = "true or false",
  schedule = "'order' or 'ready'",
  control_bytes = "a whole number, 0 or more",
  widths = "a table",
  assume_dims = "true or false",
  negative_work = "true or false",
  unitless = "true or false",
  measured_env = "a string",
  rewrites = "a table",
}
local REGION = {
  start = "a table",
  grow = "a table",
  at_least = "a whole number, 0 or more",
  limit = "a number, 1 or more",
  forward = "true or false",
  single_result = "true or false",
  grouped = "true or false",
}
local DEFAULT_REGION_LIMIT = 256 -- ops
local SHORTEST_CHAIN, LONGEST_CHAIN = 2, 8

---By the name of the method that was called.
---@type table<string, fun(layer: opcost.runtime.Layer, call: opcost.Registration, file: opcost.runtime.Inclusion)>
local register = {}

for _, kind in ipairs { "cost", "shape", "constrain", "annotate" } do
  local fields = kind == "shape" and SHAPE_SCOPE or SCOPE
  register[kind] = function(layer, call, file)
    local names, fn, scope = call[1], call[2], call[3]
    expect.value(call.where, "the rule", fn, "a function")
    scope = scopes.narrow(call.where, scope, file.scope, fields)
    layer:add(kind, names, { fn = fn, scope = scope, where = call.where }, file)
  end
end

function register.op(layer, call, file)
  local names, op, where = call[1], call[2], call.where
  expect.fields(where, "op field", op, OP)
  if op.cost and op.weight then expect.fail(where, "an op has a 'cost' or a 'weight', not both") end
  if op.computes and not op.weight then expect.fail(where, "'computes' needs a 'weight'") end
  if (op.defaults or op.outputs) and not op.shape then expect.fail(where, "'defaults' and 'outputs' need a 'shape'") end
  if not (op.shape or op.cost or op.weight) then expect.fail(where, "an op needs a 'shape', a 'cost' or a 'weight'") end
  local scope = scopes.narrow(where, call[3], file.scope, SCOPE)
  if op.shape and file.only ~= "cost" then
    local shape_scope = scope
    if op.defaults or op.outputs then
      shape_scope = tables.merge({ defaults = op.defaults, outputs = op.outputs }, scope)
    end
    layer:add("shape", names, { fn = op.shape, scope = shape_scope, where = where }, file)
  end
  if (op.cost or op.weight) and file.only ~= "shape" then
    local rule = {
      fn = op.cost, weight = op.weight, computes = op.computes, defaults = op.defaults, scope = scope, where = where,
    }
    layer:add("cost", names, rule, file)
  end
end

---@param where string
---@param weights any
local function check_weights(where, weights)
  expect.value(where, "the weights", weights, "a table")
  local function weight_of(name) return ("the weight of '%s'"):format(name) end
  expect.values(where, weight_of, weights, "a number, 0 or more")
end

function register.elementwise(layer, call, file)
  local weights, where = call[1], call.where
  check_weights(where, weights)
  local scope = scopes.narrow(where, call[3], file.scope, SCOPE)
  local holds_everywhere = not (scope.dialect or scope.domain or scope.opset)
  for name, weight in tables.pairs(weights) do
    layer:add("cost", name, { weight = weight, scope = scope, where = where }, file)
    if holds_everywhere then layer.weights[name] = weight end
  end
end

function register.primitives(layer, call)
  local weights, where = call[1], call.where
  check_weights(where, weights)
  for name, weight in tables.pairs(weights) do
    layer.primitives[name] = { weight = weight, where = where }
  end
end

function register.family(layer, call, file)
  local names, fn = call[1], call[2]
  expect.value(call.where, "the rule", fn, "a function")
  layer:add("family", names, { fn = fn, scope = {}, where = call.where }, file)
end

for _, kind in ipairs { "per_element", "device" } do
  register[kind] = function(layer, call)
    local fn, where = call[1], call.where
    expect.value(where, "the rule", fn, "a function")
    if layer[kind] then expect.fail(where, "this layer has a %s rule already, at %s", kind, layer[kind].where) end
    layer[kind] = { fn = fn, scope = {}, where = where }
  end
end

function register.param(layer, call)
  local name, default, where = call[1], call[2], call.where
  local about = call[3] or {}
  expect.value(where, "a parameter's name", name, "a string")
  expect.value(where, "a parameter's default", default, "a number")
  expect.fields(where, "parameter field", about, PARAM)
  local other = layer.params[name]
  if other then expect.fail(where, "parameter '%s' is declared already, at %s", name, other.rule) end
  if default < (about.min or default) or default > (about.max or default) then
    expect.fail(where, "the default of '%s' is outside its bounds", name)
  end
  layer.params[name] = { ---@diagnostic disable-line: missing-fields
    name = name,
    default = default,
    rule = where,
    min = about.min,
    max = about.max,
    description = about.description,
    switch = about.switch,
    retired = about.retired,
  }
end

function register.fuse(layer, call, file)
  local chain, fn, where = call[1], call[2], call.where
  expect.value(where, "the chain", chain, "a table")
  if #chain < SHORTEST_CHAIN or #chain > LONGEST_CHAIN then
    expect.fail(where, "a chain has %d to %d ops, not %d", SHORTEST_CHAIN, LONGEST_CHAIN, #chain)
  end
  if fn ~= nil then expect.value(where, "the rule", fn, "a function") end
  local rule = { fn = fn, scope = scopes.narrow(where, call[3], file.scope, SCOPE), where = where, chain = {} }
  for i, names in ipairs(chain) do
    rule.chain[i] = tables.set_of(scopes.keys(where, names, rule.scope))
  end
  local place = #layer.chains + 1
  while place > 1 and #layer.chains[place - 1].chain < #chain do
    place = place - 1
  end
  table.insert(layer.chains, place, rule)
end

---@param where string
---@param field string
---@param names any a list of "family" or "family:function"
---@return { family: string, computes: string? }[]
local function kinds_of(where, field, names)
  expect.value(where, ("'%s'"):format(field), names, "a table")
  expect.value(where, ("the first kind of '%s'"):format(field), names[1], "a string")
  local kinds = {}
  for i, name in ipairs(names) do
    expect.value(where, "a kind", name, "a string")
    local family, computes = name:match("^([^:]*):(.*)$")
    kinds[i] = { family = family or name, computes = computes }
  end
  return kinds
end

function register.fuse_region(layer, call)
  local region, fn, where = call[1], call[2], call.where
  expect.fields(where, "region field", region, REGION)
  if fn ~= nil then expect.value(where, "the rule", fn, "a function") end
  local start, grow = {}, {}
  if not region.grouped then
    start = kinds_of(where, "start", region.start or region.grow)
    grow = kinds_of(where, "grow", region.grow)
  elseif region.start or region.grow or region.limit or region.forward then
    expect.fail(where, "a 'grouped' region is not grown, so it has no 'start', 'grow', 'limit' or 'forward'")
  end
  table.insert(layer.regions, {
    start = start,
    grow = grow,
    grouped = region.grouped,
    at_least = region.at_least or 0,
    limit = region.limit or DEFAULT_REGION_LIMIT,
    forward = region.forward,
    single_result = region.single_result,
    fn = fn,
    where = where,
  })
end

function register.options(layer, call)
  local options, where = call[1], call.where
  expect.fields(where, "option", options, OPTIONS)
  for dtype in tables.pairs(options.widths or {}) do
    if not native.is_dtype(dtype) then expect.fail(where, "widths: unknown dtype '%s'", dtype) end
  end
  tables.merge(layer.options, tables.copy(options))
end

return register
