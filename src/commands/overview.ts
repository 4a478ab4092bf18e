import { overviewHelp } from '../i18n/help/overview.ts'

/** Every command that is not among the everyday ones. */
const BY_TOPIC = {
  asking: 'connect contacts contact ticket about',
  answering: 'setup-responder scope fence responder answer reject revoke usage',
  peers: 'pair join resume trust untrust peers identity-envelope listen',
  channels: 'post send send-file wait inbox log channels channel case report',
  agents: 'install uninstall mcp hook watch approval events service',
  machine: 'dashboard demo link whoami status config key relay completion version',
}

const LABEL_WIDTH = 11

/** What `agentbridge --help` prints. It fits one screen of 80 by 24. */
export function overview(): string {
  const { usage, about, everyday, topics, more } = overviewHelp()
  const row = (label: string, text: string): string => label.padEnd(LABEL_WIDTH) + text
  const commands = Object.entries(everyday).map(([name, text]) => row(`  ${name}`, text))
  const rest = Object.entries(BY_TOPIC).map(([topic, names]) => row(topics[topic as keyof typeof topics], names))
  return [usage, about, '', ...commands, '', ...rest, '', more, ''].join('\n')
}
