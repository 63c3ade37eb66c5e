-- Rule and device files: where they are found, and what a change to one does.
local disk = require("spec.support.disk")
local kit = require("spec.engine.kit")
local opcost = require("opcost")

local RULE = [[
local rules = require("opcost.rules").new { extends = "roofline" }
rules:cost("Relu", function() return { ops = %s } end)
return rules
]]

local function engine_in(folder, options)
  options.path, options.device = { folder }, options.device or kit.TEN
  return opcost.new(options)
end

teardown(kit.tidy)

describe("a rule file", function()
  it("is found by name on the search path, and so is its helper module", function()
    local folder = kit.folder { ["mine.lua"] = RULE:format('require("seven")'), ["seven.lua"] = "return 7" }
    local node = kit.unary(engine_in(folder, { rules = { "mine" } }), "Relu")
    assert.same({ 7, "mine.lua:2" }, { node.ops, node.rule })
  end)

  it("may have a byte order mark and CRLF", function()
    local source = "\xEF\xBB\xBF" .. RULE:format(7):gsub("\n", "\r\n")
    assert.equal("mine:2", kit.unary(kit.engine { name = "mine", source = source }, "Relu").rule)
  end)

  it("is told of a character that a web page or a word processor put in it", function()
    local function refusal(source) return select(2, pcall(kit.engine, { name = "mine", source = source })) end
    assert.matches("mine:1: .*; that is a no%-break space", refusal("local\u{A0}x = 1"))
    assert.matches("mine:1: .*; that is a curly quote", refusal("local x = \u{201C}Relu\u{201D}"))
  end)

  it("is read again by reload, and the old one stays if the new one fails", function()
    local folder = kit.folder { ["mine.lua"] = RULE:format(1) }
    local engine = engine_in(folder, { rules = { "mine" } })
    local model = kit.model(engine, "f32[100]", { "y = Relu(x)" })
    local function save(ops) disk.write(folder .. "/mine.lua", RULE:format(ops)) end
    save(2)
    engine:reload()
    assert.equal(2, kit.totals(model).ops)
    save("2 +")
    assert.matches("^mine.lua:2: ", select(2, pcall(engine.reload, engine)))
    assert.equal(2, kit.totals(model).ops)
  end)

  it("is left unread until an op needs it, if it is included lazily", function()
    local folder = kit.folder {
      ["mine.lua"] = [[local rules = require("opcost.rules").new {}
        for _, name in ipairs { "broken", "relu" } do rules:include(name, { lazy = "onnx" }) end
        return rules]],
      ["broken.lua"] = "error('read too soon')",
      ["relu.lua"] = RULE:format(7),
    }
    local engine = engine_in(folder, { rules = { "mine" } })
    assert.equal(7, kit.unary(engine, "Relu").ops)
    assert.matches("broken.lua:1: read too soon", select(2, pcall(kit.unary, engine, "Abs")))
  end)

  it("must return its rules", function()
    assert.error_matches(function() kit.engine { name = "mine", source = "return 1" } end,
      "mine: a rule file must return")
  end)

  it("may not extend itself", function()
    local folder = kit.folder { ["loop.lua"] = 'return require("opcost.rules").new { extends = "loop" }' }
    assert.error_matches(function() engine_in(folder, { rules = { "loop" } }) end, "in a circle")
  end)
end)

describe("a device", function()
  it("takes what it does not give from the one that it extends", function()
    local folder = kit.folder {
      ["base.lua"] = "return { gigaops = 1, gb_per_sec = 2, params = { a = 1, b = 1 } }",
      ["mine.lua"] = 'return { extends = "base.lua", gigaops = 3, params = { b = 2 } }',
    }
    local device = opcost.new { device = folder .. "/mine.lua" }:device()
    assert.same({ 3, 2, { a = 1, b = 2 } }, { device.gigaops, device.gb_per_sec, device.params })
  end)

  it("is refused for a misspelt, missing or senseless figure", function()
    local function refused(device, words) assert.error_matches(function() opcost.new { device = device } end, words,
      nil, true) end
    refused({ gigaops = 1, gb_per_second = 1 }, "unknown device field 'gb_per_second' (did you mean 'gb_per_sec'?)")
    refused({ gigaops = 1 }, "no 'gb_per_sec'")
    refused({ gigaops = 0, gb_per_sec = 1 }, "'gigaops' must be a number above 0, not 0")
    refused("h10", "unknown device 'h10' (did you mean 'h100'?)")
  end)

  it("chooses overlap unless the rule set does, and the caller beats both", function()
    local summing = kit.new_rules()
    summing:options { overlap = false }
    local engine = opcost.new { device = { gigaops = 10, gb_per_sec = 10, overlap = true } }
    assert.equal(80, kit.unary(engine, "Relu").time_ns)
    engine:set_rules { summing }
    assert.equal(90, kit.unary(engine, "Relu").time_ns)
    engine:set_overlap(true)
    assert.equal(80, kit.unary(engine, "Relu").time_ns)
  end)
end)
