import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { licenceNotices } from './licences.js'

const root = new URL('..', import.meta.url)

const src = fileURLToPath(new URL('src', root))
const sources = readdirSync(src, { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => join(src, path))

/** A file named `…-thread.ts` or `…-child.ts` runs on its own, so it is built as `dist/<its name>.js`. */
const workers = sources.filter((path) => /-(thread|child)\.ts$/.test(path))

/** What every command loads, and what the commands that agents and scripts run most often do. */
const START = ['commands/run.ts', 'commands/channels/post.ts', 'commands/asking/contacts.ts', 'core/channels/post.ts']

/**
 * esbuild makes a chunk for each set of lazy modules that share code, and Node pays for each file. Here each lazy import
 * goes through a stub that also imports all of START, so that code is a few chunks instead of fifty.
 */
const sharedStart = {
  name: 'shared start',
  setup({ onResolve, onLoad }) {
    const imports = START.map((path) => `import ${JSON.stringify(join(src, path))}\n`).join('')
    onResolve({ filter: /^\..*\.tsx?$/ }, ({ path, kind, resolveDir }) => {
      if (kind === 'dynamic-import') return { path: relative(src, join(resolveDir, path)), namespace: 'lazy' }
    })
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `${imports}export * from ${JSON.stringify(join(src, path))}`,
      resolveDir: src,
    }))
    onLoad({ filter: /[/\\]src[/\\]main\.ts$/, namespace: 'file' }, ({ path }) => ({
      contents: imports + readFileSync(path, 'utf8'),
      loader: 'ts',
    }))
  },
}

/** zod's messages in sixty other languages are never shown, and were a third of all that the courier loads. */
const englishZod = {
  name: 'zod in English',
  setup({ onLoad }) {
    onLoad({ filter: /[/\\]zod[/\\]v4[/\\]locales[/\\]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js'",
    }))
  },
}

const options = {
  absWorkingDir: fileURLToPath(root),
  outdir: 'dist',
  entryNames: '[name]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  // write-file-atomic names its drafts after __filename, which an ES module lacks.
  define: { 'process.env.NODE_ENV': '"production"', __filename: 'import.meta.url' },
  // Its main entry requires files by a computed name, which no bundler can follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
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
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
}

rmSync(new URL('dist', root), { recursive: true, force: true })
// Apart, since whatever the command shared with a worker would be one more chunk to load.
const builds = await Promise.all([
  build({ ...options, entryPoints: ['src/main.ts'], plugins: [sharedStart, englishZod] }),
  build({ ...options, entryPoints: workers, chunkNames: 'worker-[hash]' }),
])
const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))
// PDFs in Chinese, Japanese and Korean need pdf.js's character maps, which unpdf leaves out.
cpSync(new URL('node_modules/pdfjs-dist/cmaps', root), new URL('dist/cmaps', root), { recursive: true })
writeFileSync(new URL('dist/LICENSES.txt', root), licenceNotices(fileURLToPath(root), inputs))
