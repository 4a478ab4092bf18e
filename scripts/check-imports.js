// Imports point down the list in docs/architecture.md, and never form a cycle.
import { readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'

const layers = [
  ['main.ts'],
  ['screens/'],
  ['commands/'],
  ['mcp/'],
  ['i18n/'],
  ['core/api/', 'core/demo/'],
  ['core/status.ts'],
  ['core/bridge.ts'],
  ['core/doctor/'],
  ['core/install/', 'core/wake/', 'core/backup/', 'core/events/', 'core/homes/'],
  ['core/responder/'],
  ['core/cases/', 'core/approvals/', 'core/report/'],
  ['core/pairing/'],
  ['core/tickets/', 'core/channels/', 'core/teams/'],
  ['core/contacts/'],
  ['core/scopes/'],
  ['core/courier/'],
  ['core/home.ts', 'core/config.ts', 'core/claim.ts', 'core/restrictions.ts'],
  ['core/fence/'],
  ['core/relays/'],
  ['core/crypto/'],
  ['core/store/'],
  ['core/'],
]
const forbidden = [['core/fence/', /^core\/(store|relays)\//]]
const prints = /\bconsole\.|\bprocess\.(stdout|stderr)\b/

const root = process.argv[2] ?? 'src'
const layerOf = (file) => layers.findIndex((layer) => layer.some((prefix) => file.startsWith(prefix)))
const files = readdirSync(root, { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.tsx?$/.test(file))
const problems = []
const graph = new Map()

for (const file of files) {
  const source = readFileSync(posix.join(root, file), 'utf8')
  const targets = [...source.matchAll(/(?:from |import ?\(?\s*)'(\.[^']+\.tsx?)'/g)].map(([, path]) =>
    posix.join(posix.dirname(file), path),
  )
  graph.set(file, targets)
  if (layerOf(file) < 0) problems.push(`${file} belongs to no layer`)
  if (file.startsWith('core/') && prints.test(source)) problems.push(`${file} prints, but the core knows no face`)
  for (const target of targets) {
    const banned = forbidden.some(([from, to]) => file.startsWith(from) && to.test(target))
    if (banned || layerOf(target) < layerOf(file)) problems.push(`${file} must not import ${target}`)
  }
}

const visited = new Set()
function visit(file, trail) {
  if (trail.includes(file)) problems.push(`cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' > ')}`)
  if (visited.has(file)) return
  visited.add(file)
  for (const target of graph.get(file) ?? []) visit(target, [...trail, file])
}
for (const file of files) visit(file, [])

console.log(problems.join('\n') || `Imports are in order in ${files.length} files.`)
process.exitCode = problems.length ? 1 : 0
