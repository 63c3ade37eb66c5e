local Folder = require("spec.support.folder")
local bench = require("spec.fit.support.bench")

local FIT = "fit times.jsonl" .. bench.CARD

describe("opcost fit", function()
  local folder
  before_each(function() folder = bench.new() end)
  after_each(function() folder:remove() end)

  local function params(arguments)
    local by_name = {}
    for _, param in ipairs(folder:json(arguments).params) do by_name[param.name] = param end
    return by_name
  end

  local function predictions(arguments)
    folder:output(arguments .. " --predictions cases.csv")
    return bench.rows(folder:read("cases.csv"))
  end

  local function refusal(arguments)
    local result = folder:run(arguments)
    return result.status .. " " .. result.err
  end

  describe("finds", function()
    it("the parameters that made the times", function()
      local found = params(FIT)
      assert.near(2000, found.start_ns.value, 10)
      assert.near(3, found.element_ns.value, 0.01)
    end)

    it("them although one time is in the wrong unit", function()
      folder:write("times.jsonl", bench.relus() .. bench.record("Relu", 5000, { time_ns = 17 }))
      assert.near(3, params(FIT).element_ns.value, 0.03)
    end)

    it("them from a start that is fifty times off", function()
      assert.near(3, params(FIT .. " --set element_ns=0.06").element_ns.value, 0.01)
    end)

    it("a parameter that starts on its bound of zero", function()
      assert.near(2000, params(FIT .. " --set start_ns=0").start_ns.value, 20) -- the pull grows with the distance
    end)

    it("them from model runs alone", function()
      local lines = {}
      for i, batch in ipairs { 1, 4, 16, 64, 256 } do
        lines[i] = ('{"model":"pair.onnx","dims":{"batch":%d},"time_ns":%d}')
          :format(batch, 2 * bench.true_ns(100 * batch))
      end
      folder:write("times.jsonl", table.concat(lines, "\n"))
      assert.near(3, params(FIT).element_ns.value, 0.03)
    end)
  end)

  describe("with a switch", function()
    local RUN = '{"model":"pair.onnx","dims":{"batch":%d},"set":{%s},"time_ns":%d}\n'

    before_each(function()
      folder:write("twice.lua", [[
        local rules = require("opcost.rules").new {}
        rules:param("twice", 0, { min = 0, max = 1, switch = true })
        rules:cost("Relu", function(op, ctx) return { time_ns = ctx:base(op).time_ns * (1 + ctx.params.twice) } end)
        return rules]])
    end)

    it("predicts each run under its own setting, and saves none", function()
      local lines = {}
      for _, batch in ipairs { 1, 4, 16, 64, 256 } do
        local time_ns = 2 * bench.true_ns(100 * batch)
        table.insert(lines, RUN:format(batch, "", time_ns) .. RUN:format(batch, '"twice":1', 2 * time_ns))
      end
      folder:write("times.jsonl", table.concat(lines))
      local found = params(FIT .. " --rules twice.lua --set twice=0 -o card.lua")
      assert.near(3, found.element_ns.value, 0.03)
      assert.is_nil(found.twice)
      assert.not_matches("twice =", folder:read("card.lua"))
    end)

    it("refuses a run that sets any other parameter", function()
      folder:write("times.jsonl", RUN:format(1, '"start_ns":1', 5000))
      assert.matches("times.jsonl:1: set: the rules have no switch 'start_ns'", refusal(FIT .. " --rules twice.lua"))
    end)
  end)

  it("shows the plain roofline's error beside its own", function()
    -- The roofline moves 800 bytes at 10 a nanosecond, and adds 100 operations at 10.
    folder:write("times.jsonl", bench.record("Relu", 100, { time_ns = 360 }))
    assert.near(1 - (80 + 10) / 360, folder:json(FIT).ops.roofline.all.mean, 1e-9)
    assert.matches("plain roofline +1 +75.0%%", folder:output(FIT))
  end)

  it("takes several profiles, each with its own model and dims", function()
    local lines = {}
    for i, batch in ipairs { 1, 50, 400 } do
      folder:write(i .. ".csv", ("name,time_ns\nfirst,%d\n"):format(bench.true_ns(100 * batch)))
      lines[i] = ('{"model":"pair.onnx","dims":{"batch":%d},"profile":"%d.csv"}'):format(batch, i)
    end
    folder:write("times.jsonl", table.concat(lines, "\n"))
    assert.equal(3, folder:json(FIT).ops.after.all.count)
    assert.near(3, params(FIT).element_ns.value, 0.1)
    assert.matches("1.csv", refusal(FIT .. " -o 1.csv"))
  end)

  it("moves all parameters by one factor, where a few noisy times show no more than that", function()
    local lines = {}
    for i, noise in ipairs { 1.1, 0.9, 1, 1.1, 0.9, 1 } do
      lines[i] = bench.record("Relu", 50 + i, { time_ns = math.floor(3 * (550 + i) * noise) })
    end
    folder:write("times.jsonl", table.concat(lines))
    local found = params(FIT)
    assert.near(3 * 500, found.start_ns.value, 50)
    assert.near(3 * 1, found.element_ns.value, 0.5) -- the times cannot tell it from start_ns
  end)

  it("says how to use the device in words that can be pasted", function()
    assert.matches("Use it with --device './my card'\n", folder:output(FIT .. " -o 'my card'"), 1, true)
  end)

  it("takes a retired parameter's name, with a note", function()
    folder:write("old.lua", 'local rules = require("opcost.rules").new {} rules:param("old", 1, { retired = "gone" }) '
      .. "return rules")
    assert.matches("^0 opcost: %-%-fix: the parameter old is retired", refusal(FIT .. " --rules old.lua --fix old"))
  end)

  it("says where the measurements are from", function()
    folder:output(FIT .. " --source 'my bench' -o card.lua")
    assert.matches('calibrated = "20 op times from my bench"', folder:read("card.lua"))
  end)

  describe("names", function()
    it("a parameter that no time depends on, and leaves it alone", function()
      assert.same({ name = "neg_ns", start = 700, value = 700, status = "unused", samples = 0 }, params(FIT).neg_ns)
      assert.matches("no measured time depends on them: [^\n]*neg_ns", folder:output(FIT))
    end)

    it("two parameters of which only the product shows", function()
      folder:rules("both.lua", [[
        rules:param("a", 1, { min = 0.01, max = 100 })
        rules:param("b", 1, { min = 0.01, max = 100 })
        rules:cost("Relu", function(op, ctx)
          return { time_ns = ctx.params.a * ctx.params.b * op.inputs[1].elements }
        end)]])
      folder:write("times.jsonl", bench.relus(function(elements) return 4 * elements end))
      local found = params("fit times.jsonl --device ten.lua --rules both.lua")
      assert.same({ "undetermined", "undetermined" }, { found.a.status, found.b.status })
      assert.near(2, found.a.value, 0.05)
    end)

    it("a parameter that its bound stops", function()
      folder:write("times.jsonl", bench.relus(function(elements) return 2000 + 120 * elements end))
      local found = params(FIT).element_ns
      assert.same({ 100, "at_bound" }, { found.value, found.status })
    end)
  end)

  describe("cross-validation", function()
    it("predicts an op without its own measurement", function()
      folder:write("times.jsonl", bench.relus() .. bench.record("Neg", 1, { cold_ns = 5000, warm_ns = 5000 }))
      local neg = predictions(FIT)[21]
      assert.same({ 700, 700 }, { neg.before_ns, neg.held_out_ns })
      assert.near(5000, neg.after_ns, 50)
    end)

    it("holds out a model's dtypes together, and the runs of one architecture", function()
      folder:shell("for n in a_float16 a_float32 b c; do cp pair.onnx $n.onnx; done")
      folder:write("times.csv", "model,batch,time_ns,architecture\n"
        .. "a_float16.onnx,1,4600,\na_float32.onnx,2,5200,\nb.onnx,3,5800,same\nc.onnx,4,6400,same\n")
      local folds = Folder.pluck(predictions("fit times.csv" .. bench.CARD), "fold")
      assert.same({ folds[1], folds[1], 3 - folds[1], 3 - folds[1] }, folds)
    end)

    it("is left out on request", function()
      assert.is_nil(folder:json(FIT .. " --folds 0").ops.held_out)
    end)

    it("does not change the fit", function()
      assert.same(params(FIT .. " --folds 0"), params(FIT))
    end)
  end)

  it("gives one run as much say as all the ops, unless told otherwise", function()
    folder:write("times.jsonl", bench.relus(function(elements) return 500 + elements end))
    folder:write("run.jsonl", '{"model":"pair.onnx","dims":{"batch":10000},"time_ns":2201000}')
    local both = "fit times.jsonl run.jsonl --only element_ns" .. bench.CARD
    assert.near(1.09, params(both).element_ns.value, 0.04)
    assert.near(1, params(both .. " --model-weight 1").element_ns.value, 0.005)
  end)

  it("fits only what --only and --fix leave", function()
    local fitted = folder:json(FIT .. " --only '*_ns' --fix element_ns,neg_ns").params
    assert.same({ "start_ns" }, Folder.pluck(fitted, "name"))
  end)

  it("writes the same bytes on every run", function()
    assert.equal(folder:output(FIT .. " -o card.lua") .. folder:read("card.lua"),
      folder:output(FIT .. " -o card.lua") .. folder:read("card.lua"))
  end)

  it("gives on one core what it gives on all", function()
    folder:write("times.jsonl", bench.relus():rep(60))
    local one_core = "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') opcost "
    assert.equal(folder:output(FIT .. " --format json"), folder:shell(one_core .. FIT .. " --format json").out)
  end)

  it("shows progress on standard error, unless it is told to be quiet", function()
    assert.matches("^round 1: mean error of ops [%d.]+%%\n", folder:run(FIT).err)
    assert.equal("", folder:run(FIT .. " -q").err)
  end)

  describe("writes a device that", function()
    it("gives the fitted times by itself, from another folder", function()
      folder:shell("mkdir cards")
      local fitted = folder:json(FIT .. " -o cards/card.lua").ops.after.all
      folder:shell("cd cards && opcost score ../times.jsonl --device card.lua -o ../score.json")
      assert.same(fitted, require("opcost.json").decode(folder:read("score.json")).ops.all)
    end)

    it("says what it was fitted to, and what each parameter is", function()
      folder:output(FIT .. " -o card.lua")
      assert.matches('calibrated = "20 op times",.*\n    %-%- starting a kernel\n    start_ns = ',
        folder:read("card.lua"))
    end)

    it("keeps a value that was set and fixed", function()
      folder:output(FIT .. " --set start_ns=1234.5678 --fix start_ns -o card.lua")
      assert.equal(1234.5678, load(folder:read("card.lua"))().params.start_ns)
    end)

    it("says which rule sets to repeat, where one name cannot stand for them", function()
      folder:rules("more.lua", "")
      assert.matches("Use it with --device card.lua --rules mine.lua --rules more.lua",
        folder:output(FIT .. " --rules more.lua -o card.lua"), 1, true)
    end)
  end)

  describe("refuses", function()
    it("to overwrite its own device or data", function()
      assert.matches("^2 .*ten.lua is an input of this command", refusal(FIT .. " -o ./ten.lua"))
      assert.matches("^2 .*times.jsonl is an input of this command", refusal(FIT .. " --predictions times.jsonl"))
    end)

    it("a missing folder before it starts", function()
      local message = "1 opcost: no/card.lua: cannot be written: No such file or directory\n"
      assert.equal(message, refusal(FIT .. " -o no/card.lua"))
    end)

    it("a misspelt parameter", function()
      assert.matches("^2 .*no parameter matches 'strat_ns'.*'start_ns'", refusal(FIT .. " --only strat_ns"))
    end)

    it("data that no parameter bears on", function()
      assert.matches("^1 .*no measured time depends on any parameter", refusal("fit times.jsonl --device ten.lua"))
    end)

    it("to go on when a rule fails on the way, and saves nothing", function()
      folder:rules("frail.lua", [[rules:cost("Relu", function(_, ctx) assert(ctx.params.element_ns < 2, "snap") end)]])
      assert.matches("^1 .*frail.lua:2: .*snap", refusal(FIT .. " --rules frail.lua -o card.lua"))
      assert.is_nil(folder:read("card.lua"))
    end)
  end)
end)
