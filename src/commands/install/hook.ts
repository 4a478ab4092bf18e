// Claude Code runs this with an event on stdin. Exit 2 wakes it with what is on stderr, so nothing else may end that way.
import { defaultReader } from '../../core/api/channels.ts'
import { hasStore } from '../../core/api/home.ts'
import {
  awaitWake,
  endSession,
  type HookedCall,
  MAX_WAKES,
  noteToolCall,
  type WakeNotice,
} from '../../core/api/wake.ts'
import { parseJson, shellWord } from '../../core/text.ts'
import { installWords } from '../../i18n/install.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'

const WAKE = 2

interface HookEvent extends HookedCall {
  readonly session_id?: unknown
  readonly hook_event_name?: string
  readonly cwd?: string
  readonly prompt?: string
  /** Why a session starts. */
  readonly source?: string
}

/** For the model, and so in the language of the skill. */
function inWords(notice: WakeNotice): string {
  if (notice.kind === 'ticket') return `question ${notice.id} has an outcome. Get it with check_answer.`
  if (notice.kind === 'team') return `question ${notice.id} has news from the team. Get it with check_answer.`
  if (notice.kind !== 'channel') return `approval ${notice.id} is decided. Run: agentbridge approval wait ${notice.id}`
  const { channel, since, id, seq, from, attended, last } = notice
  const sentences = [
    `new messages, up to ${id} (seq ${seq}). Read them with bridge_read, channel ":${channel}", since ${since}.`,
    attended && 'If they need an answer, give it with bridge_reply.',
    `If you work there by commands, run instead: agentbridge wait --timeout 5${from ? ` --from ${shellWord(from)}` : ''}`,
    last &&
      `That makes ${MAX_WAKES} wakes in a row. Tell your user that this channel wakes you no more until they write.`,
  ]
  return sentences.filter(Boolean).join('\n')
}

/** Cursor and VS Code run Claude Code's hooks too, and would hang on one that waits. These fields are theirs alone. */
function isAnotherProgram(event: object, env: NodeJS.ProcessEnv): boolean {
  return 'cursor_version' in event || 'conversation_id' in event || ('timestamp' in event && !env.CLAUDE_PID)
}

/** `claude -p` does not end until its hooks have, so waiting would hang the script that ran it. */
function isInteractive(env: NodeJS.ProcessEnv): boolean {
  return env.CLAUDE_CODE_SESSION_ATTENDED !== '0' && !env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-')
}

/** A wake comes back as a prompt too. */
const isOwners = (prompt = ''): boolean => !/^\s*<(task-notification|system-reminder)>|^agentbridge: /.test(prompt)

export async function hook(cli: Cli): Promise<number> {
  try {
    return await handle(cli)
  } catch (thrown) {
    cli.say((await import('../../i18n/errors/index.ts')).explain(thrown).message)
    return EXIT.failed
  }
}

async function handle(cli: Cli): Promise<number> {
  const { env } = process
  const event = (process.stdin.isTTY ? undefined : parseJson(await cli.text('-'))) as HookEvent | undefined
  if (event && isAnotherProgram(event, env)) return EXIT.done
  if (typeof event?.session_id !== 'string') {
    cli.say(installWords().hookByHand)
    return EXIT.failed
  }
  if (!hasStore(cli.dir)) return EXIT.done
  const home = await cli.home()
  const name = event.hook_event_name ?? ''
  if (name === 'SessionEnd') return endSession(home, event.session_id).then(() => EXIT.done)
  const session = { id: event.session_id, project: defaultReader(env.CLAUDE_PROJECT_DIR || event.cwd) }
  if (name === 'PostToolUse') await noteToolCall(home, session, event)
  if (!['SessionStart', 'UserPromptSubmit', 'Stop', 'StopFailure'].includes(name) || !isInteractive(env))
    return EXIT.done

  const startsTurn = name === 'UserPromptSubmit'
  const notices = await awaitWake(home, session, {
    idle: !startsTurn && event.source !== 'compact',
    prompted: startsTurn && isOwners(event.prompt),
    signal: cli.signal,
    goOnline: async () => (await import('../network.ts')).goOnline(cli),
  })
  for (const words of new Set(notices.map(inWords))) cli.say(`agentbridge: ${words}`)
  return notices.length > 0 ? WAKE : EXIT.done
}
