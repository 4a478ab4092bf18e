import { OWNER, parseLabel } from '../../core/api/channels.ts'
import { hostPairing, joinPairing, type Paired } from '../../core/api/peers.ts'
import { peerWords } from '../../i18n/peers.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { orBack } from '../dialogs/dialogs.ts'
import type { Context } from '../stage.ts'
import { accent, bold, dim, good, warn } from '../ui/text.ts'

async function showPaired({ home, dialogs }: Context, { contact }: Paired): Promise<string> {
  const words = channelWords().pairing
  const body = [good(peerWords().paired(contact.name, contact.pubkey)), '', peerWords().compare(home.keys.pubkey)]
  await orBack(dialogs.show({ title: words.title, body }))
  return words.done(contact.name)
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
