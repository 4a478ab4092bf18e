// A user unit. See systemd.service(5) and systemd.syntax(7).
import { isAbsolute, join } from 'node:path'
import { userFolder } from '../../platform.ts'
import { ManagerCommand, type ServiceJob, type ServiceManager } from './manager.ts'

const quoted = (word: string): string => `"${word.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`

function unit({ words, env }: ServiceJob): string {
  // systemd takes any argument, but refuses a program whose own path has one of these.
  const line = /["'\\]/.test(words[0] ?? '') ? ['/bin/sh', '-c', 'exec "$0" "$@"', ...words] : words
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  return `[Unit]
Description=agentbridge responder
StartLimitIntervalSec=0

[Service]
# The colon turns off the expansion of variables.
ExecStart=:${line.map(quoted).join(' ')}
${variables.join('\n')}
Restart=always
RestartSec=10
# The responder stops its own engines, so that their questions go back to the queue.
KillMode=mixed

[Install]
WantedBy=default.target
`
}

export function systemd(id: string, env: NodeJS.ProcessEnv): ServiceManager {
  const systemctl = new ManagerCommand(env, 'systemctl', ['--user'])
  const { XDG_CONFIG_HOME: moved = '' } = env
  const name = `${id}.service`
  const path = join(isAbsolute(moved) ? moved : join(userFolder(env), '.config'), 'systemd', 'user', name)
  return {
    kind: 'systemd',
    name,
    path,
    files: (job) => ({ [path]: unit(job) }),
    check: () => systemctl.reaches('show-environment'),
    start() {
      // By its path, because systemd may not share this shell's XDG_CONFIG_HOME. It also reloads the units.
      systemctl.runs('enable', path)
      systemctl.runs('restart', name)
    },
    async stop() {
      systemctl.tries('stop', name)
      systemctl.tries('disable', name)
    },
  }
}
