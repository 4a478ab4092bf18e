import type { Context } from '../stage.ts'
import type { Body } from '../ui/paragraphs.ts'
import { bad, bold, dim, good, warn } from '../ui/text.ts'

export async function runDoctor({ home, dialogs }: Context): Promise<undefined> {
  const [{ diagnose }, { describeFinding, doctorWords }] = await Promise.all([
    import('../../core/api/doctor.ts'),
    import('../../i18n/doctor.ts'),
  ])
  const words = doctorWords()
  const page = { title: 'doctor', size: 'full' } as const
  let lines: Body = []
  const findings = await dialogs.wait({ ...page, body: [dim(words.checking)] }, (signal, say) =>
    diagnose(home, {
      signal,
      onFinding(finding) {
        const { check, ok, detail, fix } = describeFinding(finding)
        const lead = (ok ? (fix ? warn : good) : bad)(
          `${ok ? (fix ? '!' : '✓') : '✗'} ${words.checks[check].padEnd(9)}`,
        )
        lines = [
          ...lines,
          { lead, text: detail },
          fix ? { margin: ' '.repeat(11), text: fix, tone: 'bold' } : undefined,
        ]
        say([dim(words.checking), '', ...lines])
      },
    }),
  )
  const failed = findings.filter(({ ok }) => !ok).length
  await dialogs.show({ ...page, body: [(failed > 0 ? bold : good)(words.summary(failed)), '', ...lines] })
}
