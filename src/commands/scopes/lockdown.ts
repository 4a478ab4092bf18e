import type { Lockdown } from '../../core/api/responder.ts'
import { scopeWords } from '../../i18n/scopes.ts'

export function lockdownLines(engine: string, lockdown: Lockdown | null): string[] {
  const words = scopeWords()
  if (!lockdown) return [words.noLockdown(engine)]
  const args = lockdown.args.map((arg) => (/^-./.test(arg) ? `\n    ${arg}` : ` ${arg || '""'}`))
  return [
    words.lockdown(engine),
    `  ${engine}${args.join('')}`,
    `  ${words.environment}`,
    ...Object.entries(lockdown.env).map(([name, value]) => `    ${name}=${value}`),
    ...Object.entries(lockdown.files).map(([path, content]) => `  ${path}:\n    ${content}`),
  ]
}
