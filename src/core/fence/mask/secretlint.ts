// Runs secretlint's rules directly: its core obeys `secretlint-disable` in the text, and its profiler keeps a record of
// every run for ever, which a responder cannot afford.
import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { Span } from './values.ts'

/** Our own rules cover these more widely, and report the value alone. */
const REPLACED = /-(?:filter-comments|basicauth|database-connection-string|privatekey|gcp)$/
const REPLACED_MESSAGES = ['AWSSecretAccessKey', 'Npmrc_authToken', 'PackageJSON_xOauthToken']

const tokenRules = rules.filter((rule) => !REPLACED.test(rule.meta.id))

export async function tokenSpans(content: string): Promise<Span[]> {
  const spans: Span[] = []
  const context = {
    createTranslator: () => (id: string) => id,
    report({ message, range: [start, end] }: { message: string; range: [number, number] }): void {
      if (!REPLACED_MESSAGES.includes(message) && !/x{12}/i.test(content.slice(start, end)))
        spans.push({ kind: 'token', start, end })
    },
  }
  const source = { content, contentType: 'text', filePath: '', ext: '' }
  for (const rule of tokenRules)
    await rule.create(context as never, { enableIDScanRule: true } as never).file?.(source as never)
  return spans
}
