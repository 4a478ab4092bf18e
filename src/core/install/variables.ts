// The owner's variables that every process of ours must share, though some programs start us with almost none.
import type { SettingsTable } from './json-edits.ts'

const PROXIES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY', 'NO_PROXY']

export const OUR_VARIABLES: readonly string[] = [
  'AGENTBRIDGE_RELAYS',
  'AGENTBRIDGE_LANG',
  ...PROXIES,
  ...PROXIES.map((name) => name.toLowerCase()),
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
  'WORMHOLE_RELAY_URL',
  'WORMHOLE_TRANSIT_HELPER',
]

/** A value that may be written into a file. A proxy keeps its address, so that we fail rather than go around it. */
export function withoutLogin(name: string, value: string): string {
  const isAddress = /_(PROXY|URL)$/i.test(name)
  return (isAddress ? value.replace(/^(\s*\w+:\/\/)?.*@/s, '$1') : value).trim()
}

/** Those that are set now. */
export function ourVariables(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(OUR_VARIABLES.flatMap((name) => (env[name] ? [[name, withoutLogin(name, env[name])]] : [])))
}

/** Today's values replace the saved ones, but a password that the owner has added to the same address stays. */
export function updatedVariables(saved: SettingsTable, today: SettingsTable): SettingsTable {
  const changed = Object.entries(today).filter(([name, value]) => withoutLogin(name, String(saved[name])) !== value)
  return { ...saved, ...Object.fromEntries(changed) }
}
