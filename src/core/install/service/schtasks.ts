// A Windows scheduled task. A task has no environment of its own, and no way to escape a % in a path. So it names only
// a batch file, which has both. A task also keeps a console window open, so it only starts supervisor.ts and ends.
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { userFolder } from '../../platform.ts'
import { escapeXml, ManagerCommand, type ServiceJob, type ServiceManager } from './manager.ts'

/** No Windows path holds a quote. Backslashes before the closing one would escape it. */
const argument = (word: string): string => `"${word.replace(/\\+$/, '$&$&')}"`

function batchFile({ words, env }: ServiceJob): string {
  // A PATH may hold quotes, so each mark is escaped by itself.
  const variables = Object.entries(env).map(([name, value]) => `set ${name}=${value.replace(/["^&|<>()]/g, '^$&')}`)
  const lines = ['@echo off', 'chcp 65001 >nul', ...variables, [...words, '--detach'].map(argument).join(' '), '']
  return lines.join('\r\n').replaceAll('%', '%%')
}

function task(name: string, user: string): string {
  return `\ufeff<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>agentbridge responder</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><UserId>${escapeXml(user)}</UserId></LogonTrigger>
  </Triggers>
  <Principals>
    <Principal id="Owner">
      <UserId>${escapeXml(user)}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Owner">
    <Exec>
      <Command>%SystemRoot%\\System32\\cmd.exe</Command>
      <Arguments>/d /v:off /c .\\${name}.cmd</Arguments>
      <WorkingDirectory>%LOCALAPPDATA%\\agentbridge</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`
}

export function schtasks(name: string, env: NodeJS.ProcessEnv): ServiceManager {
  const tool = new ManagerCommand(env, 'schtasks')
  const folder = join(env.LOCALAPPDATA || join(userFolder(env, 'win32'), 'AppData', 'Local'), 'agentbridge')
  const path = join(folder, `${name}.xml`)
  const user = [env.USERDOMAIN, env.USERNAME || userInfo().username].filter(Boolean).join('\\')
  return {
    kind: 'schtasks',
    name,
    path,
    files: (job) => ({
      [path]: Buffer.from(task(name, user), 'utf16le'),
      [join(folder, `${name}.cmd`)]: batchFile(job),
    }),
    check: () => tool.reaches('/Query', '/?'),
    start() {
      tool.runs('/Create', '/F', '/TN', name, '/XML', path)
      tool.runs('/Run', '/TN', name)
    },
    async stop() {
      tool.tries('/End', '/TN', name)
      tool.tries('/Delete', '/F', '/TN', name)
    },
  }
}
