// Module hooks that let a benchmark import the TypeScript source and the tests' helpers as they are.
import { readFileSync } from 'node:fs'
import { transformSync } from 'esbuild'

export function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context)
  const options = { loader: 'ts', target: 'node20', supported: { 'import-attributes': true }, sourcefile: url }
  return { format: 'module', shortCircuit: true, source: transformSync(readFileSync(new URL(url)), options).code }
}
