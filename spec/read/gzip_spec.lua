local Folder = require("spec.support.folder")
local files = require("spec.read.support.files")
local samples = require("spec.read.support.samples")

describe("A gzipped file", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function gzip(bytes)
    folder:write("plain", bytes)
    return folder:shell("gzip -c plain").out
  end

  local function summary(bytes) return files.read(bytes):estimate():summary() end

  it("reads as what it holds, in every format", function()
    local plain = { samples.RECORD, samples.MLIR }
    for _, sample in ipairs(samples.PROTOBUFS) do
      table.insert(plain, sample.text)
      table.insert(plain, files.encode(sample.message, sample.text))
    end
    for _, bytes in ipairs(plain) do assert.same(summary(bytes), summary(gzip(bytes))) end
  end)

  it("may have several members, and padding after them", function()
    local joined = gzip(samples.RECORD:sub(1, 20)) .. gzip(samples.RECORD:sub(21)) .. "\0\0\0\0"
    assert.same(summary(samples.RECORD), summary(joined))
  end)

  it("is read by the command, by name and from a pipe", function()
    local expected = folder:shell("opcost estimate net.onnx --format csv").out
    assert.matches("Relu", expected)
    assert.equal(expected, folder:shell("gzip -k net.onnx && opcost estimate net.onnx.gz --format csv").out)
    assert.equal(expected, folder:shell("cat net.onnx.gz | opcost estimate - --format csv").out)
  end)

  it("is called truncated wherever it is cut", function()
    local bytes = gzip(samples.RECORD)
    for size = 2, #bytes - 1 do assert.matches("m: a truncated gzip file", files.refusal(bytes:sub(1, size))) end
  end)

  it("is refused if its checksum is wrong", function()
    local bytes = gzip(samples.RECORD)
    local damaged = bytes:sub(1, -9) .. "\0\0\0\0" .. bytes:sub(-4)
    assert.matches("a damaged gzip file: incorrect data check", files.refusal(damaged))
  end)

  it("is refused if it holds nothing, or another gzip file", function()
    assert.matches("the file is empty", files.refusal(gzip("")))
    assert.matches("a gzip file within another", files.refusal(gzip(gzip(samples.RECORD))))
  end)

  it("is refused past the limit on what it unpacks to", function()
    local mebibyte = gzip(("\0"):rep(1 << 20))
    assert.matches("more than the limit of 512 MiB for a gzip file", files.refusal(mebibyte:rep(513)))
  end)
end)
