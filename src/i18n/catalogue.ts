import type { Language } from '../core/api/home.ts'
import type { ErrorCode, ErrorDetails } from '../core/errors.ts'

let current: Language = 'en'

export function language(): Language {
  return current
}

export function setLanguage(next: Language): void {
  current = next
}

/** AGENTBRIDGE_LANG beats the saved choice, which beats the locale. */
export function chooseLanguage(saved: Language | null, env: NodeJS.ProcessEnv): Language {
  const locale = (): string =>
    env.LC_ALL || env.LC_MESSAGES || env.LANG || Intl.DateTimeFormat().resolvedOptions().locale
  return /^\s*es/i.test(env.AGENTBRIDGE_LANG || saved || locale()) ? 'es' : 'en'
}

/** The sentences of one area. The Spanish must have every key and argument of the English, or it does not compile. */
export function catalogue<Words>(en: Words, es: NoInfer<Words>): () => Words {
  return () => (current === 'es' ? es : en)
}

/** For each code: what happened, and what to do next. */
export type ErrorWords<Code extends ErrorCode> = {
  readonly [Each in Code]: (details: ErrorDetails[Each]) => readonly [message: string, hint: string]
}

export function errorCatalogue<Code extends ErrorCode>(
  en: ErrorWords<Code>,
  es: NoInfer<ErrorWords<Code>>,
): () => ErrorWords<Code> {
  return catalogue(en, es)
}

export function plural(count: number, one: string, many: string): string {
  return `${count} ${count === 1 ? one : many}`
}
