// The demo's team: one member asks, one shares the folder with the answer, and two have nothing to say.
import { existsSync } from 'node:fs'
import { cp } from 'node:fs/promises'
import { join, parse } from 'node:path'
import { approveAll } from '../api/contacts.ts'
import { applyScopePlan, planScopeChange, type ScopeChange } from '../api/sharing.ts'
import { createTeam, joinTeam, showTeam } from '../api/teams.ts'
import { hasCode } from '../errors.ts'
import type { Scope } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { packagePath } from '../package.ts'
import { fenceOver } from '../scopes/fences.ts'
import { DEFAULT_SCOPE } from '../scopes/scopes.ts'
import { type DemoStage, handOver } from './stage.ts'

export const DEMO_TEAM = 'shop'
const ABOUT_OUR_DOCS = 'What can a relay see of my messages?'

/** What the members who will pass share. */
const BYSTANDERS = {
  billing: '# Invoices\n\nInvoices close on the last Friday of the month. Refunds take five working days.\n',
  design: '# Brand\n\nThe logo is navy on white, and never smaller than 24 pixels.\n',
}

export interface DemoOptions {
  /** By default, this package's own docs. */
  readonly folder?: string
  readonly engine?: string
  /** Words a question about one of the folder's files, or about the folder if it is empty. */
  askAbout(name?: string): string
}

export interface DemoTeam {
  readonly knower: Home
  readonly folder: string
  /** One that the folder can answer. */
  readonly question: string
}

export async function share(home: Home, change: Omit<ScopeChange, 'name'>): Promise<Scope> {
  const plan = await planScopeChange(home, { name: DEFAULT_SCOPE, ...change })
  await applyScopePlan(home, plan)
  return plan.scope
}

/** In a clone, with their history, so that the answer names its revision. */
async function shareOurDocs(stage: DemoStage, home: Home): Promise<Scope> {
  const docs = packagePath('docs')
  try {
    if (existsSync(packagePath('.git'))) return await share(home, { folders: [docs], history: true })
  } catch (error) {
    if (!hasCode(error, 'folder_refused', 'repository_unreadable')) throw error
  }
  // An installed package may lie in the vault, as it does under Windows' AppData.
  const copy = join(stage.root, 'docs')
  await cp(docs, copy, { recursive: true })
  return share(home, { folders: [copy] })
}

/** The one who knows is the admin. All but the asker are online when this ends. */
export async function assembleTeam(
  stage: DemoStage,
  asker: Home,
  knowerName: string,
  options: DemoOptions,
): Promise<DemoTeam> {
  const { folder, engine, askAbout } = options
  const knower = await stage.addPerson(knowerName, engine)
  const scope = await (folder === undefined ? shareOurDocs(stage, knower) : share(knower, { folders: [folder] }))
  const { link } = await createTeam(knower, DEMO_TEAM, { scope: DEFAULT_SCOPE })

  await handOver(asker, (await joinTeam(asker, link)).key, knower)
  const bystanders: Home[] = []
  for (const [name, page] of Object.entries(BYSTANDERS)) {
    const home = await stage.addPerson(name)
    await share(home, { folders: [await stage.addFolder(name, page)] })
    await handOver(home, (await joinTeam(home, link, { scope: DEFAULT_SCOPE })).key, knower)
    bystanders.push(home)
  }
  await approveAll(
    knower,
    [asker, ...bystanders].map(({ keys }) => keys.pubkey),
  )
  for (const home of [knower, ...bystanders]) await stage.bringOnline(home)
  for (const home of bystanders) await awaitMembership(home)

  const question = folder ? askAbout(await firstName(knower, scope)) : ABOUT_OUR_DOCS
  return { knower, folder: scope.folders.join(', '), question }
}

export function awaitMembership(home: Home, signal?: AbortSignal): Promise<true | undefined> {
  return home.store.until(async () => (await showTeam(home, DEMO_TEAM)).state === 'member', { signal })
}

async function firstName(home: Home, scope: Scope): Promise<string | undefined> {
  const { entries } = await (await fenceOver(home, async () => scope)).list({})
  const first =
    entries.find(({ name }) => /^readme/i.test(name)) ?? entries.find(({ kind }) => kind === 'file') ?? entries[0]
  return first && parse(first.name).name
}
