-- HTML and SVG as strings, and the files that the pages are made from. A model's text enters through `escape` only.
local text = require("opcost.report.text")

local markup = {}

local FOLDER = select(2, ...):match("^(.*/)")
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---@param name string of a file in this folder
---@return string
function markup.asset(name)
  local file <close> = assert(io.open(FOLDER .. name, "rb"))
  return file:read("a")
end

---@param words string
---@return string
function markup.escape(words)
  return (text.printable(words):gsub('[&<>"]', ENTITIES))
end

---@param name string of an asset with places such as {{style}}
---@param parts table<string, string>
---@return string
function markup.fill(name, parts)
  return (markup.asset(name):gsub("{{(%l+)}}", parts))
end

return markup
