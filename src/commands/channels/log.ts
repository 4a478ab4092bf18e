import { concernsPeers, lookUpChannel, parseReader, willReceive } from '../../core/api/channels.ts'
import { onlyAsks } from '../../core/api/home.ts'
import { beginSession, type Message, streamMessages, streamUnread, viewMessage } from '../../core/api/messages.ts'
import { hasUnfetchedOffer } from '../../core/api/messages-listening.ts'
import { inert } from '../../core/text.ts'
import { channelWords } from '../../i18n/channels.ts'
import { type Cli, parseNumber, toJson } from '../cli.ts'
import { catchUp } from '../network.ts'
import { fetchFiles, filesFetched, sayIfMistaken } from './live.ts'
import { showMessages } from './show.ts'

async function bringUpToDate(cli: Cli): Promise<void> {
  const home = await catchUp(cli)
  // Another process that is fetching will finish by itself.
  if (await hasUnfetchedOffer(home)) await fetchFiles(cli).then(() => filesFetched(cli))
}

/** Prints a page at a time, with `--json` as one array. False if there was none. */
async function printPages(cli: Cli, pages: AsyncIterable<Message[]> | []): Promise<boolean> {
  const { json } = cli.options
  let any = false
  for await (const page of pages) {
    if (json) cli.write((any ? ',' : '[') + toJson(page.map(viewMessage)).slice(1, -1))
    else cli.write(`${inert(showMessages(page))}\n`)
    any = true
    await cli.flush()
  }
  if (json) cli.write(any ? ']\n' : '[]\n')
  return any
}

export async function log(cli: Cli, options: { since?: string; n?: string }, name: string): Promise<void> {
  const since = options.since === undefined ? undefined : parseNumber('--since', options.since)
  const limit = options.n === undefined ? undefined : parseNumber('--n', options.n)
  const home = await cli.home()
  const isRemote = await concernsPeers(home, name)
  // A home that no longer receives can still show what it once did.
  if (isRemote && (await onlyAsks(home))) {
    if (!(await lookUpChannel(home, name))) await willReceive(home, name)
    cli.say(channelWords().notReceiving)
  } else if (isRemote) await bringUpToDate(cli)
  const channel = await lookUpChannel(home, name)
  const any = await printPages(cli, channel ? streamMessages(home, channel.id, { since, limit }) : [])
  if (!any && !(await sayIfMistaken(cli, name, channel))) cli.say(channelWords().empty(name))
}

export async function inbox(cli: Cli, { from }: { from?: string }): Promise<void> {
  const reader = parseReader(from)
  const home = await cli.home()
  await beginSession(home, reader)
  if (await willReceive(home)) await bringUpToDate(cli)
  if (!(await printPages(cli, streamUnread(home, reader)))) cli.say(channelWords().nothingUnread)
}
