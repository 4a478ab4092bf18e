import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { userFolder } from '../../platform.ts'

/** Volta, asdf and mise start an agent through a shim, which needs to know where they keep it. */
const SHIMS = /^(VOLTA_HOME|(ASDF|MISE)_(\w+_)?(DIR|FILE|VERSION))$/

const SYSTEM = [
  SHIMS,
  /^(PATH|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|TMPDIR|TEMP|TMP|DBUS_SESSION_BUS_ADDRESS|XDG_((CONFIG|DATA)_HOME|RUNTIME_DIR))$/i,
  /^(USERPROFILE|USERNAME|HOMEDRIVE|HOMEPATH|(LOCAL)?APPDATA|PROGRAM(DATA|FILES)|SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT)$/i,
  /^((HTTPS?|ALL)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i,
]

/** The variables that any program needs, and the `wanted` ones. Everything else is left behind. */
export function passOn(env: NodeJS.ProcessEnv, wanted: readonly string[]): Record<string, string> {
  const kept = Object.entries(env).filter(
    (entry): entry is [string, string] =>
      typeof entry[1] === 'string' && (wanted.includes(entry[0]) || SYSTEM.some((pattern) => pattern.test(entry[0]))),
  )
  // A proxy must never see our tools' token, or what they read.
  const direct = [env.no_proxy ?? env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',')
  return { ...Object.fromEntries(kept), NO_PROXY: direct, no_proxy: direct }
}

/** Under another HOME a version manager's shim would find nothing, so these name the owner's folders outright. */
export function versionManagers(env: NodeJS.ProcessEnv): Record<string, string> {
  const home = userFolder(env)
  const folders = existing({
    VOLTA_HOME: join(home, '.volta'),
    ASDF_DATA_DIR: join(home, '.asdf'),
    MISE_DATA_DIR: join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'mise'),
    MISE_CONFIG_DIR: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'mise'),
  })
  const pins = join(home, '.tool-versions')
  const pinned = existsSync(pins) ? [...readFileSync(pins, 'utf8').matchAll(/^([\w-]+)[ \t]+(\S+)/gm)] : []
  const versions = pinned.map(([, tool = '', version]) => [
    `ASDF_${tool.toUpperCase().replaceAll('-', '_')}_VERSION`,
    version,
  ])
  const named = Object.entries(env).filter(([name]) => SHIMS.test(name))
  return { ...folders, ...Object.fromEntries([...versions, ...named]) }
}

/** The same for the cloud providers' own logins. */
export function cloudLogins(env: NodeJS.ProcessEnv): Record<string, string> {
  const home = userFolder(env)
  return existing({
    AWS_CONFIG_FILE: join(home, '.aws', 'config'),
    AWS_SHARED_CREDENTIALS_FILE: join(home, '.aws', 'credentials'),
    AZURE_CONFIG_DIR: join(home, '.azure'),
    CLOUDSDK_CONFIG: join(home, '.config', 'gcloud'),
  })
}

function existing(places: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(places).filter(([, path]) => existsSync(path)))
}
