local range = require("opcost.report.range")

describe("the note on uncalibrated time", function()
  it("gives each reason once, the largest first", function()
    local summary = {
      totals = { time_ns = 100, uncalibrated_ns = 90 },
      uncalibrated = {
        { cause = "rule", reason = "a rule changed it", time_ns = 40 },
        { cause = "borrowed", reason = "values are borrowed", time_ns = 30 },
        { cause = "borrowed", reason = "values are borrowed", time_ns = 20 },
      },
    }
    assert.equal("Uncalibrated: 90.0% of the time. Why: values are borrowed (50.0%); a rule changed it (40.0%).",
      range.note(summary))
  end)
end)
