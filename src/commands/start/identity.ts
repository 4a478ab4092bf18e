import { type Profile, whoami as readProfile } from '../../core/api/contacts.ts'
import { VERSION } from '../../core/package.ts'
import { startWords } from '../../i18n/start.ts'
import type { Cli } from '../cli.ts'
import { table } from '../table.ts'

export function printProfile(cli: Cli, profile: Profile, more?: object): void {
  const words = startWords()
  const rows = [
    [words.name, profile.name],
    [words.key, profile.pubkey],
    [words.link, profile.link],
  ]
  cli.print({ ...profile, ...more }, table([...rows, ...profile.relays.map((url) => [words.relay, url])]))
}

export async function whoami(cli: Cli): Promise<void> {
  printProfile(cli, await readProfile(await cli.home()))
}

export async function link(cli: Cli, options: { qr?: boolean; copy?: boolean }): Promise<void> {
  const { link } = await readProfile(await cli.home())
  // Capitals make a smaller code, and a link is read in any case.
  const code = options.qr ? `${(await import('uqr')).renderUnicodeCompact(link.toUpperCase())}\n` : ''
  cli.print({ link }, code + link)
  if (!options.copy) return
  const { default: clipboard } = await import('clipboardy')
  cli.say(
    await clipboard.write(link).then(
      () => startWords().copied,
      () => startWords().notCopied,
    ),
  )
}

export async function version(cli: Cli): Promise<void> {
  cli.print({ version: VERSION }, VERSION)
}
