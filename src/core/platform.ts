// Where systems keep things differently.
import { homedir, tmpdir, userInfo } from 'node:os'

export function userFolder(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  return (platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir()
}

/** Where a throwaway folder can be shared. On Windows the temporary folder is in the vault. */
export function shareableTemp(platform: NodeJS.Platform = process.platform): string {
  return platform === 'win32' ? homedir() : tmpdir()
}

/** Windows spells it `Path`, which `process.env` overlooks and a copy of it does not. */
export function searchPath(env: NodeJS.ProcessEnv, platform: NodeJS.Platform = process.platform): string {
  const name = platform === 'win32' ? Object.keys(env).findLast((each) => /^path$/i.test(each)) : undefined
  return env[name ?? 'PATH'] ?? ''
}

/** A container may run under a user id that has no name. */
export function loginName(): string {
  try {
    return userInfo().username
  } catch {
    return 'anonymous'
  }
}
