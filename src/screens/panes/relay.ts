import type { RelayHealth, RelayTrouble } from '../../core/api/delivery.ts'
import { relayTrouble } from '../../i18n/relays.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { startWords } from '../../i18n/start.ts'
import { type Body, quoted } from '../ui/paragraphs.ts'
import { bad, type Cell, dim, good, warn } from '../ui/text.ts'

export function troubleLines(subject: string, trouble: RelayTrouble): Body {
  const { what, fix } = relayTrouble(trouble)
  return [bad(`✗ ${subject} ${what}.`), fix]
}

export function relayMark({ connected, trouble }: RelayHealth): Cell {
  return connected ? (trouble ? warn('!') : good('●')) : trouble ? bad('✗') : dim('○')
}

export function relayLines({ url, connected, latency, trouble, detail }: RelayHealth): Body {
  if (trouble) return [...troubleLines(url, trouble), detail ? quoted(detail) : undefined]
  return [connected ? `● ${url} ${startWords().connected(latency)}` : dim(`○ ${url} ${paneWords().responder.dialling}`)]
}
