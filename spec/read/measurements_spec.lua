local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

local GRAPH = samples.graph_def(([[node { name: "a" op: "Relu" input: "x" }
  node { name: "b,é" op: "Relu" input: "a" %s }]]):format(samples.attr("__op_key", "i: 40")))

describe("Measured costs", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- The times of the nodes that took a measurement.
  local function measured(bytes, graph)
    folder:write("costs", bytes)
    local model, times = files.read(graph or GRAPH), {}
    model:measure(folder.path .. "/costs")
    for _, node in model:estimate():nodes() do times[node.name] = node.measured and node.time_ns or nil end
    return times
  end

  local function refusal(bytes) return select(2, pcall(measured, bytes)) end

  describe("in CSV", function()
    for name, text in pairs {
      ["commas"] = 'name,time_ns\na,1500\n"b,é",20\n',
      ["semicolons and decimal commas"] = "name;time_ns\na;1500,25\nb,é;19,75",
      ["tabs, in UTF-16"] = files.utf16("\u{FEFF}name\ttime_ns\r\na\t1500\r\nb,é\t20\r\n", "<I2"),
      ["a sep= line"] = "sep=|\nname|time_ns\na|1500\nb,é|20\n",
      ["a mark, CRLF and empty rows"] = '\u{FEFF}name,time_ns\r\n,\r\n\r\na , 1500\r\n"b,é",20\r\n,\r\n',
      ["carriage returns alone"] = 'name,time_ns\ra,1500\r"b,é",20\r',
      ["a title and other columns"] = "graph: run 3, final;;\nOp;Time (ns);NAME\nRelu;1500;a\nRelu;20;b,é\n",
      ["microseconds"] = "Name;Time (µs)\na;1,5\nb,é;0,02\n",
      ["the smallest unit that each row has"] = "name;TimeNs;time_s\na;1500;1\nb,é;;2e-8\n",
      ["a title that is fuller than the header"] = "run;3;of;today\nname;time_ns\na;1500\nb,é;20\n",
      ["no-break spaces around cells"] = "name\u{A0};time_ns\na\u{A0};\u{A0}1500\nb,é;20\u{A0}\n",
      ["pandas' index column"] = ',name,time_ns\n0,a,1500\n1,"b,é",20\n',
      ["the names as pandas' index"] = ',time_ns\na,1500\n"b,é",20\n',
      ["a row with no time"] = 'name,time_ns\nx,\na,1500\n"b,é",20\n',
      ["an exponent"] = "name;time_ns\na;1,5E+03\nb,é;2e1\n",
      ["spaces between thousands"] = "name;time_ns\na;1\u{202F}500\nb,é;20\n",
      ["points between thousands, as a decimal comma shows"] = "name;time_ns\na;1.500\nb,é;20,0\n",
      ["commas between thousands, as a decimal point shows"] = 'name,time_ns\na,"1,500"\n"b,é",20.0\n',
      ["several samples of a node"] = 'name,time_ns\na,9000\na,1400\na,1500\n"b,é",20\n',
    } do
      it("are read with " .. name, function() assert.same({ a = 1500, ["b,é"] = 20 }, measured(text)) end)
    end

    it("have a decimal point where commas separate", function()
      assert.same({ a = 2 }, measured("name,time_ns\na,1.750"))
    end)

    for text, message in pairs {
      ['name,time_ns\na,"1,500"'] = "costs: line 2: '1,500' is ambiguous",
      ["name;time_ns\n\na;1.500"] = "line 3: '1.500' is ambiguous",
      ["name,time_ns\na,1500,25"] = "line 2 has more cells than the header",
      ["name,time_ns\r\na,fast"] = "line 2: a time in nanoseconds expected, got 'fast'",
      ["name,time_ns\na,-1"] = "a time in nanoseconds expected, got '-1'",
      [",kernel,time_ns\n0,a,1"] = "no header row names 'name'",
      ["name,time\na,1"] = "no header row names 'name' and 'time_ns'",
      ["name,time_ms\na,1e13"] = "a time in milliseconds expected, got '1e13'",
      ['name,time_ns\n"a,1\nb,2'] = "a quote that opens after line 1 is not closed",
      ["name,time_ns\na\0,1"] = "it has control characters",
      ["name,time_ns\n"] = "no measured costs in it",
    } do
      it("are refused with: " .. message, function() assert.matches(message, refusal(text), 1, true) end)
    end
  end)

  local LIST = [[op_performance { op { op: "Relu" } node: "a" compute_cost: 7 }
    op_performance { op { op: "Relu" } node: "b,é" execution_time_normal { mu: 8.6 } }]]

  it("come from an OpPerformanceList, as text or in binary", function()
    assert.same({ a = 7, ["b,é"] = 9 }, measured(LIST))
    assert.same({ a = 7, ["b,é"] = 9 }, measured(files.encode("OpPerformanceList", LIST)))
  end)

  it("leave out a negative cost in a list", function()
    assert.same({ a = 7, ["b,é"] = 9 }, measured(LIST .. 'op_performance { node: "x" compute_cost: -5 }'))
  end)

  it("do not come from a list that has no figures", function()
    assert.matches("no entry of the list has a compute_cost", refusal('op_performance { op { op: "Relu" } node: "a" }'))
  end)

  local function profile(...)
    local runs = {}
    for i, microseconds in ipairs { ... } do
      runs[i] = ('{"dur": 99, "name": "a_fence_before"},\n{"dur": %d, "name": "a_kernel_time"},\n{"name": "model_run"}')
        :format(microseconds)
    end
    return "[\n" .. table.concat(runs, ",\n") .. "\n]\n"
  end

  it("are the median of an onnxruntime profile's warm runs", function()
    assert.same({ a = 2500 }, measured(profile(900, 2, 3)))
  end)

  it("are a profile's only run", function() assert.same({ a = 900000 }, measured(profile(900))) end)

  local MAP = "op_cost_map { key: 1 value: 11 } op_cost_map { key: 40 value: 12 }"

  it("are keyed in an OpCostMapProto by keys alone, if an op has one", function()
    assert.same({ ["b,é"] = 12 }, measured(MAP))
  end)

  it("are keyed by position if no op has a key", function()
    assert.same({ a = 11 }, measured(MAP, samples.graph_def 'node { name: "a" op: "Relu" input: "x" }'))
  end)

  it("go by position in a list without names, whatever the keys", function()
    local list = ("op_performance { compute_cost: %d }"):rep(3):format(5, 6, 7)
    assert.same({ x = 5, a = 6, ["b,é"] = 7 }, measured(list))
  end)

  for name, bytes in pairs {
    CSV = 'sep=;\nname;time_ns\n"a";1,5\n', list = files.encode("OpPerformanceList", LIST),
    profile = profile(1), map = MAP,
  } do
    it("are read or refused by name from a " .. name .. " cut at any byte", function()
      for size = 0, #bytes - 1 do
        local read, result = pcall(measured, bytes:sub(1, size))
        if not read then assert.matches("/costs: %S", result) end
      end
    end)
  end
end)
