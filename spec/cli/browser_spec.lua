local Folder = require("spec.support.folder")
local json = require("opcost.json")

-- Runs after the page's own script, and leaves its answer where --dump-dom shows it.
local PROBE = [[<script>
const texts = (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent);
const names = () => texts("#rows .row > :nth-child(2)");
const click = (selector, words) =>
  [...document.querySelectorAll(selector)].find((b) => b.textContent.startsWith(words)).click();
const fire = (id, change, event) => Object.assign(document.getElementById(id), change).dispatchEvent(new Event(event));
const answer = JSON.stringify((() => { %s })());
document.body.dataset.answer = [...new TextEncoder().encode(answer)].map((byte) => byte + ",").join("");
</script>]]

local CHROMIUM = [[
[ "$(id -u)" = 0 ] && as_root=--no-sandbox
timeout 120 chromium --headless --disable-background-networking $as_root --user-data-dir=profile \
  --window-size=1300,1200 --dump-dom "file://$PWD/page.html"]]

describe("the HTML page in Chromium #browser", function()
  local folder
  before_each(function() folder = Folder.new() end)
  after_each(function() folder:remove() end)

  local function ask(arguments, script)
    folder:write("page.html", folder:output("estimate " .. arguments .. " --format html") .. PROBE:format(script))
    local result = folder:shell(CHROMIUM)
    local answer = assert(result.out:match('data%-answer="([%d,]*)"'), result.err)
    return json.decode((answer:gsub("(%d+),", function(byte) return string.char(tonumber(byte)) end)))
  end

  it("shows totals and plots, and sorts, searches and narrows the nodes", function()
    assert.same({
      time = "5.94 µs", drawn = { true, true }, parts = { "head ›", "block ›", "side" },
      slowest = { "head/dense", "block/scale", "block/relu", "side" },
      sorted = { "block/relu", "block/scale", "head/dense", "side" },
      searched = { "block/relu", "side" }, narrowed = { "block/relu" }, has_rule = true,
    }, ask(Folder.NET, [[
      const inked = (canvas) =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
      const seen = { time: texts(".headline b")[0], drawn: [...document.querySelectorAll("canvas")].map(inked),
                     parts: texts("#parts .bar > :first-child"), slowest: names() };
      click("#head button", "Node");
      seen.sorted = names();
      fire("search", { value: "RELU" }, "input");
      seen.searched = names();
      click("#parts button", "block");
      seen.narrowed = names();
      click("#rows .row", "");
      seen.has_rule = /ops\/onnx\/activations\.lua:\d+/.test(texts("#detail")[0]);
      return seen;]]))
  end)

  it("goes into a folded module, and back out", function()
    folder:chain("layers.onnx", { "/layers.0/up/Relu", "/layers.0/Relu", "/layers.1/up/Relu", "/layers.1/Relu", "end" })
    assert.same({
      folded = { "layers.* ×2 ›", "", "", "360 ns", "80.0%", "400", "0", "0 B", "1.60 kB" },
      inside = { "/layers.0/up/Relu", "/layers.1/up/Relu" }, crumbs = { "(model)", "layers.* ×2", "up" }, all = 5,
    }, ask("layers.onnx --device ten.lua --no-overlap", [[
      const seen = { folded: texts("#parts .bar:first-child > *") };
      click("#parts button", "layers");
      click("#parts button", "up");
      Object.assign(seen, { inside: names(), crumbs: texts("#crumbs button") });
      click("#crumbs button", "(model)");
      seen.all = names().length;
      return seen;]]))
  end)

  it("shows hostile names as text", function()
    folder:chain("hostile.onnx", Folder.HOSTILE)
    local seen = ask("hostile.onnx --device ten.lua", [[
      return { names: names(), title: document.title, images: document.images.length };]])
    assert.same({ table.unpack(Folder.HOSTILE, 1, 3) }, { table.unpack(seen.names, 1, 3) })
    assert.same({ "hostile.onnx - opcost", 0 }, { seen.title, seen.images })
  end)

  it("reaches the last of 100,000 nodes with few elements", function()
    local names = {}
    for i = 1, 100000 do names[i] = ("layer%d/n%d"):format(i // 100, i) end
    folder:chain("large.onnx", names)
    local seen = ask("large.onnx --device ten.lua", [[
      fire("scroller", { scrollTop: 1e9 }, "scroll");
      return { last: names().at(-1), elements: document.querySelectorAll("*").length };]])
    assert.equal("layer1000/n100000", seen.last)
    assert.is_true(seen.elements < 3000)
  end)
end)
