// A hostile text can make a parser's regular expressions run for minutes. Only node:vm can interrupt one.
import { type Context, createContext, Script } from 'node:vm'

/** Milliseconds of processor time. A parser's first run also compiles it, which on a slow machine takes a third of this. */
const BUDGET = 1000

const call = new Script('work()')
let context: Context | undefined
/** By the text itself, since its paragraph is made anew each time that the cursor comes to it. */
const givenUp = new Set<string>()

/** Undefined if `work` throws or outruns the budget. It is then never tried again for that `text`. */
export function promptly<Result>(text: string, work: () => Result): Result | undefined {
  const start = process.cpuUsage()
  context ??= createContext()
  context.work = work
  // The timeout is by the clock, so on a busy machine the work is tried again until it has had its share.
  for (let timeout = BUDGET; !givenUp.has(text); timeout *= 2) {
    try {
      return call.runInContext(context, { timeout })
    } catch (error) {
      const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      const { user, system } = process.cpuUsage(start)
      if (!timedOut || (user + system) / 1000 > BUDGET * 0.9) givenUp.add(text)
    }
  }
  return undefined
}
