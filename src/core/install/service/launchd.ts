// A launch agent. See launchd.plist(5) and launchctl(1).
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { userFolder } from '../../platform.ts'
import { SECOND } from '../../time.ts'
import { escapeXml, ManagerCommand, type ServiceJob, type ServiceManager } from './manager.ts'

/** launchd kills a job that has not ended 20 s after it was asked to. */
const LONGEST_EXIT = 25 * SECOND

const string = (text: string): string => `<string>${escapeXml(text)}</string>`

function propertyList(label: string, { words, env }: ServiceJob): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${string(value)}`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>
    ${words.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
</dict>
</plist>
`
}

export function launchd(id: string, env: NodeJS.ProcessEnv): ServiceManager {
  const launchctl = new ManagerCommand(env, 'launchctl')
  const name = `local.${id}`
  const path = join(userFolder(env), 'Library', 'LaunchAgents', `${name}.plist`)
  const domain = `gui/${userInfo().uid}`
  const target = `${domain}/${name}`
  return {
    kind: 'launchd',
    name,
    path,
    files: (job) => ({ [path]: propertyList(name, job) }),
    check: () => launchctl.reaches('print', domain),
    start() {
      launchctl.runs('enable', target)
      launchctl.runs('bootstrap', domain, path)
    },
    async stop() {
      if (!launchctl.tries('bootout', target)) return
      // It returns before the job has gone, and until then the label cannot be used again.
      const deadline = Date.now() + LONGEST_EXIT
      while (launchctl.tries('print', target) && Date.now() < deadline) await sleep(200)
    },
  }
}
