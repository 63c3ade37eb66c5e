local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local field = files.field

local function nest(times, inner, wrap)
  for _ = 1, times do inner = wrap(inner) end
  return inner
end

local function onnx(graph) return "\8\10" .. field(7, graph) .. field(8, "\16\20") end

-- Each call passes another attribute, so each needs a copy of the function's 1,000 nodes.
local function copied_functions()
  local calls = {}
  for i = 1, 502 do calls[i] = ('node { op_type: "F" attribute { name: "k" type: INT i: %d } }'):format(i) end
  local body = ('node { op_type: "A" }'):rep(1000)
  return samples.onnx(table.concat(calls), ('functions { name: "F" attribute: "k" %s }'):format(body))
end

-- Each of `depth` aliases lists the one before it `width` times.
local function aliases(depth, width)
  local lines = { "#a0 = 1" }
  for i = 1, depth do lines[i + 1] = ("#a%d = [%s]"):format(i, ("#a" .. i - 1):rep(width, ", ")) end
  return table.concat(lines, "\n") .. "\n" .. samples.MLIR
end

-- Each of `depth` functions calls the next `width` times.
local function calls(depth, width)
  local functions = {}
  for i = 1, depth do functions[i] = field(25, field(1, "F" .. i) .. field(7, field(4, "F" .. i + 1)):rep(width)) end
  return onnx(field(1, field(4, "F1"))) .. table.concat(functions)
end

describe("A file past a limit is refused", function()
  for name, case in pairs {
    ["subgraphs"] = { "nest past the limit of 32", function()
      return onnx(nest(2000, "", function(graph) return field(1, field(4, "If") .. field(5, field(6, graph))) end))
    end },
    ["nested messages"] = { "messages nest past the limit of 128", function()
      return onnx(field(11, field(2, nest(2000, "", function(type) return field(4, field(1, type)) end))))
    end },
    ["nested text"] = { "messages nest past the limit of 128", function() return ("node { "):rep(2000) end },
    ["nested JSON"] = { "values nest past the limit of 128", function()
      return '{"op": "A", "attrs": {"a": ' .. ("["):rep(200) .. ("]"):rep(200) .. "}}"
    end },
    ["a name"] = { "past the limit of 16384 bytes", function() return onnx(field(1, field(4, ("A"):rep(16385)))) end },
    ["a rank"] = { "rank 65 is past the limit of 64", function() return onnx(field(5, ("\8\1"):rep(65))) end },
    ["nodes"] = { "more nodes than the limit of 5000000", function() return onnx(("\10\0"):rep(5000001)) end },
    ["op records"] = { "more nodes than the limit of 5000000", function() return ("{}\n"):rep(5000001) end },
    ["one message"] = { "limit of 96 MiB", function() return onnx(field(5, ("\106\0"):rep(3000000))) end },
    ["an op record"] = { "past the limit of 2 MiB", function() return '{"op": "' .. ("A"):rep(2 << 20) .. '"}' end },
    ["MLIR's regions"] = { "brackets nest past the limit of 100", function() return ("module {"):rep(2000) end },
    ["MLIR's operands"] = { "more operands than the limit of 65535", function()
      return 'module { "tf.A"(' .. ("%x, "):rep(65536)
    end },
    ["aliases of aliases"] = { "aliases expand past the limit", function() return aliases(17, 1) end },
    ["aliases that multiply"] = { "aliases expand past the limit", function() return aliases(8, 10) end },
    ["operands"] = { "65536 operands, past the limit of 65535", function()
      return onnx(field(1, field(4, "A") .. field(1, ""):rep(65536)))
    end },
    ["calls that multiply"] = { "expand the model past the limit of 5000000", function() return calls(30, 2) end },
    ["calls within calls"] = { "nest past the limit of 32", function() return calls(40, 1) end },
    ["copies of functions"] = { "past the limit of 500000 nodes", copied_functions },
  } do
    it("for " .. name, function() assert.matches(case[1], files.refusal(case[2]())) end)
  end
end)

describe("Within 256 MB, too many nodes are refused before any is built #capped", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local NODE = field(4, "A")
  for name, make in pairs {
    ["in a graph and a function together"] = function()
      return onnx(field(1, NODE):rep(2500001)) .. field(25, field(1, "A") .. field(7, NODE):rep(2500000))
    end,
    ["in text format"] = function() return ('node { op: "A" }\n'):rep(5000001) end,
    ["in MLIR"] = function() return "module {\n" .. ('"A"():()->()\n'):rep(5000001) end,
    ["in a JSON array"] = function() return "[" .. ('{"op":"A"}'):rep(5000001, ",") .. "]" end,
  } do
    it(name, function()
      folder:write("crowded", make())
      assert.matches("limit of 5000000", folder:shell("ulimit -v 250000 && opcost estimate crowded").err)
    end)
  end
end)

describe("A large file", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- Its end is a hole, which takes no room on disk.
  local function sparse(start, size)
    local file <close> = assert(io.open(folder.path .. "/large", "wb"))
    assert(file:write(start):seek("set", size - 1) and file:write("\0"))
    return folder.path .. "/large"
  end

  local function gibibyte_of_weights()
    local size = 1 << 30
    local function open(number, start) return field(number, start, #start + size) end
    local weight = open(5, "\8\x80\x80\x80\x80\1\16\1" .. field(8, "w") .. open(9, ""))
    local start = "\8\10" .. field(8, "\16\20") .. open(7, field(1, field(1, "w") .. field(4, "A")) .. weight)
    return sparse(start, #start + size)
  end

  it("is read without its gibibyte of weights", function()
    assert.equal(1 << 30, files.open(gibibyte_of_weights()):estimate():summary().totals.param_bytes)
  end)

  it("needs no address space for its weights #capped", function()
    assert.equal(0, folder:shell("ulimit -v 100000 && opcost estimate " .. gibibyte_of_weights()).status)
  end)

  it("is refused unread if it is CSV past 256 MiB #capped", function()
    local path = sparse("name,time_ns\n" .. ("a,1\n"):rep(2000), 1 << 30)
    local result = folder:shell("ulimit -v 100000 && opcost estimate net.onnx --measured " .. path)
    assert.matches("past the limit of 256 MiB for CSV", result.err)
  end)

  it("may list three million numbers one by one, as a tree ensemble does", function()
    local attribute = field(1, "a") .. ("\64\1"):rep(2999999) .. "\64\7"
    assert.same({ 3000000, 7 }, files.probe(onnx(field(1, field(4, "Probe") .. field(5, attribute))), function(op)
      local list = op.attrs.a
      return { #list, list[#list] }
    end))
  end)

  it("may be a forest of a million nodes, whose attributes are more than a rule may hold", function()
    local TREES, NODES = 100, 10001
    local ids = {}
    for tree = 1, TREES do ids[tree] = string.char(tree):rep(NODES) end
    local attributes = { field(5, field(1, "nodes_treeids") .. field(8, table.concat(ids))) }
    for name in ("featureids nodeids truenodeids falsenodeids a b c d e"):gmatch("%a+") do
      table.insert(attributes, field(5, field(1, "nodes_" .. name) .. field(8, ("\0"):rep(TREES * NODES))))
    end
    local forest = field(1, "x") .. field(2, "y") .. field(4, "TreeEnsembleRegressor") .. field(7, "ai.onnx.ml")
    local x = field(5, "\8\1\8\4\16\1" .. field(8, "x"))
    local bytes = onnx(x .. field(1, forest .. table.concat(attributes))) .. field(8, field(1, "ai.onnx.ml") .. "\16\3")
    -- One sample walks 13 levels of each tree of 5,001 leaves, and reads 16 bytes at each.
    assert.equal(4 * 4 + TREES * 13 * 16, files.read(bytes):estimate():summary().totals.read_bytes)
  end)

  it("gives a rule a long list that pairs can walk, during that call only", function()
    local bytes = onnx(field(1, field(4, "Probe") .. field(5, field(1, "a") .. field(8, ("\2"):rep(200000)))))
    assert.equal(400000, files.probe(bytes, function(op)
      local sum = 0
      for _, item in pairs(op.attrs.a) do sum = sum + item end
      return sum
    end))
    local kept = files.probe(bytes, function(op) return op.attrs.a end)
    assert.error_matches(function() return kept[1] end, "only by the running rule")
  end)

  it("is refused past 4 GiB", function()
    assert.error_matches(function() files.open(sparse("\8\10", (4 << 30) + 1)) end, "past the limit of 4 GiB")
  end)
end)
