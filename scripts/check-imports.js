// The rules of docs/architecture.md and docs/security.md on who may import whom.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { posix } from 'node:path'

/** Imports point down this list. */
const LAYERS = [
  ['main.ts'],
  ['screens/', 'commands/', 'mcp/'],
  ['i18n/'],
  ['core/api/', 'core/demo/'],
  ['core/status.ts'],
  ['core/bridge.ts'],
  ['core/handlers.ts'],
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
const FACES = ['screens/', 'commands/', 'mcp/']
/** They hold no state and no policy, so anything may use them. */
const HELPERS = /^core\/(errors|text|unicode|decode|time|package|platform|programs)\.ts$/

const project = process.argv[2] ?? '.'
const read = (path) => readFileSync(posix.join(project, path), 'utf8')
const layerOf = (file) => LAYERS.findIndex((layer) => layer.some((prefix) => file.startsWith(prefix)))
const faceOf = (file) => FACES.find((face) => file.startsWith(face))

/** The paths in backticks under that heading of docs/security.md. */
function readTrusted() {
  const page = existsSync(posix.join(project, 'docs/security.md')) ? read('docs/security.md') : ''
  const section = /^#+ The trusted files\n(.*?)(?=^#|$(?!\n))/ms.exec(page)?.[1] ?? ''
  return [...section.matchAll(/^(?:\||-|\d+\.) .*/gm)].flatMap(([row]) =>
    [...row.matchAll(/`(?:src\/core\/fence\/)?([\w/-]+\.ts)`/g)].map(([, path]) => `core/fence/${path}`),
  )
}

function importsOf(file, source) {
  const pattern = /(?:(?:import|export) (type )?[^'()=]*? from |import ?\(?\s*)'(\.[^']+\.tsx?)'/g
  return [...source.matchAll(pattern)].map(([, onlyTypes, path]) => ({
    target: posix.join(posix.dirname(file), path),
    onlyTypes: Boolean(onlyTypes),
  }))
}

/** Why one file must not import another, if it must not. */
function objection(file, { target, onlyTypes }, trusted) {
  const isBehindTheFace = target.startsWith('core/') && !target.startsWith('core/api/') && !HELPERS.test(target)
  if (layerOf(target) < layerOf(file)) return 'imports point down the layers'
  if (faceOf(file) && faceOf(target) && faceOf(file) !== faceOf(target)) return 'only main.ts joins the faces'
  if (faceOf(file) && isBehindTheFace) return 'a face uses only core/api'
  if (file.startsWith('i18n/') && isBehindTheFace && !onlyTypes) return 'the catalogue takes only types from the core'
  if (file.startsWith('core/fence/') && /^core\/(store|relays)\//.test(target)) return 'the fence knows only files'
  if (trusted.includes(file) && !trusted.includes(target) && !HELPERS.test(target)) return 'it is not a trusted file'
  return undefined
}

function* misplacedCode(file, source) {
  if (layerOf(file) < 0) yield `${file} belongs to no layer`
  const isOwnProcess = file.endsWith('-child.ts')
  if (file.startsWith('core/') && !isOwnProcess && /\bconsole\.|\bprocess\.(stdout|stderr)\b/.test(source))
    yield `${file} prints, but the core knows no face`
  if (faceOf(file) && /\.store\b|\{[^{}\n]*\bstore\b[^{}\n]*\}( =|:|\))/.test(source))
    yield `${file} uses the store, but it is a face`
  if (/\b(FROM|INTO|UPDATE|JOIN) outbox\b/.test(source) && !/^core\/(courier|store)\//.test(file))
    yield `${file} uses the outbox, which is the courier's`
}

function* repeatedTypes(sources) {
  const homes = new Map()
  for (const [file, source] of sources) {
    for (const [, name] of source.matchAll(/^export (?:interface|type|class) (\w+)/gm)) {
      if (homes.has(name)) yield `${file} and ${homes.get(name)} both export a type called ${name}`
      homes.set(name, file)
    }
  }
}

function* cycles(imports) {
  const visited = new Set()
  function* visit(file, trail) {
    if (trail.includes(file)) yield `cycle: ${[...trail.slice(trail.indexOf(file)), file].join(' > ')}`
    if (visited.has(file)) return
    visited.add(file)
    for (const { target } of imports.get(file) ?? []) yield* visit(target, [...trail, file])
  }
  for (const file of imports.keys()) yield* visit(file, [])
}

const files = readdirSync(posix.join(project, 'src'), { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.tsx?$/.test(file))
const sources = new Map(files.map((file) => [file, read(`src/${file}`)]))
const imports = new Map(files.map((file) => [file, importsOf(file, sources.get(file))]))
const trusted = readTrusted()

const problems = [...repeatedTypes(sources), ...cycles(imports)]
if (trusted.length === 0) problems.push('docs/security.md lists no trusted files')
for (const file of trusted) if (!sources.has(file)) problems.push(`docs/security.md lists ${file}, which is not there`)
for (const file of files) {
  problems.push(...misplacedCode(file, sources.get(file)))
  for (const each of imports.get(file)) {
    const reason = objection(file, each, trusted)
    if (reason) problems.push(`${file} must not import ${each.target}: ${reason}`)
  }
}

console.log(problems.join('\n') || `Imports are in order in ${files.length} files, ${trusted.length} of them trusted.`)
process.exitCode = problems.length ? 1 : 0
