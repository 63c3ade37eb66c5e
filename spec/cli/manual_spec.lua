local Folder = require("spec.cli.support.folder")

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

describe("the manual", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- Every line of an excerpt, but for "...", is in the whole, and in the same order.
  local function is_excerpt(excerpt, whole)
    local from = 1
    for line in excerpt:gmatch("[^\n]+") do
      if line ~= "..." then
        from = select(2, whole:find(line, from, true)) or error(("'%s' is not in:\n%s"):format(line, whole))
      end
    end
  end

  it("has a page of what-ifs whose commands run, and print the counts that it shows", function()
    folder:shell(("ln -s '%s/examples' ."):format(require("lfs").currentdir()))
    local result, compared = nil, 0
    for language, block in read("docs/what-if.md"):gmatch("```(%l+)\n(.-)```") do
      if language == "sh" then
        result = folder:shell(block)
        assert.equal(0, result.status, block .. result.err)
      elseif language == "lua" then
        is_excerpt(block, read("examples/low_rank.lua"))
      else
        is_excerpt(block:match("\nParameters[^\n]*"):gsub(" +", " "), (result.out:gsub(" +", " ")))
        compared = compared + 1
      end
    end
    assert.equal(4, compared)
  end)

  it("has a tutorial whose commands run, and print what it shows", function()
    folder:write("swish_mlp.onnx", read("examples/swish_mlp.onnx"))
    local result, shown = nil, 0
    for language, block in read("docs/tutorial.md"):gmatch("```(%l+)\n(.-)```") do
      if language == "sh" then
        result = folder:shell("set -e; unset LUA_PATH LUA_CPATH\n" .. block)
        assert.equal(block:find("# fails") and 1 or 0, result.status, block .. result.err)
      else
        is_excerpt(block, language == "lua" and folder:read("swish.lua") or result.out)
        shown = shown + 1
      end
    end
    assert.is_true(shown >= 10)
  end)

  it("sends whoever would measure to the Python package", function()
    local result = folder:shell("opcost measure -o mine.lua")
    assert.equal(1, result.status)
    assert.matches("python -m opcost measure", result.err, 1, true)
  end)

  it("has every command and option in the man page", function()
    local man = read("docs/opcost.1"):gsub("\\%-", "-")
    for command in folder:output("--help"):match("Commands:(.-)\n\n"):gmatch("\n  (%l+)") do
      assert.truthy(man:find("\n%.BI? " .. command .. "%s"), "docs/opcost.1 lacks " .. command)
      for option in folder:output(command .. " --help"):gmatch("%-%-%l[%l-]*") do
        assert.truthy(man:find(option, 1, true), "docs/opcost.1 lacks " .. option)
      end
    end
  end)
end)
