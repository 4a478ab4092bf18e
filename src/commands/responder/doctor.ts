import { diagnose, type Finding } from '../../core/api/doctor.ts'
import { describeFinding, doctorWords } from '../../i18n/doctor.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'

interface Options {
  readonly profile?: string
  readonly share?: string
  readonly offline?: boolean
  readonly json?: boolean
}

const LABEL_WIDTH = 8

export async function doctor(cli: Cli, { profile, share, offline, json }: Options): Promise<number> {
  const words = doctorWords()
  const { signal } = cli
  const onFinding = (finding: Finding): void => {
    if (json) return
    const { check, ok, detail, fix } = describeFinding(finding)
    const line = `${ok ? (fix ? '!' : '✓') : '✗'} ${words.checks[check].padEnd(LABEL_WIDTH)} ${detail}`
    cli.print(null, fix ? `${line}\n${' '.repeat(LABEL_WIDTH + 3)}${fix}` : line)
    cli.progress(words.checking)
  }
  const findings = await cli.home().then(
    (home) => diagnose(home, { profile, share, offline, onFinding, signal }),
    (error) => {
      const finding: Finding = { check: 'store', ok: false, code: 'error', error }
      onFinding(finding)
      return [finding]
    },
  )
  if (signal.aborted) return EXIT.failed
  const failed = findings.filter(({ ok }) => !ok).length
  cli.print(findings.map(describeFinding), `\n${words.summary(failed)}`)
  return failed > 0 ? EXIT.failed : EXIT.done
}
