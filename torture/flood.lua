-- Has wrk send the contents of a file again and again, and print how often each status came back.
local threads = {}
statuses = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  text = io.open(args[1], "rb"):read("*a")
end

function request()
  return text
end

function response(status, headers)
  local name = status == 429 and not headers["retry-after"] and "429 with no Retry-After" or status
  statuses[name] = (statuses[name] or 0) + 1
end

function done()
  local fields = {}
  for status, count in pairs(threads[1]:get("statuses")) do
    table.insert(fields, string.format('"%s": %d', status, count))
  end
  print("{" .. table.concat(fields, ", ") .. "}")
end
