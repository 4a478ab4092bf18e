import type { TeamFinding } from '../../core/doctor/teams.ts'
import { shellWord } from '../../core/text.ts'
import { catalogue } from '../catalogue.ts'
import { rosterWarning, teamLine } from '../teams.ts'

const words = catalogue(
  {
    lacksScope: (team: string) =>
      `That scope is gone, so its questions wait. Run: agentbridge team set ${team} --scope <scope>`,
  },
  {
    lacksScope: (team) =>
      `Ese ámbito ya no existe, así que sus preguntas esperan. Ejecuta: agentbridge team set ${team} --scope <ámbito>`,
  },
)

export function describeTeam({
  team,
  lacksScope,
}: Pick<TeamFinding, 'team' | 'lacksScope'>): [detail: string, fix?: string] {
  return [
    `${team.name}: ${teamLine(team)}`,
    lacksScope ? words().lacksScope(shellWord(team.name)) : rosterWarning(team),
  ]
}
