import { cpSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'
import { licenceNotices } from './licences.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const src = join(root, 'src')
const dist = join(root, 'dist')

/** A file named `…-thread.ts` or `…-child.ts` runs on its own, so it is built as `dist/<its name>.js`. */
const workers = readdirSync(src, { recursive: true })
  .filter((path) => /-(thread|child)\.ts$/.test(path))
  .map((path) => join(src, path))

/**
 * Node pays for each file that it loads, so code that is mostly used together shares one. Each takes these modules and
 * all that they import, less what an earlier one took.
 */
const TOGETHER = {
  start: [
    'commands/run.ts',
    'commands/channels/post.ts',
    'commands/asking/contacts.ts',
    'core/channels/post.ts',
    'core/api/messages-listening.ts',
  ],
  mask: ['core/fence/mask/secrets.ts'],
  contacts: ['core/api/contacts.ts', 'core/contacts/profile.ts', 'core/courier/seen.ts', 'core/responder/duty.ts'],
  tickets: ['core/api/tickets.ts', 'core/teams/membership.ts', 'core/homes/claim.ts', 'core/homes/narrowing.ts'],
  channels: ['core/channels/membership.ts', 'core/channels/arrivals.ts', 'core/api/peers.ts'],
  cases: ['core/cases/versions.ts'],
  relays: ['core/relays/pool.ts', 'core/relays/probe.ts'],
  courier: ['core/courier/courier.ts', 'core/handlers.ts'],
}
const groups = Object.entries(TOGETHER).map(([name, paths]) => {
  // This throws for a module that has moved, which would otherwise only make the command slower.
  const files = paths.map((path) => realpathSync(join(src, path)))
  return { name, test: (id) => files.includes(id) }
})

const options = {
  cwd: root,
  platform: 'node',
  // A module in a shared file may still be imported lazily, since its importer need not know that.
  checks: { ineffectiveDynamicImport: false },
  transform: {
    target: 'node20',
    // write-file-atomic names its drafts after __filename, which an ES module lacks.
    define: { 'process.env.NODE_ENV': '"production"', __filename: 'import.meta.url' },
  },
  // Its main entry requires files by a computed name, which no bundler can follow.
  resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
  external: [
    // These load files from their own folders, so they are all that a user installs. The rest are devDependencies.
    'sqlite3',
    'tiny-secp256k1',
    '@vscode/ripgrep',
    'clipboardy',
    'unpdf',
    // Optional, and not installed.
    'react-devtools-core',
    'bufferutil',
    'utf-8-validate',
  ],
}
// Names stay, so that a stack trace can be read. Node reads ASCII faster than UTF-8.
const output = { dir: dist, minify: { mangle: false }, comments: false, charset: 'ascii' }

rmSync(dist, { recursive: true, force: true })
// Apart, since whatever the command shared with a worker would be one more chunk to load.
const builds = await build([
  { ...options, input: 'src/main.ts', output: { ...output, codeSplitting: { groups } } },
  { ...options, input: workers, output: { ...output, chunkFileNames: 'worker-[hash].js' } },
])
const modules = builds.flatMap((each) => each.output).flatMap((chunk) => chunk.moduleIds)
const inputs = modules.map((path) => relative(root, path).replaceAll(sep, '/'))
// PDFs in Chinese, Japanese and Korean need pdf.js's character maps, which unpdf leaves out.
cpSync(join(root, 'node_modules/pdfjs-dist/cmaps'), join(dist, 'cmaps'), { recursive: true })
writeFileSync(join(dist, 'LICENSES.txt'), licenceNotices(root, inputs))
