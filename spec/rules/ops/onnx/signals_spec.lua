local cases = require("spec.rules.shapes.cases")
local spec = require("opcost.spec")
local roofline = spec.rules("roofline")

cases("the shapes of ops.onnx.signals", {
  { "is as long as its input says", "HannWindow", { "i64[]={10}" }, gives = { "f32[10]" } },
  { "has a row for each frequency", "MelWeightMatrix", { "i64[]={8}", "i64[]={16}", "i64[]", "f32[]", "f32[]" },
    gives = { "f32[9,8]" } },
  { "keeps one side", "DFT", { "f32[1,10,1]" }, { onesided = 1 }, gives = { "f32[1,6,2]" } },
  { "slides a frame", "STFT", { "f32[1,128,1]", "i64[]={8}", "f32[16]" }, gives = { "f32[1,15,9,2]" } },
  { "keeps half the spectrum", "com.microsoft:Rfft", { "f32[3,8]" }, gives = { "f32[3,5,2]" } },
  { "restores the signal's length", "com.microsoft:Irfft", { "f32[3,5,2]" }, gives = { "f32[3,8]" } },
})

describe("a Fourier transform", function()
  it("does 5 n log2(n) operations on complex numbers, and half as many on real ones", function()
    assert.costs({ ops = 3 * 5 * 16 * 4 }, roofline:op("DFT", { "f32[3,16,2]" }))
    assert.costs({ ops = 3 * 5 * 16 * 2 }, roofline:op("DFT", { "f32[3,16,1]" }, { onesided = 1 }))
  end)

  it("windows and transforms each frame of an STFT", function()
    assert.costs({ ops = 7 * (16 + 160) }, roofline:op("STFT", { "f32[1,64,1]", "i64[]={8}", "f32[16]" }))
  end)
end)
