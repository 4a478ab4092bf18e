// The checks that need nothing but this machine's disk.

import { realpathSync, statSync } from 'node:fs'
import { claimed } from '../claim.ts'
import { listContacts } from '../contacts/contacts.ts'
import { identityFile, readIdentity } from '../crypto/identity.ts'
import { BridgeError } from '../errors.ts'
import { auditFolder } from '../fence/audit.ts'
import type { Scope, Surroundings } from '../fence/types.ts'
import type { Home } from '../home.ts'
import { readConcerns } from '../homes/concerns.ts'
import { AGENTS, type AgentName, readInstallation } from '../install/install.ts'
import { engineNamed } from '../responder/engines/index.ts'
import type { EngineSettings } from '../responder/settings.ts'
import { DEFAULT_SCOPE, listScopes, readScope } from '../scopes/scopes.ts'
import { surroundings } from '../scopes/surroundings.ts'
import { type Finding, guarded } from './finding.ts'

const SYNCED =
  /(?:^|[/\\])(Dropbox|OneDrive|Google ?Drive|My Drive|Mi unidad|iCloud ?Drive|Mobile Documents|CloudStorage|Nextcloud|ownCloud|Syncthing|pCloudDrive)(?:[ -][^/\\]*)?(?=[/\\]|$)/i

/** Windows has no modes: there a folder under the user's profile is private to begin with. */
function privacy(check: 'key' | 'home', path: string, mode: '600' | '700'): Finding {
  const exposed = process.platform !== 'win32' && (statSync(path).mode & 0o077) !== 0
  return exposed ? { check, ok: false, code: 'exposed', path, mode } : { check, ok: true, code: 'private', path }
}

export async function checkKey(dir: string): Promise<Finding[]> {
  if (!readIdentity(dir)) throw new BridgeError('no_identity', {})
  return [privacy('key', identityFile(dir), '600')]
}

export async function checkHome(dir: string): Promise<Finding[]> {
  const service = SYNCED.exec(realpathSync.native(dir))?.[1]
  const found = privacy('home', dir, '700')
  return [service && found.ok ? { check: 'home', ok: true, code: 'synced', path: dir, service } : found]
}

/** Other homes of this identity, and processes here that are outdated or suspended. */
export async function checkConcerns(home: Home): Promise<Finding[]> {
  const findings = (await readConcerns(home)).map(
    (concern): Finding => ({ check: 'home', ok: false, code: 'concern', concern }),
  )
  if (findings.length > 0 || (await claimed.read(home.store))) return findings
  return [{ check: 'home', ok: true, code: 'only_asks' }]
}

export async function checkStore({ store }: Home): Promise<Finding[]> {
  const path = store.file
  const verdict = await store.get<{ quick_check: string }>('PRAGMA quick_check(1)')
  if (verdict?.quick_check !== 'ok') throw new BridgeError('store_damaged', { path })
  // Another process that is stuck in a transaction shows only when we try to write.
  await store.transaction(async () => {})
  return [{ check: 'store', ok: true, code: 'store_sound', path }]
}

export async function checkScopes(home: Home, settings: EngineSettings, share?: string): Promise<Finding[]> {
  const { ours, env } = await surroundings(home)
  const around = { ours: settings.profile ? [...ours, settings.profile] : ours, env }
  const folders = (await listScopes(home.store)).flatMap((scope) =>
    scope.folders.map((path) => guarded('scope', () => checkFolder(scope, path, around))),
  )
  if (share !== undefined) {
    folders.push(
      guarded('scope', async () => [
        { check: 'scope', ok: true, code: 'folder', scope: null, audit: await auditFolder(share, around) },
      ]),
    )
  }
  const findings = (await Promise.all(folders)).flat()
  const askers = (await listContacts(home.store)).filter(({ asksMe }) => asksMe === 'approved')
  for (const name of new Set(askers.map(({ scope }) => scope ?? DEFAULT_SCOPE))) {
    if (!engineNamed(settings.engine).answer || (await readScope(home.store, name))) continue
    findings.push({ check: 'scope', ok: false, code: 'trouble', settings, trouble: { code: 'no_scope', detail: name } })
  }
  return findings.length > 0 ? findings : [{ check: 'scope', ok: true, code: 'nothing_shared' }]
}

async function checkFolder({ name, personal, pins }: Scope, path: string, around: Surroundings): Promise<Finding[]> {
  // One that is shared by a ref need not be on disk.
  if (pins?.some((pin) => pin.folder === path && pin.files === 'ref'))
    return [{ check: 'scope', ok: true, code: 'folder', scope: name, audit: { folder: path, warnings: [] } }]
  const audit = personal ? { folder: realpathSync.native(path), warnings: [] } : await auditFolder(path, around)
  return audit.folder === path
    ? [{ check: 'scope', ok: true, code: 'folder', scope: name, audit }]
    : [{ check: 'scope', ok: false, code: 'folder_moved', scope: name, path }]
}

export async function checkRegistrations(home: Home): Promise<Finding[]> {
  const checks = AGENTS.map((agent) => guarded('mcp', async () => checkRegistration(home, agent)))
  const findings = (await Promise.all(checks)).flat()
  return findings.length > 0 ? findings : [{ check: 'mcp', ok: true, code: 'no_agent' }]
}

/** Someone who only answers needs none, so the one failure is a server that no longer starts this program and home. */
function checkRegistration(home: Home, agent: AgentName): Finding[] {
  const { present, parts } = readInstallation(home, agent)
  const part = parts.find(({ state }) => state !== 'current') ?? parts[0]
  if (!part || (!present && part.state === 'missing')) return []
  return [
    { check: 'mcp', ok: !(part.part === 'server' && part.state === 'stale'), code: 'registration', agent, ...part },
  ]
}
