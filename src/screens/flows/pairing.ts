import { OWNER, parseLabel } from '../../core/api/channels.ts'
import { hostPairing, joinPairing, type Paired } from '../../core/api/peers.ts'
import { attendPaired } from '../../core/api/wake.ts'
import { peerWords } from '../../i18n/peers.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { orBack } from '../dialogs/dialogs.ts'
import type { Context } from '../stage.ts'
import { accent, bold, dim, good, warn } from '../ui/text.ts'
import { askProject } from './attending.ts'

async function showPaired(context: Context, paired: Paired): Promise<string> {
  const { home, dialogs } = context
  const words = channelWords().pairing
  const { name, pubkey } = paired.contact
  const outcome = paired.confirmed
    ? good(peerWords().paired(name, pubkey))
    : warn(peerWords().unconfirmed(name, pubkey))
  const page = { title: words.title, body: [outcome, '', peerWords().compare(home.keys.pubkey)] }
  const keys = [
    { key: 'enter', label: '' },
    { key: 'W', label: keyWords().labels.attend },
  ]
  const project = (await orBack(dialogs.keys(page, keys))) === 'W' && (await orBack(askProject(context)))
  if (project) await attendPaired(home, paired, project)
  return words.done(name)
}

async function host(context: Context, onLan: boolean): Promise<string | undefined> {
  const { home, dialogs } = context
  const words = channelWords().pairing
  const { title } = words
  const channel = await dialogs.type({ title, body: [words.channel] }, (name) =>
    name.trim() ? parseLabel('channel', name) : undefined,
  )
  const paired = await dialogs.wait({ title, size: 'open' }, async (signal, say) => {
    const offer = await hostPairing(home, { reader: OWNER, channel, lan: onLan ? {} : undefined, signal })
    const others = offer.otherAddresses.length > 0 && dim(peerWords().otherAddresses(offer.otherAddresses))
    say([bold(offer.code), '', words.tellThem, accent(offer.line), others, '', warn(words.firstComer)])
    return offer.paired.finally(offer.stop)
  })
  return paired && showPaired(context, paired)
}

async function join(context: Context): Promise<string> {
  const { home, dialogs } = context
  const words = channelWords().pairing
  const paired = await dialogs.type({ title: words.title, body: [words.typeCode] }, (typed) =>
    dialogs.wait({ title: words.title, body: [words.looking] }, (signal) =>
      joinPairing(home, typed, { reader: OWNER, signal }),
    ),
  )
  return showPaired(context, paired)
}

export async function pair(context: Context): Promise<string | undefined> {
  const words = channelWords().pairing
  const way = await context.dialogs.choose({ title: words.title, body: [words.about] }, [
    { value: 'host', label: words.host },
    { value: 'join', label: words.join },
    { value: 'lan', label: words.lan },
  ])
  return way === 'join' ? join(context) : host(context, way === 'lan')
}
