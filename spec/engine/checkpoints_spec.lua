local checkpoints = require("opcost.runtime.checkpoints")

-- The source with "@" for each checkpoint.
local function marked(source)
  local name = checkpoints.VARIABLE
  return (checkpoints.insert(source):gsub((" %s = %s%%.next; "):format(name, name), "@"))
end

describe("A checkpoint", function()
  for what, case in pairs {
    ["starts the body of a loop"] = { "while a do f() end repeat until b", "while a do@ f() end repeat@ until b" },
    ["starts a method"] = { "function t.a:b(x, ...) end", "function t.a:b(x, ...)@ end" },
    ["starts a function with no name"] = { "f(function() end)", "f(function()@ end)" },
    ["comes before a goto"] = { "::a:: goto a", "::a:: @goto a" },
    ["follows parameters that have comments"] = { "function f(a --[[)]], -- )\nb) end", "function f(a  ,  \nb)@ end" },
    ["follows a minus or an index"] = { "for i = t[1], a-b do end", "for i = t[1], a-b do@ end" },
    ["follows a quote in a comment"] = { "-- it's\ndo end", " \ndo@ end" },
    ["follows a string that ends in a backslash"] = { [[s = "\\" do end]], [[s = "\\" do@ end]] },
    ["keeps the lines of a long comment"] = { "--[=[do\r\n]]\n]=]do end", " \r\n \n do@ end" },
  } do
    it(what, function() assert.equal(case[2], marked(case[1])) end)
  end

  for what, source in pairs {
    ["a name that holds a keyword"] = "undo(do_it, _goto, repeat2, functions(), a_function())",
    ["a string"] = [[f("do \" do", 'function() -- %1')]],
    ["a long string"] = "f([==[do ]] goto]==], [[repeat]])",
  } do
    it("is not put in " .. what, function() assert.equal(source, marked(source)) end)
  end
end)
