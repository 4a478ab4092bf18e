import { askingHelp } from '../../i18n/help/asking.ts'
import { peersHelp } from '../../i18n/help/peers.ts'
import type { CommandSpec } from '../spec.ts'

export function peersCommands(): CommandSpec[] {
  const help = peersHelp()
  const side = {
    '--as <name>': askingHelp().as,
    '--role <role>': help.role,
    '--from <who>': help.from,
    '--attend': help.attend,
    '--name <name>': help.name,
  }
  return [
    {
      usage: 'pair',
      alias: 'host',
      about: help.pair,
      example: 'pair --channel checkout --role backend',
      options: {
        ...side,
        '--channel <channel>': help.channel,
        '--lan': help.lan,
        '--host <host>': help.host,
        '--port <port>': help.port,
      },
      load: async () => (await import('./pair.ts')).pair,
    },
    {
      usage: 'join <code...>',
      about: help.join,
      example: 'join amount-lecture-vital-orbit-salad-wolf --role mobile',
      options: { ...side, '--relay <url>': help.relay },
      load: async () => (await import('./pair.ts')).join,
    },
    {
      usage: 'resume <address> [peer]',
      about: help.resume,
      example: 'resume 192.168.1.23',
      load: async () => (await import('./peers.ts')).resume,
    },
    {
      usage: 'trust <who> [new-name]',
      about: help.trust,
      example: 'trust npub1… buildbox --relays wss://relay.example.com',
      options: { '--relays <list>': help.relays },
      load: async () => (await import('./peers.ts')).trust,
    },
    {
      usage: 'untrust <name>',
      about: help.untrust,
      example: 'untrust buildbox',
      load: async () => (await import('./peers.ts')).untrust,
    },
    { usage: 'peers', about: help.peers, example: 'peers', load: async () => (await import('./peers.ts')).peers },
    {
      usage: 'identity-envelope',
      about: help.envelope,
      example: 'identity-envelope',
      load: async () => (await import('./peers.ts')).identityEnvelope,
    },
  ]
}
