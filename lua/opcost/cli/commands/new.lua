-- opcost new: a starter rule file, its spec, and the settings that point busted and an editor at this opcost.
local files = require("opcost.cli.files")
local json = require("opcost.json")
local lfs = require("lfs")
local op_types = require("opcost.report.op_types")
local opcost = require("opcost")
local output = require("opcost.cli.output")
local usage = require("opcost.cli.usage")

local DEFAULT_OP = "my.domain:Swish"

-- In the templates, ${name} is filled in. What lies between << and >> is only for an op with no shape rule yet.
local RULES = [[
-- Try these rules with: opcost estimate MODEL --rules ${file}
local rules = require("opcost.rules").new { description = "Rules for ${op}" }

-- `--set` and `opcost fit` can change a parameter.
rules:param("${param}", 4, { min = 0, max = 1000, description = "operations for each element" })

<<-- The output has the dtype and shape of the first input.
rules:shape("${op}", function(op)
  return op.inputs[1]
end)

>>-- A rule states only what differs from the default: no operations, every input read, every output written.
rules:cost("${op}", function(op, ctx)
  return { ops = ctx.params.${param} * op.outputs[1].elements }
end)

return rules
]]

local SPEC = [[
-- Run with: busted
local spec = require("opcost.spec")
local rules = spec.rules("./${file}")

describe("${op}", function()
  it("does the same work for each element", function()
    local node = rules:op("${op}", { "f32[2,3]" }, {}, { outputs = { "f32[2,3]" } })
    assert.costs({ ops = 4 * 6, read_bytes = 24, written_bytes = 24 }, node)
  end)
<<
  it("keeps the shape of its input", function()
    assert.gives({ "f32[2,3]" }, rules:op("${op}", { "f32[2,3]" }))
  end)

  it("never does less work on a larger input", function()
    local samples = rules:vary("${op}", { "f32[rows,columns]" })
    assert.never_negative(samples)
    assert.never_falls(samples)
  end)
>>end)
]]

local BUSTED = [[
-- Where busted finds opcost, which needs Lua 5.4.
return {
  _all = {
    lua = "lua5.4",
    lpath = ${lpath},
    cpath = ${cpath},
  },
}
]]

local LUARC = [[
{
  "runtime.version": "Lua 5.4",
  "workspace.library": [${library}, "${3rd}/busted/library", "${3rd}/luassert/library"]
}
]]

---The folder whose share/ and lib/ hold the Lua module. LuaRocks moves that out of the rock's folder, into its tree.
---@return string
local function module_prefix()
  local shipped_rules = table.remove(opcost.new():search_path())
  local prefix = shipped_rules:gsub("/share/opcost/rules$", "")
  return prefix:match("^(.*)/lib/luarocks/") or prefix
end

---@param file string
---@param op string
---@return table<string, string>
local function fillings(file, op)
  local prefix = module_prefix()
  local lua_root = prefix .. "/share/lua/5.4"
  return {
    file = file,
    op = op,
    param = op:match("[%w_]+$"):lower() .. "_ops",
    library = json.encode(lua_root),
    lpath = ("%q"):format(("%s/?.lua;%s/?/init.lua"):format(lua_root, lua_root)),
    cpath = ("%q"):format(prefix .. "/lib/lua/5.4/?.so"),
  }
end

---@param op string
---@return boolean whether the shipped rules know its shape, in any dialect
local function has_shape_rule(op)
  local engine = opcost.new { rules = { "roofline" } }
  return op_types.dialect_with_rule(engine, op, "shape") ~= nil
end

---@param path string
local function make_folders(path)
  for stop in path:gmatch("[^/]()/") do
    local folder = path:sub(1, stop - 1)
    if files.kind(folder) ~= "directory" then
      local ok, problem = lfs.mkdir(folder)
      if not ok then error(("cannot make the folder %s: %s"):format(folder, problem), 0) end
    end
  end
end

---@param word string
---@return string?
local function op_name(word)
  return word:match("^[%a_][%w_]*$") or word:match("^[%w_.-]+:[%a_][%w_]*$")
end

---@type opcost.Command
return {
  usage = "NAME [--op TYPE]",
  examples = { "opcost new mine", "opcost new kernels/swish --op my.domain:Swish" },

  define = function(parser)
    parser:argument("name", "Writes NAME.lua, with spec/NAME_spec.lua beside it. No file is overwritten.")
    parser:option("--op", ("The op type to write rules for (default: %s)."):format(DEFAULT_OP)):argname("TYPE")
      :convert(usage.converter("--op", "a name such as Swish or my.domain:Swish", op_name))
  end,

  run = function(args)
    local folder, name = args.name:gsub("%.lua$", ""):match("^(.-)([^/]*)$")
    if not name:find('^[^%c"\\]+$') then usage.fail(("'%s' cannot be a rule file's name"):format(args.name)) end
    local wanted = {
      { path = folder .. name .. ".lua", template = RULES },
      { path = folder .. "spec/" .. name .. "_spec.lua", template = SPEC },
      { path = folder .. ".busted", template = BUSTED, shared = true },
      { path = folder .. ".luarc.json", template = LUARC, shared = true },
    }
    for _, file in ipairs(wanted) do
      if files.kind(file.path) and not file.shared then error(file.path .. " exists already", 0) end
    end
    local op = args.op or DEFAULT_OP
    local filling = fillings(name .. ".lua", op)
    local shape_part = has_shape_rule(op) and "" or "%1"
    make_folders(wanted[2].path)
    for _, file in ipairs(wanted) do
      local kept = files.kind(file.path)
      local text = file.template:gsub("<<(.-)>>", shape_part):gsub("%${(%l+)}", filling)
      if not kept then output.to(file.path, function(out) out.write(text) end) end
      output.print(("%s %s\n"):format(kept and "kept " or "wrote", file.path))
    end
    output.print(("\nRun the spec with 'busted'%s.\n"):format(folder == "" and "" or " in " .. folder))
  end,
}
