// Module hooks that let a benchmark import the TypeScript source and the tests' helpers as they are.
import { readFileSync } from 'node:fs'
import { transformSync } from 'rolldown/utils'

export function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context)
  const { code } = transformSync(url, readFileSync(new URL(url), 'utf8'), { target: 'node20' })
  return { format: 'module', shortCircuit: true, source: code }
}
