---@meta opcost.system
-- What the command needs of the operating system. It is installed only with the command.

local system = {}

---@param file file*
---@return boolean
function system.is_terminal(file) end

---@param seconds number
function system.sleep(seconds) end

---@return number # seconds, from no particular start
function system.now() end

---@return integer
function system.cores() end

---Replaces the file whole or not at all.
---@param path string
---@param write fun(file: file*)
function system.replace_file(path, write) end

---Raises what `replace_file` would on opening the path.
---@param path string
---@return string? # the full path of the file that would be replaced; nil for a device, a pipe or an open descriptor
function system.check_writable(path) end

---Runs each job in one of several forked workers, and raises the first error.
---@param count integer
---@param job fun(index: integer): string
---@return string[]
function system.parallel(count, job) end

return system
