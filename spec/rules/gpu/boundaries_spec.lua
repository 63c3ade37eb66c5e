-- What the layers above the families may know. These specs read the rules' source.
local lfs = require("lfs")

local function lua_files(folder, found)
  for entry in lfs.dir(folder) do
    local path = folder .. "/" .. entry
    if entry:find("%.lua$") then
      table.insert(found, path)
    elseif not entry:find("^%.") and lfs.attributes(path, "mode") == "directory" then
      lua_files(path, found)
    end
  end
  return found
end

local function first_match(line, patterns)
  local code = line:gsub("%-%-.*", "")
  for _, pattern in ipairs(patterns) do
    if code:find(pattern) then return pattern end
  end
end

---The places in a folder where code, and not a comment, matches one of the patterns.
local function places(folder, patterns)
  local files, found = lua_files(folder, {}), {}
  assert.is_true(#files > 0, folder)
  for _, path in ipairs(files) do
    local number = 0
    for line in io.lines(path) do
      number = number + 1
      if first_match(line, patterns) then table.insert(found, ("%s:%d: %s"):format(path, number, line)) end
    end
  end
  return found
end

local DIALECT_KNOWLEDGE = {
  "%.type%f[^%w_]", "%.attrs%f[^%w_]", "%.domain%f[^%w_]", "%.dialect%f[^%w_]", "%.opset%f[^%w_]",
  "%.inputs%f[^%w_]", ":input%(", "%.input%(", "operands%[%d", "ctx%.weights",
  "rules:cost%(", "rules:fuse%(", "rules:op%(", "rules:elementwise",
}

local RUNTIME_KNOWLEDGE = {
  "%f[%w_]op[.:]", "%f[%w_]work%.", 'require%("runtimes', 'require%("families', 'require%("ops',
}

describe("no op's name, attribute or numbered input is read", function()
  it("by a runtime", function()
    assert.same({}, places("rules/runtimes", DIALECT_KNOWLEDGE))
  end)

  it("by a kernel's formula", function()
    assert.same({}, places("rules/cuda", DIALECT_KNOWLEDGE))
    assert.same({}, places("rules/cpu", DIALECT_KNOWLEDGE))
  end)

  it("in any of the usual spellings", function()
    for _, line in ipairs {
      'if op.type == "Gemm" then', "local mode = call.op.attrs.mode", "local x = op.inputs[1]", "op:input(4)",
      "operands.input(op, 2)", "call.operands[2]", 'rules:fuse({ "Sigmoid", "Mul" })',
    } do
      assert.is_truthy(first_match(line, DIALECT_KNOWLEDGE), line)
    end
  end)
end)

describe("a kernel's formula", function()
  it("knows no op, work, family or runtime", function()
    assert.same({}, places("rules/cuda", RUNTIME_KNOWLEDGE))
    assert.same({}, places("rules/cpu", RUNTIME_KNOWLEDGE))
  end)
end)
