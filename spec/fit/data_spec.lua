local bench = require("spec.fit.support.bench")
local samples = require("spec.read.support.samples")

describe("measurements", function()
  local folder
  before_each(function() folder = bench.new() end)
  after_each(function() folder:remove() end)

  -- Each as "measured/predicted".
  local function read(name, text, more)
    if text then folder:write(name, text) end
    local cases = {}
    for i, row in ipairs(bench.rows(folder:output(("score %s %s --format csv"):format(name, more or bench.CARD)))) do
      cases[i] = row.measured_ns .. "/" .. row.predicted_ns
    end
    return cases
  end

  local function refusal(name, text, more)
    if text then folder:write(name, text) end
    local result = folder:run(("score %s %s %s"):format(name, bench.CARD, more or ""))
    assert.equal(1, result.status)
    return result.err
  end

  describe("of op records", function()
    it("give a cold and a warm case", function()
      folder:write("cached.lua",
        "return { gigaops = 1000, gb_per_sec = 1, intermediate_bytes = 10000, overlap = true }")
      folder:rules("resident.lua", "rules:options { residency = true }")
      local times = bench.record("Relu", 100, { cold_ns = 9, warm_ns = 7 })
      local cases = read("a.jsonl", times, "--device cached.lua --rules resident.lua")
      assert.same({ "9/800", "7/1" }, cases)
    end)

    it("may be in other units", function()
      assert.same({ "1500/600" }, read("a.jsonl", bench.record("Relu", 100, { time_us = 1.5 })))
    end)

    it("may have a byte order mark, CRLF and empty lines", function()
      local line = bench.record("Relu", 100, { time_ns = 9 }):gsub("\n", "\r\n\r\n")
      assert.same({ "9/600", "9/600" }, read("a.jsonl", "\xEF\xBB\xBF" .. line .. line))
    end)

    it("may be one JSON array", function()
      assert.same({ "9/600" }, read("a.json", "[" .. bench.record("Relu", 100, { time_ns = 9 }) .. "]"))
    end)

    it("may be pretty-printed", function()
      local record = bench.record("Relu", 100, { time_ns = 9, name = 'a "}"' }):gsub(',"', ',\n  "')
      local pretty = "{\n" .. record:sub(2)
      assert.same({ "9/600" }, read("a.json", pretty))
      assert.same({ "9/600", "9/600" }, read("a.json", pretty .. pretty))
    end)

    it("may be gzipped", function()
      folder:shell("gzip -k times.jsonl")
      assert.same(read("times.jsonl"), read("times.jsonl.gz"))
    end)

    it("are counted where they have no time", function()
      folder:write("a.jsonl", bench.relus() .. bench.record("Relu", 1, {}) .. bench.record("Relu", 1, { time_ns = 0 }))
      assert.same({ { reason = "no time_ns, cold_ns or warm_ns", count = 1 }, { reason = "a time of 0", count = 1 } },
        folder:json("score a.jsonl" .. bench.CARD).left_out)
    end)
  end)

  describe("of model runs", function()
    local RUN = '{"model":"pair.onnx","dims":{"batch":5},"graph_ns":9}\n'

    it("leave out a run marked slow_launch", function()
      assert.same({ "9/2000" }, read("a.jsonl", RUN .. '{"model":"pair.onnx","graph_ns":7,"slow_launch":true}'))
    end)

    it("keep a run whose slow_launch is 0 or the word false", function()
      local function marked(mark) return (RUN:gsub("}\n", (',"slow_launch":%s}\n'):format(mark))) end
      assert.same({ "9/2000", "9/2000" }, read("a.jsonl", marked("0") .. marked('"false"')))
      assert.matches('a.jsonl:1: slow_launch: expected true or false, got "x"', refusal("a.jsonl", marked('"x"')))
    end)

    it("take the words of --precision and --train", function()
      local sheet = "model,batch,precision,train,time_ns\npair.onnx,5,none,None,9\n"
      assert.same({ "9/2000" }, read("a.csv", sheet))
      assert.matches("a.csv:2: .*no parameter 'grop'", refusal("a.csv", (sheet:gsub("none", "int4:grop=64"))))
    end)

    it("take true for a switch", function()
      folder:rules("switch.lua", [[
        rules:param("quick", 0, { min = 0, max = 1, switch = true })
        rules:cost("Relu", function(_, ctx) return { time_ns = 10 - 9 * ctx.params.quick } end)]])
      local run = '{"model":"pair.onnx","dims":{"batch":5},"set":{"quick":true},"time_ns":9}'
      assert.same({ "9/2" }, read("a.jsonl", run, "--device ten.lua --rules switch.lua"))
    end)

    it("refuse a --precision that would not reach them", function()
      folder:write("a.jsonl", RUN)
      local result = folder:run("score a.jsonl --precision float16")
      assert.equal(2, result.status)
      assert.matches("--precision applies only to the model of --model", result.err, 1, true)
    end)

    it("may give an input's shape as --input does", function()
      assert.same({ "9/2000" }, read("a.csv", "model,inputs,time_ns\npair.onnx,x=5x100,9\n"))
      assert.matches([[a.csv:2: input 'x': expected a shape such as [8,128] or 8x128, got "5by100"]],
        refusal("a.csv", "model,inputs,time_ns\npair.onnx,x=5by100,9\n"), 1, true)
    end)

    it("may give an input's shape", function()
      assert.same({ "9/2000" }, read("a.jsonl", '{"model":"pair.onnx","inputs":{"x":[5,100]},"time_ns":9}'))
    end)

    it("find a gzipped model in ../models", function()
      folder:shell("mkdir card models && gzip pair.onnx && mv pair.onnx.gz models")
      assert.same({ "9/2000" }, read("card/a.jsonl", RUN))
    end)

    it("find a model in the folder of --models, and ask for that otherwise", function()
      folder:shell("mkdir far && mv pair.onnx far")
      assert.matches("a.jsonl:1: pair.onnx is not in .*--models", refusal("a.jsonl", RUN))
      assert.same({ "9/2000" }, read("a.jsonl", RUN, bench.CARD .. " --models far"))
    end)

    it("must bind every dim", function()
      assert.matches("a.jsonl:1: .*pair.onnx: dim 'batch' is not known",
        refusal("a.jsonl", '{"model":"pair.onnx","time_ns":9}'))
    end)
  end)

  describe("of nodes", function()
    local MODEL = bench.CARD .. " --model pair.onnx --dim batch=5"
    local PROFILE = '[{"cat":"Node","name":"second_kernel_time","dur":3},{"cat":"Session","name":"model_run","dur":4}]'

    it("come from an onnxruntime profile", function()
      assert.same({ "3000/1000" }, read("profile.json", PROFILE, MODEL))
    end)

    it("come from a CSV of names", function()
      assert.same({ "7/1000", "9/1000" }, read("a.csv", "name,time_ns\nsecond,9\nfirst,7\n", MODEL))
    end)

    it("come from an OpPerformanceList, with no model", function()
      local tensor = "{ dtype: DT_FLOAT shape { dim { size: 100 } } }"
      local list = ('op_performance { node: "n" op { op: "Relu" inputs %s outputs %s } compute_cost: 9 }')
      assert.same({ "9/600" }, read("a.pbtxt", list:format(tensor, tensor)))
    end)

    it("ask for their model", function()
      assert.matches("--model", refusal("profile.json", PROFILE), 1, true)
      assert.matches("--model", refusal("a.csv", "name,time_ns\nfirst,7\n"), 1, true)
    end)

    it("are refused if they were profiled at other shapes", function()
      local at_one = '[{"cat":"Node","name":"first_kernel_time","dur":3,'
        .. '"args":{"input_type_shape":[{"float":[1,100]}]}}]'
      assert.matches("its node 'first' has other shapes", refusal("profile.json", at_one, MODEL))
    end)

    it("leave out a profiled loop, and its body if the trips differ in shape", function()
      folder:write("loop.pbtxt", samples.onnx [[
        initializer { name: "two" data_type: 7 int64_data: 2 }
        node { name: "first" op_type: "Relu" input: "x" output: "a" }
        node { name: "loop" op_type: "Loop" input: ["two", "", "a"] output: "y" attribute { name: "body" type: GRAPH g {
          input { name: "i" } input { name: "c" } input { name: "s" } output { name: "c" } output { name: "t" }
          node { name: "grow" op_type: "Concat" input: ["s", "s"] output: "t"
            attribute { name: "axis" type: INT i: 0 } }
        } } } output { name: "y" }]])
      local event = '{"cat":"Node","name":"%s_kernel_time","ts":%d,"dur":%d}'
      local events = { event:format("first", 0, 3), event:format("grow", 11, 2), event:format("grow", 14, 4),
        event:format("loop", 10, 9) }
      folder:write("profile.json", "[" .. table.concat(events, ",") .. "]")
      assert.same({ { reason = "one mean time for trips of several shapes", count = 2 },
        { reason = "a body of other nodes", count = 1 } },
        folder:json("score profile.json --model loop.pbtxt" .. bench.CARD).left_out)
    end)

    it("take one --model each, in order", function()
      folder:model("one.onnx", { inputs = { "x: f32[7]" }, outputs = { "y" },
        nodes = { { "first", "Relu", { "x" }, "y" } } })
      folder:write("b.csv", "name,time_ns\nfirst,8\n")
      local both = " b.csv" .. MODEL .. " --model one.onnx"
      assert.same({ "7/1000", "8/507" }, read("a.csv", "name,time_ns\nfirst,7\n", both))
      local models = " --model pair.onnx --model one.onnx"
      assert.matches("--model is given 2 times", refusal("a.csv", nil, "--dim batch=5" .. models))
    end)

    it("are refused if they match no node", function()
      assert.matches("no time for any node",
        refusal("a.csv", "name,time_ns\nother,7\n", "--model pair.onnx --dim batch=1"))
    end)
  end)

  describe("are read once, and so come", function()
    local SCORE = "opcost score %s --format csv" .. bench.CARD
    local NODES = " --model pair.onnx --dim batch=5"
    local function cases(script) return #bench.rows(folder:shell(script).out) end

    for way, script in pairs {
      ["from standard input"] = "cat many.jsonl | " .. SCORE:format("-"),
      ["from a pipe with a name"] = "cat many.jsonl | " .. SCORE:format("/dev/stdin"),
      ["gzipped from a pipe"] = "gzip -c many.jsonl | " .. SCORE:format("-"),
      ["from a FIFO"] = "mkfifo fifo; cat many.jsonl > fifo & " .. SCORE:format("fifo"),
    } do
      it(way, function()
        folder:write("many.jsonl", bench.relus():rep(10))
        assert.equal(200, cases(script))
      end)
    end

    it("by node from a pipe, and so does their model", function()
      folder:write("a.csv", "name,time_ns\nsecond,9\nfirst,7\n")
      assert.equal(2, cases("cat a.csv | " .. SCORE:format("-" .. NODES)))
      assert.equal(2, cases("cat pair.onnx | " .. SCORE:format("a.csv --model - --dim batch=5")))
    end)

    it("from a pipe to both sides of a diff", function()
      folder:write("a.csv", "name,time_ns\nsecond,9\nfirst,7\n")
      local result = folder:shell("gzip -c a.csv | opcost diff pair.onnx --dim batch=5 --measured - --vs --dim batch=9")
      assert.equal(0, result.status)
      assert.matches("16 ns +16 ns", result.out)
    end)
  end)

  describe("are not written over:", function()
    for case, arguments in pairs {
      ["a model that a row names"] = "score runs.jsonl -o pair.onnx",
      ["that model, by predictions"] = "fit runs.jsonl --predictions pair.onnx",
      ["the model of --model, by a device"] = "fit a.csv --model pair.onnx --dim batch=5 -o pair.onnx",
    } do
      it(case, function()
        local model = folder:read("pair.onnx")
        folder:write("runs.jsonl", '{"model":"pair.onnx","dims":{"batch":5},"time_ns":9}')
        folder:write("a.csv", "name,time_ns\nfirst,7\n")
        assert.matches("pair.onnx is an input", folder:run(arguments .. bench.CARD).err)
        assert.equal(model, folder:read("pair.onnx"))
      end)
    end

    it("a fitted device, by the predictions of the same fit", function()
      assert.equal(2, folder:run("fit times.jsonl -o both --predictions ./both" .. bench.CARD).status)
      assert.is_nil(folder:read("both"))
    end)
  end)

  describe("in a spreadsheet", function()
    it("are ops with terse tensors, whose outputs are inferred", function()
      local sheet = 'op,inputs,attrs,time_ns\nMaxPool,"f32[1,1,20,20]","kernel_shape=[2,2]\u{A0}strides=[2,2]",9\n'
      folder:rules("outputs.lua", "rules:cost('MaxPool', function(op) return { time_ns = op.outputs[1].elements } end)")
      assert.same({ "9/100" }, read("a.csv", sheet, "--device ten.lua --rules outputs.lua"))
    end)

    it("may have a title, semicolons, decimal commas, capitals and empty rows", function()
      local sheet = "\xEF\xBB\xBFMy card;;\r\n\r\nOp;Inputs;Time (µs)\r\n"
        .. "Relu;F32[10, 10];1.234,5\r\n;;\r\nNeg;f32[1];2\r\n"
      assert.same({ "1234500/600", "2000/700" }, read("a.csv", sheet))
    end)

    it("may have a title in brackets that is fuller than the header", function()
      assert.same({ "2000/700" }, read("a.csv", "[run 3],card,A,today\nop,inputs,time_us\nNeg,f32[1],2\n"))
    end)

    it("name a model's nodes with the header that --measured takes", function()
      local sheet = "Model;pair;batch;1\nName;Time (µs)\nfirst;1,5\n"
      assert.matches("^1500/", read("a.csv", sheet, "--device ten.lua --model pair.onnx --dim batch=1")[1])
    end)

    it("may have a header in capitals, with full-width brackets", function()
      assert.same({ "2000/700" }, read("a.csv", "OP,INPUTS,TIME（\u{39C}S）\nNeg,f32[1],2\n"))
    end)

    it("may have pandas' index column", function()
      assert.same({ "9/700" }, read("a.csv", ",op,inputs,time_ns\n0,Neg,f32[1],9\n"))
    end)

    it("may be UTF-16 with tabs", function()
      assert.same({ "9/700" }, read("a.txt", "\xFF\xFE" .. ("op\tinputs\ttime_ns\nNeg\tf32[1]\t9\n"):gsub(".", "%0\0")))
    end)

    it("are model runs with a column for each dim, or one for all", function()
      assert.same({ "2000000/2000" }, read("a.csv", "Model,Batch,Time (ms)\npair.onnx,5,2\n"))
      assert.same({ "9/2000" }, read("a.csv", "model,dims,time_ns\npair.onnx,batch=5,9\n"))
    end)

    it("are refused where a number could be either of two", function()
      assert.matches("a.csv:2: time_us: '1,234' is ambiguous",
        refusal("a.csv", "op;inputs;time_us\nNeg;f32[1];1,234\n"))
    end)

    it("are refused without the columns of any form", function()
      assert.matches("a.csv:1: expected the columns 'op' and 'inputs'", refusal("a.csv", "kernel,time_ns\nk,1\n"))
    end)
  end)

  describe("are refused, with the place,", function()
    local GOOD = bench.record("Relu", 1, { time_ns = 9 })

    it("for broken JSON", function()
      assert.matches("a.jsonl:3: expected one JSON object a line", refusal("a.jsonl", GOOD .. '\n{"op":'))
    end)

    it("for a time that is none", function()
      assert.matches('a.jsonl:2: time_ns: expected a time, got "n/a"',
        refusal("a.jsonl", GOOD .. bench.record("Relu", 1, { time_ns = "n/a" })))
      assert.matches("a.jsonl:1: time_ns: expected a time, got %-1",
        refusal("a.jsonl", bench.record("Neg", 1, { time_ns = -1 })))
    end)

    it("for a bad record", function()
      assert.matches("a.jsonl:3: .*float33", refusal("a.jsonl", GOOD .. "\n" .. GOOD:gsub("float32", "float33")))
    end)

    it("for tensors that are no list of objects", function()
      for _, tensors in ipairs { '"f32[4]"', '["f32[4]"]', "5", '{"dtype":"float32"}' } do
        local record = ('{"op":"Relu","inputs":%s,"time_ns":9}'):format(tensors)
        assert.matches("a.jsonl:1: inputs: expected a list such as", refusal("a.jsonl", record))
      end
    end)

    it("for records that were never timed", function()
      assert.matches("a.jsonl: it holds no usable time %(left out: 1 with no time_ns",
        refusal("a.jsonl", bench.record("Neg", 1, {})))
    end)

    it("for a missing, an empty or a cut file", function()
      assert.matches("none.jsonl: No such file", refusal("none.jsonl"))
      assert.matches("a.csv: it is empty", refusal("a.csv", ""))
      folder:shell("gzip -c times.jsonl | head -c 100 > cut.jsonl.gz")
      assert.matches("cut.jsonl.gz: a truncated gzip file", refusal("cut.jsonl.gz"))
    end)

    it("for a file that unpacks past the limit", function()
      folder:shell("head -c 70000000 /dev/zero | gzip -1 > big.jsonl.gz")
      assert.matches("big.jsonl.gz: it holds more than the limit of 64 MiB", refusal("big.jsonl.gz"))
    end)

    it("for a model in their place", function()
      assert.matches("pair.onnx: this is a model, not measurements", refusal("pair.onnx"))
    end)
  end)
end)
