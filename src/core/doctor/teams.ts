import type { Home } from '../home.ts'
import { readScope } from '../scopes/scopes.ts'
import { type TeamView, viewTeam } from '../teams/overview.ts'
import { isActive } from '../teams/states.ts'
import { listTeams } from '../teams/teams.ts'

export interface TeamFinding {
  readonly check: 'team'
  readonly code: 'team'
  readonly ok: boolean
  readonly team: TeamView
  /** The scope that the team gets has been removed. */
  readonly lacksScope: boolean
}

/** A team fails if its questions go unanswered: its roster has run out, or its scope is gone. */
export async function checkTeams(home: Home): Promise<TeamFinding[]> {
  const findings: TeamFinding[] = []
  for (const stored of (await listTeams(home.store)).filter(isActive)) {
    const team = await viewTeam(home, stored)
    const lacksScope = team.scope !== null && !(await readScope(home.store, team.scope))
    findings.push({ check: 'team', code: 'team', ok: team.roster !== 'expired' && !lacksScope, team, lacksScope })
  }
  return findings
}
