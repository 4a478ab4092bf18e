import { programHelp } from '../i18n/help/program.ts'
import { askingCommands } from './asking/specs.ts'
import { channelsCommands } from './channels/specs.ts'
import { installCommands } from './install/specs.ts'
import { peersCommands } from './peers/specs.ts'
import { relayCommands } from './relay/specs.ts'
import { responderCommands } from './responder/specs.ts'
import { scopesCommands } from './scopes/specs.ts'
import type { CommandSpec } from './spec.ts'
import { startCommands } from './start/specs.ts'
import { systemCommands } from './system/specs.ts'
import { teamsCommands } from './teams/specs.ts'
import { togetherCommands } from './together/specs.ts'

/** Every command, under its heading in the help. */
export function commandGroups(): [heading: string, specs: CommandSpec[]][] {
  const { groups } = programHelp()
  return [
    [groups.start, [...startCommands(), ...relayCommands()]],
    [groups.ask, [...askingCommands(), ...teamsCommands(), ...scopesCommands(), ...responderCommands()]],
    [groups.talk, [...peersCommands(), ...channelsCommands(), ...togetherCommands()]],
    [groups.install, [...installCommands(), ...systemCommands(everyCommand)]],
  ]
}

export function everyCommand(): CommandSpec[] {
  return commandGroups().flatMap(([, specs]) => specs)
}
