// Waking an idle Claude Code.
export { awaitInSession } from '../wake/awaited.ts'
