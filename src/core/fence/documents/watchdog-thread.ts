// Ends the process that parses documents. It is a thread of its own, since no timer fires while a parser is busy.
import { workerData as parent } from 'node:worker_threads'

/** The heap has a limit of its own, but what a parser unpacks lies outside it. */
const MAX_MEMORY = 2 ** 30

setInterval(() => {
  // The parent keeps the time, so without it nothing would end a parser that never returns.
  if (process.memoryUsage.rss() > MAX_MEMORY || process.ppid !== parent) process.kill(process.pid, 'SIGKILL')
}, 100)
