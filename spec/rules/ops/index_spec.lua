-- Each dialect's index agrees with the rule files beside it.
local lfs = require("lfs")
local op_cases = require("spec.support.op_cases")

local NAMES_OPS = { op = true, shape = true, cost = true, constrain = true, annotate = true }
-- These are not found through the index: itself, and the rules that belong to no single op.
local NOT_INDEXED = { index = true, init = true }

---Runs a rule file outside an engine, with the shipped rules as the only modules that it can require.
local loaded = { ["opcost.rules"] = require("opcost.rules") }
local function require_rules(module)
  if loaded[module] == nil then
    local path = assert(package.searchpath(module, "rules/?.lua;rules/?/init.lua"))
    local globals = setmetatable({ require = require_rules }, { __index = _G })
    loaded[module] = assert(loadfile(path, "t", globals))() or true
  end
  return loaded[module]
end

---The ops that one call on a rule set names.
local function names_in(call)
  local names = {}
  if call.kind == "elementwise" then
    for name in pairs(call[1]) do names[#names + 1] = name end
  elseif NAMES_OPS[call.kind] then
    names = type(call[1]) == "table" and call[1] or { call[1] }
  end
  return names
end

---An op as an index spells it: "Type" in its dialect's own domain, or else "domain:Type".
local function key_of(name, domain)
  if domain and not name:find(":", 1, true) then name = domain .. ":" .. name end
  return (name:gsub("^ai%.onnx:", ""):gsub("^:", ""))
end

---The ops that a module has rules for; none if it is a helper.
local function ops_of(module)
  local set = require_rules(module)
  local calls = type(set) == "table" and rawget(set, "registrations") or {}
  local ops = {}
  for _, call in ipairs(calls) do
    for _, name in ipairs(names_in(call)) do
      local file_scope = calls[1][1]
      local own_scope = call[3] or {}
      ops[key_of(name, own_scope.domain or file_scope.domain)] = true
    end
  end
  return ops
end

local function is_folder(path) return lfs.attributes(path, "mode") == "directory" end

local function subfolders(folder)
  local names = {}
  for entry in lfs.dir(folder) do
    if not entry:find("^%.") and is_folder(folder .. "/" .. entry) then names[#names + 1] = entry end
  end
  table.sort(names)
  return names
end

---The modules under a folder, as an index would name them.
local function entries_under(folder)
  local entries = op_cases.modules_in(folder)
  for _, subfolder in ipairs(subfolders(folder)) do
    for _, entry in ipairs(entries_under(folder .. "/" .. subfolder)) do
      entries[#entries + 1] = subfolder .. "." .. entry
    end
  end
  return entries
end

---By file, the ops that it has rules for.
local function definitions(dialect)
  local by_entry = {}
  for _, entry in ipairs(entries_under("rules/ops/" .. dialect)) do
    if not NOT_INDEXED[entry] then by_entry[entry] = ops_of(("ops.%s.%s"):format(dialect, entry)) end
  end
  return by_entry
end

---The keys of an index in the order of its lines.
local function keys_as_written(dialect)
  local keys = {}
  for line in io.lines(("rules/ops/%s/index.lua"):format(dialect)) do
    keys[#keys + 1] = line:match('^%s*%["(.-)"%]%s*=') or line:match("^%s*([%w_]+)%s*=")
  end
  return keys
end

local function assert_none(faults)
  table.sort(faults)
  assert(#faults == 0, table.concat(faults, "\n"))
end

for _, dialect in ipairs(subfolders("rules/ops")) do
  describe(("rules/ops/%s/index.lua"):format(dialect), function()
    local index = require_rules(("ops.%s.index"):format(dialect))

    it("names for each op a file that has its rule", function()
      local defined = definitions(dialect)
      local faults = {}
      for op, entry in pairs(index) do
        local ops = defined[entry] or {}
        if not ops[op] then faults[#faults + 1] = ("%s has no rule in '%s'"):format(op, entry) end
      end
      assert_none(faults)
    end)

    it("has every op of the files beside it", function()
      local faults = {}
      for entry, ops in pairs(definitions(dialect)) do
        for op in pairs(ops) do
          if index[op] ~= entry then faults[#faults + 1] = ("it needs the line [%q] = %q,"):format(op, entry) end
        end
      end
      assert_none(faults)
    end)

    it("has one line for each op", function()
      local ops = 0
      for _ in pairs(index) do ops = ops + 1 end
      assert.equal(ops, #keys_as_written(dialect))
    end)

    it("is in the order of its ops' bytes", function()
      local keys = keys_as_written(dialect)
      local faults = {}
      for i = 2, #keys do
        if keys[i] < keys[i - 1] then faults[#faults + 1] = ("%s belongs before %s"):format(keys[i], keys[i - 1]) end
      end
      assert_none(faults)
    end)
  end)
end
