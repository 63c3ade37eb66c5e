-- An engine that a search uses again and again keeps nothing for each time.
local opcost = require("opcost")

local ROUNDS = 40
local SLACK_KB = 10 -- for tables that grow in steps

local GRAPH = {
  inputs = { { name = "x", dtype = "float32", shape = { "batch" } } },
  nodes = { { op = "Relu", inputs = { "x" }, outputs = { "y" } } },
}

local function lua_kb()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count")
end

describe("Lua's memory does not grow with", function()
  for what, change in pairs {
    ["new sizes under a runtime's rewrite"] = function(engine, model, round)
      if round == 1 then engine:set_rules { "compiled" } end
      model:bind_dim("batch", round)
    end,
    ["rule sets given as text"] = function(engine, _, round)
      engine:set_rules { { name = "trial " .. round, source = 'return require("opcost.rules").new {}' } }
    end,
  } do
    it(what, function()
      local engine <close> = opcost.new {}
      local model <close> = engine:graph(GRAPH)
      local function kb_after(first, last)
        for round = first, last do
          change(engine, model, round)
          local _ <close> = model:estimate()
        end
        return lua_kb()
      end
      local settled = kb_after(1, 5)
      assert.is_true(kb_after(6, ROUNDS) < settled + SLACK_KB)
    end)
  end
end)
