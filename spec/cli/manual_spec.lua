local Folder = require("spec.support.folder")
local disk = require("spec.support.disk")
local lfs = require("lfs")

-- The paths of the manual's pages.
local function pages()
  local paths = { "README.md", "CHANGELOG.md", "examples/README.md", "bench/data/README.md" }
  for name in lfs.dir("docs") do
    if name:find("%.md$") then table.insert(paths, "docs/" .. name) end
  end
  table.sort(paths)
  return paths
end

local function prose_of(page)
  return (disk.read(page):gsub("```.-```", ""))
end

-- The anchors that GitHub gives to a page's headings, as a set.
local function anchors_of(page)
  local anchors = {}
  for heading in ("\n" .. prose_of(page)):gmatch("\n#+ ([^\n]+)") do
    local anchor = heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")
    anchors[anchor] = true
  end
  return anchors
end

-- The `opcost` commands in a page's indented blocks.
local function commands_of(page)
  local commands = {}
  local text = prose_of(page):gsub("\\\n +", "")
  for command in text:gmatch("\n    +(opcost %l[^\n]*)") do table.insert(commands, command) end
  return commands
end

describe("the manual's pages", function()
  local function leads_somewhere(page, link)
    local path, anchor = link:match("^([^#]*)#?(.*)$")
    local target = path == "" and page or page:gsub("[^/]*$", "") .. path
    if not lfs.attributes(target) then return false end
    return anchor == "" or anchors_of(target)[anchor]
  end

  it("link only to files and headings that exist", function()
    local broken = {}
    for _, page in ipairs(pages()) do
      for link in prose_of(page):gmatch("%]%((%S-)%)") do
        local is_local = not link:find("^https?:")
        if is_local and not leads_somewhere(page, link) then table.insert(broken, page .. ": " .. link) end
      end
    end
    assert.same({}, broken)
  end)

  it("name only source files that exist", function()
    local FOLDERS = { bench = true, examples = true, lua = true, packaging = true, proto = true, python = true,
      rules = true, spec = true, src = true }
    local WRITTEN_BY_NEW = "spec/swish_spec.lua"
    local missing = {}
    for _, page in ipairs(pages()) do
      -- A path with capitals, such as rules/ops/DIALECT, stands for several and is not matched.
      for path, top in prose_of(page):gmatch("`((%l+)/[%l%d_./-]*)`") do
        local is_source = FOLDERS[top] and path ~= WRITTEN_BY_NEW
        if is_source and not lfs.attributes(path) then table.insert(missing, page .. ": " .. path) end
      end
    end
    assert.same({}, missing)
  end)

  it("are all listed in the README", function()
    local contents = disk.read("README.md"):match("\n## Documentation\n.*")
    for _, page in ipairs(pages()) do
      if page:find("^docs/") then assert.truthy(contents:find(page, 1, true), "README.md lacks " .. page) end
    end
  end)
end)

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

  local function link_examples()
    folder:shell(("ln -s '%s/examples' ."):format(lfs.currentdir()))
  end

  it("has commands on the example models that all run", function()
    link_examples()
    local ran = 0
    for _, page in ipairs(pages()) do
      for _, command in ipairs(commands_of(page)) do
        if command:find("^opcost %l+ examples/") then
          local result = folder:shell(command)
          assert.equal(0, result.status, ("%s: %s\n%s"):format(page, command, result.err))
          ran = ran + 1
        end
      end
    end
    assert.is_true(ran >= 20)
  end)

  it("gives each command only options that it has", function()
    local helps = {}
    for _, page in ipairs(pages()) do
      for _, command in ipairs(commands_of(page)) do
        local name = command:match("^opcost (%l+)")
        helps[name] = helps[name] or folder:output(name .. " --help")
        for option in command:gmatch(" (%-%-%l[%l-]*)") do
          assert.truthy(helps[name]:find(option .. " ", 1, true), ("%s: %s has no %s"):format(page, name, option))
        end
      end
    end
  end)

  it("has a page of what-ifs whose commands run, and print the counts that it shows", function()
    link_examples()
    local result, compared = nil, 0
    for language, block in disk.read("docs/what-if.md"):gmatch("```(%l+)\n(.-)```") do
      if language == "sh" then
        result = folder:shell(block)
        assert.equal(0, result.status, block .. result.err)
      else
        is_excerpt(block:match("\nParameters[^\n]*"):gsub(" +", " "), (result.out:gsub(" +", " ")))
        compared = compared + 1
      end
    end
    assert.equal(4, compared)
  end)

  it("has a tutorial whose commands run, and print what it shows", function()
    folder:write("swish_mlp.onnx", disk.read("examples/swish_mlp.onnx"))
    local result, shown = nil, 0
    for language, block in disk.read("docs/tutorial.md"):gmatch("```(%l+)\n(.-)```") do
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

  it("has every command and option, both in its pages and in the man page", function()
    local all_pages = ""
    for _, page in ipairs(pages()) do all_pages = all_pages .. disk.read(page) end
    local man = disk.read("docs/opcost.1"):gsub("\\%-", "-")
    for command in folder:output("--help"):match("Commands:(.-)\n\n"):gmatch("\n  (%l+)") do
      assert.truthy(man:find("\n%.BI? " .. command .. "%s"), "docs/opcost.1 lacks " .. command)
      for option in folder:output(command .. " --help"):gmatch("%-%-%l[%l-]*") do
        assert.truthy(man:find(option, 1, true), "docs/opcost.1 lacks " .. option)
        assert.truthy(all_pages:find(option, 1, true), "no page has " .. option)
      end
    end
  end)
end)
