local Folder = require("spec.support.folder")

describe("--train", function()
  local COMMAND = "estimate " .. Folder.NET .. " --train adamw"
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  -- The product's weights are f32[100,10], and it saves its input of f32[10,100].
  it("splits the memory and the time in the table and on the page", function()
    for _, format in ipairs { "table", "html" } do
      local text = folder:output(COMMAND .. " --format " .. format)
      assert.matches("of activations; weights 4.00 kB, gradients 4.00 kB, optimiser 8.00 kB", text, 1, true)
      assert.matches("forward [^,]+, backward [^,]+, update ", text)
    end
  end)

  it("gives the saved activations", function() assert.matches("\nSaved +4.00 kB ", folder:output(COMMAND)) end)

  it("adds neither line to an inference's table", function()
    assert.not_matches("MFU", folder:output("estimate " .. Folder.NET))
  end)

  it("groups by phase", function()
    local text = folder:output(COMMAND .. " --group phase --format csv")
    for _, phase in ipairs { "forward", "backward", "update" } do assert.matches("\n" .. phase .. ",", text) end
  end)
end)
