-- A scratch folder in which specs run the built command, as a user would from a shell.
local disk = require("spec.support.disk")
local json = require("opcost.json")
local lfs = require("lfs")
local lists = require("opcost.lists")
local onnx = require("spec.support.onnx")

local Folder = {}
Folder.__index = Folder

local binary = assert(os.getenv("OPCOST"), "OPCOST must name the built command; ./dev spec sets it")
local BIN = (binary:find("^/") and binary or lfs.currentdir() .. "/" .. binary):match("^(.*)/")

-- With batch=10 on ten.lua:   compute  memory   time
--   block/scale  Mul              100    1200   1300
--   block/relu   Relu             100     800    900
--   head/dense   MatMul          2000     840   2840
--   side         Relu             100     800    900   5940 in all
local NET = {
  inputs = { "x: f32[batch,100]", "y: f32[batch,100]" },
  weights = { "w: f32[100,10]" },
  nodes = {
    { "block/scale", "Mul", { "x", "y" }, "a" },
    { "block/relu", "Relu", { "a" }, "b" },
    { "head/dense", "MatMul", { "b", "w" }, "c" },
    { "side", "Relu", { "y" }, "d" },
  },
  outputs = { "c", "d" },
}

Folder.NET = "net.onnx --device ten.lua --dim batch=10"

-- Shell words and Lua text that a model might hold to break out of a page, a terminal or a spreadsheet.
Folder.HOSTILE = {
  "</script><script>document.title='broken'</script>", "<img src=x onerror=document.title='broken'>", "=1+1",
  "\27[31mred\27]0;title\7", "two\nlines,\"quoted\"", "not\xffutf8", "{{script}}%1", "層/畳み込み",
}

function Folder.new()
  local folder = setmetatable({ path = disk.output_of("mktemp -d"):match("[^\n]+") }, Folder)
  folder:write("ten.lua", "return { gigaops = 10, gb_per_sec = 10, memory_bytes = 100000 }")
  folder:model("net.onnx", NET)
  return folder
end

function Folder:remove()
  os.execute(("rm -rf '%s'"):format(self.path))
end

function Folder:write(name, text)
  disk.write(self.path .. "/" .. name, text)
end

function Folder:read(name)
  local file <close> = io.open(self.path .. "/" .. name, "rb")
  return file and file:read("a")
end

function Folder:model(name, graph)
  self:write(name, onnx(graph))
end

-- A chain of ops on 100 elements, with these node names.
function Folder:chain(name, names, op)
  local nodes = {}
  for i, node_name in ipairs(names) do nodes[i] = { node_name, op or "Relu", { "t" .. i - 1 }, "t" .. i } end
  self:model(name, { inputs = { "t0: f32[100]" }, nodes = nodes, outputs = { "t" .. #names } })
end

function Folder:rules(name, body)
  self:write(name, ('local rules = require("opcost.rules").new {}\n%s\nreturn rules\n'):format(body))
end

-- Runs a shell script in the folder, with the command on the PATH. Returns its status and both outputs.
function Folder:shell(script)
  self:write(".script", script)
  local line = "cd '%s' && env -u NO_COLOR -u OPCOST_PATH PATH='%s':\"$PATH\" sh .script >.out 2>.err </dev/null"
  local _, _, status = os.execute(line:format(self.path, BIN))
  return { status = status, out = self:read(".out"), err = self:read(".err") }
end

function Folder:run(arguments)
  return self:shell("opcost " .. arguments)
end

-- The output of a run that must succeed.
function Folder:output(arguments)
  local result = self:run(arguments)
  if result.status ~= 0 then error(("opcost %s: exit %d: %s"):format(arguments, result.status, result.err), 2) end
  return result.out
end

function Folder:json(arguments)
  return json.decode(self:output(arguments .. " --format json"))
end

Folder.pluck = lists.pluck

return Folder
