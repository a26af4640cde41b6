-- Arguments: a file of whole HTTP requests, each ended by a zero byte, and a random seed.
local requests = {}

function init(args)
  for text in assert(io.open(args[1], "rb")):read("*a"):gmatch("(%Z+)%z") do
    requests[#requests + 1] = text
  end
  math.randomseed(tonumber(args[2]))
end

function request()
  return requests[math.random(#requests)]
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"count": %d, "perSecond": %f, "p99Milliseconds": %f, "failed": %d}',
    summary.requests,
    summary.requests / summary.duration * 1e6,
    latency:percentile(99) / 1000,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout
  ))
end
