// A service starts with almost none of the owner's variables. Those that it needs are written into its unit, unless
// they may be secret: any program of the owner's can read a unit, and dotfile repositories collect them.

import { existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { parseEnv } from 'node:util'
import { wholeText } from '../../decode.ts'
import { BridgeError } from '../../errors.ts'
import { PARENTS, VARIABLES } from '../../fence/gate/vault-names.ts'
import { searchPath } from '../../platform.ts'
import { type EngineSettings, engineVariables } from '../../responder/settings.ts'
import type { InstallPlace } from '../launcher.ts'
import { OUR_VARIABLES, withoutLogin } from '../variables.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    service_env_unreadable: { path: string }
  }
}

const LOCALE = /^(LANG|LC_(ALL|MESSAGES))$/
/** Without these the service's vault would miss the places that they move. */
const VAULT = [...VARIABLES, ...Object.keys(PARENTS)]
/** Of an engine's login variables, those that say where to log in, and not with what. */
const PUBLIC = [
  /_(DIR|FILE|PATH|BASE_URL|REGION|PROFILE|PROJECT(_ID)?|ORGANIZATION|MODEL|CA_CERTIFICATE)$/,
  /^CLAUDE_CODE_(USE_|SKIP_|DISABLE_EXPERIMENTAL_BETAS$|CERT_STORE$)/,
  /^VOLTA_HOME$/,
]

export interface CarriedVariables {
  readonly env: Record<string, string>
  /** Variables that this engine would use, and that were left out or lost their password. */
  readonly withheld: string[]
}

/** npx and fnm put folders on the PATH that go away. What fnm's holds lies beside Node. */
function lastingPath(path: string): string {
  const lasting = (folder: string): boolean =>
    isAbsolute(folder.replace(/^"/, '')) && !/node_modules|fnm_multishells/.test(folder)
  return [...new Set([...path.split(delimiter).filter(lasting), dirname(process.execPath)])].join(delimiter)
}

export function carry({ dir, env }: InstallPlace, settings: EngineSettings): CarriedVariables {
  // The engine may be changed later, without the service being installed again.
  const logins = engineVariables(undefined, env)
  const wanted = (name: string): boolean =>
    OUR_VARIABLES.includes(name.toUpperCase()) ||
    LOCALE.test(name) ||
    VAULT.includes(name) ||
    (logins.includes(name) && /^\w+$/.test(name) && PUBLIC.some((pattern) => pattern.test(name)))
  const kept: Record<string, string> = {}
  for (const [name, value] of Object.entries(env)) {
    if (value && wanted(name)) kept[name] = withoutLogin(name, value)
  }
  const given = ownVariables(dir)
  const needed = [...engineVariables(settings, env), ...Object.keys(kept).filter((name) => /_PROXY$/i.test(name))]
  return {
    env: { ...kept, PATH: lastingPath(searchPath(env)), AGENTBRIDGE_HOME: dir },
    withheld: needed.filter((name) => (kept[name] ?? '') !== env[name]?.trim() && !(name in given)),
  }
}

export function variablesFile(dir: string): string {
  return join(dir, 'service.env')
}

/** What the owner gives the service by hand. The file lies in the home, and so in the vault. */
export function ownVariables(dir: string): NodeJS.ProcessEnv {
  const path = variablesFile(dir)
  if (!existsSync(path)) return {}
  const text = wholeText(readFileSync(path))
  if (text === undefined) throw new BridgeError('service_env_unreadable', { path })
  // Node 20 would keep the spaces around a line as part of a name.
  return parseEnv(text.replace(/^[^\S\n]+|[^\S\n]+$/gm, '')) as NodeJS.ProcessEnv
}
