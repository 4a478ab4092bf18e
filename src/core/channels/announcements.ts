// What agentbridge itself writes in a log, for every reader. None of it leaves this machine.
import type { Transaction } from '../store/store.ts'
import { clip } from '../text.ts'
import { append, type LogNotice } from './messages.ts'
import { randomId } from './names.ts'

/** A stranger chooses their own name, and must not get a sentence into a text of ours. */
function oneWord(label: string): string {
  const [, name = '', key = ''] = /^(.*?)(-[0-9a-f]{8})?$/s.exec(label) ?? []
  return clip(name, 24).replace(/[^\p{L}\p{N}._-]/gu, '_') + key
}

function bodyOf(notice: LogNotice): string {
  if (notice.kind === 'member_added') {
    return `A new member has joined: "${notice.name}". From now on they get all that is posted here.`
  }
  const what = notice.count === 1 ? '1 message' : `${notice.count} messages`
  return `Gap: ${what} from "${notice.name}" did not arrive. Any that still comes is logged, marked late.`
}

export async function logNotice(tx: Transaction, channelId: number, about: LogNotice): Promise<void> {
  const notice = { ...about, name: oneWord(about.name) }
  await append(tx, {
    channelId,
    id: randomId(32),
    origin: 'system',
    author: '',
    from: 'agentbridge',
    role: null,
    to: null,
    audience: null,
    type: notice.kind,
    thread: null,
    replyTo: null,
    state: 'local',
    hops: 0,
    files: [],
    body: bodyOf(notice),
    notice,
  })
}
