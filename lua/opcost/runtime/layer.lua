-- One rule set: its rules by op, and the files that it reads only once an op needs them.
local dialects = require("opcost.runtime.dialects")
local expect = require("opcost.runtime.expect")
local native = require("opcost.runtime.native")
local register = require("opcost.runtime.registrations")
local scopes = require("opcost.runtime.scopes")
local tables = require("opcost.runtime.tables")

---@class opcost.runtime.Rule
---@field fn? function
---@field weight? number
---@field computes? string the canonical name of the function that has that weight
---@field defaults? table of a cost rule from `rules:op`: the attribute defaults that it relies on
---@field scope opcost.ShapeScope
---@field where string file and line
---@field chain? table<string, boolean>[] for a fusion: the ops allowed at each place
---@field layer? integer for a fusion: its layer's place in the stack

---@class opcost.runtime.RegionRule
---@field start { family: string, computes: string? }[]
---@field grow { family: string, computes: string? }[]
---@field at_least integer
---@field limit number
---@field forward? boolean
---@field single_result? boolean
---@field grouped? boolean
---@field fn? function
---@field where string
---@field layer? integer its layer's place in the stack

---What rules are looked up by.
---@class opcost.runtime.OpType
---@field key string "Type" or "domain:Type"
---@field dialect string
---@field domain string
---@field opset integer

---How one file's registrations enter a layer.
---@class opcost.runtime.Inclusion
---@field label string the file's, or its module's name
---@field only? "shape"|"cost" the one kind of rule that is taken from it
---@field scope? opcost.Scope the default for its rules
---@field index? opcost.runtime.Index the index through which it was found
---@field entry? string its name in that index
---@field lazy? boolean it was included with `lazy`

---@class opcost.runtime.Index
---@field module string
---@field only? "shape"|"cost"
---@field files? table<string, string> by op: a module beside the index; read on first use
---@field read table<string, boolean> those modules that have been read

---A file whose rules are being added to a layer that is in use.
---@class opcost.runtime.LateFile
---@field set any what it returned
---@field file opcost.runtime.Inclusion
---@field added table<opcost.runtime.Rule, boolean> its rules so far
---@field mark_as_read fun()

---@class opcost.runtime.Layer
---@field name string
---@field file opcost.runtime.File
---@field path? string
---@field shipped boolean
---@field about opcost.RuleSetOptions
---@field modules opcost.runtime.Modules
---@field require fun(name: string): any
---@field rules table<string, table<string, opcost.runtime.Rule[]>> by kind, then by op or family
---@field chains opcost.runtime.Rule[] its fusions of chains, longest first
---@field regions opcost.runtime.RegionRule[] its fusions of regions, in the order of its file
---@field weights table<string, number> by op: those that it gives in every dialect
---@field primitives table<string, { weight: number, where: string }>
---@field params table<string, opcost.Param>
---@field options opcost.Options
---@field per_element? opcost.runtime.Rule
---@field device? opcost.runtime.Rule
---@field indexes table<string, opcost.runtime.Index[]> by dialect
---@field lazy_modules table<string, string[]> by dialect: those that were included with `lazy` and are not read yet
---@field lazy_kind "shape"|"cost" the kind of rule that those hold, so that a search for the other reads none
---@field unfinished? opcost.runtime.LateFile one that an error has stopped
local Layer = {}
Layer.__index = Layer

local SET = tables.merge({ extends = "a string or false", name = "a string", description = "a string" }, scopes.FIELDS)
local INCLUDE = { lazy = scopes.FIELDS.dialect, only = "'shape' or 'cost'" }

local STRUCTURE_CALLS = tables.set_of { "new", "include", "index", "op" }
local SHAPE_CALLS = tables.set_of { "shape", "constrain" }
local INDEXED_CALLS = tables.set_of { "new", "op", "shape", "constrain", "cost", "elementwise", "annotate" }
local LAZY_CALLS = {
  shape = tables.set_of { "new", "include", "shape" },
  cost = tables.set_of { "new", "include", "cost", "elementwise" },
}
local NOTHING = {}

---An op that its file's index does not list would have its rule only if another op had led to that file.
---@param key string
---@param rule opcost.runtime.Rule
---@param file opcost.runtime.Inclusion
local function expect_indexed(key, rule, file)
  if not file.index or file.index.files[key] == file.entry then return end
  expect.fail(rule.where, "the index %s needs the line [%q] = %q", file.index.module, key, file.entry)
end

---@param kind string
---@param key string
---@param rule opcost.runtime.Rule
---@param others opcost.runtime.Rule[] those of the same kind and key
local function expect_no_overlap(kind, key, rule, others)
  for _, other in ipairs(others) do
    local same_ops = key ~= "*" or rule.scope.domain == other.scope.domain
    if same_ops and scopes.overlap(rule.scope, other.scope) then
      expect.fail(rule.where, "'%s' has a %s rule in this layer already, at %s", key, kind, other.where)
    end
  end
end

---@param kind string
---@param names any
---@param rule opcost.runtime.Rule
---@param file opcost.runtime.Inclusion
function Layer:add(kind, names, rule, file)
  local by_key = self.rules[kind]
  if self.unfinished then self.unfinished.added[rule] = true end
  for _, key in ipairs(scopes.keys(rule.where, names, rule.scope)) do
    expect_indexed(key, rule, file)
    local others = by_key[key]
    if others then
      expect_no_overlap(kind, key, rule, others)
      others[#others + 1] = rule
    else
      by_key[key] = { rule }
    end
  end
end

---@param lists table<string, any[]>
---@param key string
---@param item any
local function append_to(lists, key, item)
  lists[key] = lists[key] or {}
  table.insert(lists[key], item)
end

---@type table<string, fun(layer: opcost.runtime.Layer, call: opcost.Registration, file: opcost.runtime.Inclusion)>
local structure = {}

function structure.new(layer, call, file)
  local about = call[1]
  expect.fields(call.where, "rule set field", about, SET)
  layer.about = layer.about or about
  local scope = { dialect = about.dialect, domain = about.domain, opset = about.opset }
  file.scope = scopes.narrow(call.where, scope, {}, scopes.FIELDS)
end

function structure.include(layer, call, file)
  local module, how = call[1], call[2] or NOTHING
  expect.value(call.where, "the module", module, "a string")
  expect.fields(call.where, "include field", how, INCLUDE)
  if how.lazy then return append_to(layer.lazy_modules, how.lazy, module) end
  layer:absorb(layer.require(module), { label = module, only = how.only or file.only, lazy = file.lazy })
end

function structure.index(layer, call, file)
  local module, scope = call[1], scopes.narrow(call.where, call[2], file.scope, scopes.FIELDS)
  expect.value(call.where, "the module", module, "a string")
  if not scope.dialect then expect.fail(call.where, "an index needs a dialect, of its own or of its file") end
  append_to(layer.indexes, scope.dialect, { module = module, only = file.only, read = {} })
end

---@param set any
---@param label string
---@return opcost.Registration[]
local function registrations_of(set, label)
  local list = type(set) == "table" and rawget(set, "registrations")
  local is_device = not list and type(set) == "table" and (set.gigaops or set.extends)
  if is_device then expect.fail(label, "this is a device, not rules") end
  if not list then expect.fail(label, 'a rule file must return the rules from require("opcost.rules").new') end
  return list --[[@as opcost.Registration[] ]]
end

---@param kind string of a registration
---@param only? "shape"|"cost"
---@return boolean
local function is_wanted(kind, only)
  if not only or STRUCTURE_CALLS[kind] then return true end
  return only == (SHAPE_CALLS[kind] and "shape" or "cost")
end

---Adds a file's rules to the layer.
---@param set any what the file returned
---@param file opcost.runtime.Inclusion
function Layer:absorb(set, file)
  for _, call in ipairs(registrations_of(set, file.label)) do
    local kind = call.kind
    if file.lazy and not LAZY_CALLS[self.lazy_kind][kind] then
      expect.fail(call.where, "a lazily included file holds %s rules only", self.lazy_kind)
    end
    if file.index and not INDEXED_CALLS[kind] then
      expect.fail(call.where, "a file of an index holds only the rules of its ops, so not rules:%s", kind)
    end
    local take = structure[kind] or register[kind]
    if is_wanted(kind, file.only) then take(self, call, file) end
  end
end

---As `absorb`, for a layer that is in use. An error leaves the layer half changed, until `absorb_again`.
---@param late opcost.runtime.LateFile
function Layer:absorb_late(late)
  self.unfinished = late
  self:absorb(late.set, late.file)
  late.mark_as_read()
  self.unfinished = nil
end

---@param unwanted table<opcost.runtime.Rule, boolean>
function Layer:remove_rules(unwanted)
  for _, by_key in next, self.rules do
    for key, rules in next, by_key do
      while unwanted[rules[#rules]] do
        rules[#rules] = nil
      end
      if #rules == 0 then by_key[key] = nil end
    end
  end
end

---A faulty file fails again, but one that a limit has stopped may now be added.
function Layer:absorb_again()
  local late = self.unfinished --[[@as opcost.runtime.LateFile]]
  self:remove_rules(late.added)
  late.added = {}
  self:absorb_late(late)
end

---@param index opcost.runtime.Index
---@return table<string, string>
function Layer:files_of(index)
  if not index.files then
    local files = self.require(index.module)
    expect.value(index.module, "an index", files, "a table")
    index.files = files
  end
  return index.files
end

---@param index opcost.runtime.Index
---@param entry? string
function Layer:read_entry(index, entry)
  if not entry or index.read[entry] then return end
  expect.value(index.module, "a file's name", entry, "a string")
  local module = index.module:gsub("[^.]*$", "") .. entry
  self:absorb_late {
    set = self.require(module),
    file = { label = module, only = index.only, index = index, entry = entry },
    added = {},
    mark_as_read = function() index.read[entry] = true end,
  }
end

---@param dialect? string
---@param key string
function Layer:read_indexed(dialect, key)
  for _, index in ipairs(self.indexes[dialect] or NOTHING) do
    self:read_entry(index, self:files_of(index)[key])
  end
end

---@param queue string[]
---@param place integer
function Layer:read_lazy(queue, place)
  local module = queue[place]
  self:absorb_late {
    set = self.require(module),
    file = { label = module, lazy = true },
    added = {},
    mark_as_read = function()
      if queue[place] == module then table.remove(queue, place) end
    end,
  }
end

---The place of the first lazily included file whose text has the op's name, else of the first of all.
---@param queue string[]
---@param op opcost.runtime.OpType
---@return integer
function Layer:likeliest(queue, op)
  for place, module in ipairs(queue) do
    local file = self.modules:find(module, self.shipped)
    if file and native.has_word(file.text, op.key:match("[^:]*$")) then return place end
  end
  return 1
end

---@param kind "shape"|"constrain"|"cost"|"annotate"
---@param op opcost.runtime.OpType
---@return opcost.runtime.Rule?
function Layer:find(kind, op)
  if self.unfinished then self:absorb_again() end
  local formerly = dialects.by_name[op.dialect].formerly
  self:read_indexed(op.dialect, op.key)
  self:read_indexed(formerly, op.key)
  local rule = scopes.first(self.rules[kind][op.key], op)
  local queue = self.lazy_modules[op.dialect] or self.lazy_modules[formerly]
  while not rule and kind == self.lazy_kind and queue and queue[1] do
    self:read_lazy(queue, self:likeliest(queue, op))
    rule = scopes.first(self.rules[kind][op.key], op)
  end
  return rule
end

---@param kind "shape"|"constrain"|"cost"|"annotate"
---@param op opcost.runtime.OpType
---@return opcost.runtime.Rule?
function Layer:find_wildcard(kind, op) return scopes.first(self.rules[kind]["*"], op, true) end

---Reads every file that was left for later, to find its errors now.
function Layer:read_all()
  for _, dialect in ipairs(dialects.list) do
    for _, index in ipairs(self.indexes[dialect.name] or NOTHING) do
      for _, entry in tables.pairs(self:files_of(index)) do
        self:read_entry(index, entry)
      end
    end
    local queue = self.lazy_modules[dialect.name] or NOTHING
    while queue[1] do
      self:read_lazy(queue, 1)
    end
  end
end

---@return { op: string, rule: string }[] # the ops that its cost rules and weights name
function Layer:costed_ops()
  local ops = {}
  for key, rules in tables.pairs(self.rules.cost) do
    if key ~= "*" then ops[#ops + 1] = { op = key, rule = rules[1].where } end
  end
  return ops
end

---@param set any what the set's file returned
---@param file opcost.runtime.File
---@param name string
---@param modules opcost.runtime.Modules
---@return opcost.runtime.Layer
return function(set, file, name, modules)
  local layer = setmetatable({
    name = name,
    file = file,
    path = file.path,
    shipped = file.shipped or false,
    modules = modules,
    require = modules.requires[file.shipped or false],
    rules = { cost = {}, shape = {}, constrain = {}, annotate = {}, family = {} },
    chains = {},
    regions = {},
    weights = {},
    primitives = {},
    params = {},
    options = {},
    indexes = {},
    lazy_modules = {},
    lazy_kind = name == "shapes" and "shape" or "cost",
  }, Layer)
  layer:absorb(set, { label = file.label })
  return layer
end
