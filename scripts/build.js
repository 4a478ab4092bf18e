import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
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

/** The modules that the program loads only when it needs them. */
const lazy = sources
  .filter((path) => !workers.includes(path))
  .flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(/import\(\s*'(\.[^']+)'/g)].map(([, target]) =>
      join(dirname(path), target),
    ),
  )

/**
 * esbuild makes a chunk for each set of lazy modules that share code, and Node pays for each file. With all of them
 * importing what every command loads anyway, that code is a few chunks instead of twenty.
 */
const sharedStart = {
  name: 'shared start',
  setup({ onLoad }) {
    const start = JSON.stringify(join(src, 'commands', 'run.ts'))
    onLoad({ filter: /\.tsx?$/ }, ({ path }) => {
      if (lazy.includes(path)) return { contents: `import ${start};${readFileSync(path, 'utf8')}`, loader: 'default' }
    })
  },
}

const options = {
  absWorkingDir: fileURLToPath(root),
  entryPoints: { main: 'src/main.ts', ...Object.fromEntries(workers.map((path) => [basename(path, '.ts'), path])) },
  outdir: 'dist',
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
  plugins: [sharedStart],
  metafile: true,
  logLevel: 'warning',
}

rmSync(new URL('dist', root), { recursive: true, force: true })
const { inputs } = (await build(options)).metafile
// PDFs in Chinese, Japanese and Korean need pdf.js's character maps, which unpdf leaves out.
cpSync(new URL('node_modules/pdfjs-dist/cmaps', root), new URL('dist/cmaps', root), { recursive: true })
writeFileSync(new URL('dist/LICENSES.txt', root), licenceNotices(fileURLToPath(root), Object.keys(inputs)))
