import { relaysKey, setUp, takes, whoami } from '../../core/api/contacts.ts'
import { parseRelays } from '../../core/api/delivery.ts'
import { parseName } from '../../core/api/home.ts'
import { answerImportOffer, type ImportOffer, offerImport } from '../../core/api/moving.ts'
import { saveEngineSettings } from '../../core/api/responder.ts'
import { BridgeError } from '../../core/errors.ts'
import { importOfferLines, movingWords } from '../../i18n/moving.ts'
import { startWords } from '../../i18n/start.ts'
import type { Cli } from '../cli.ts'
import { deliver } from '../network.ts'
import { printProfile } from './identity.ts'

declare module '../../core/errors.ts' {
  interface ErrorDetails {
    import_needs_yes: Pick<ImportOffer, 'name' | 'askers' | 'answerers'>
  }
}

interface SetupFlags {
  readonly name?: string
  readonly relays?: string
  readonly profile?: string
  readonly yes?: boolean
}

/** The setup that asks nothing. In a terminal, the guided one takes its place. */
export async function setup(cli: Cli, options: SetupFlags): Promise<void> {
  const relays = options.relays === undefined ? undefined : parseRelays(options.relays)
  const name = options.name === undefined ? undefined : parseName(options.name)
  const home = await cli.home()
  const fresh = !home.hasIdentity
  const offer = await offerImport(home)
  if (offer && !options.yes) throw new BridgeError('import_needs_yes', offer)
  if (!options.yes && (fresh || !relays)) throw new BridgeError('needs_terminal', { flag: '--yes' })
  if (offer) {
    await answerImportOffer(home, offer, true)
    cli.say([...importOfferLines(offer), movingWords().imported].join('\n'))
  }
  const concerned = await setUp(home, { name, relays })
  if (options.profile) await saveEngineSettings(home, { profile: options.profile })
  const profile = await whoami(home)
  printProfile(cli, profile, offer && { imported: { askers: offer.askers, answerers: offer.answerers } })

  const words = startWords()
  if (fresh) cli.say(words.created)
  if (relays && relays.join() !== profile.relays.join()) cli.say(words.envWins)
  const others = concerned.filter((contact) => !takes(contact, '8060')).map(({ name }) => name)
  if (others.length > 0) cli.say(words.needNewLink(others))
  if (concerned.length > others.length) await deliver(cli, ...concerned.map(({ pubkey }) => relaysKey(pubkey)))
}
