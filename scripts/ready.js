// Installs and builds whatever is missing, so that every npm script works on a fresh clone.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0

function run(command, ...args) {
  // Progress goes to stderr: `npm pack --json` and `npm start -- … --json` own stdout.
  const options = { cwd: root, stdio: ['ignore', 2, 2] }
  // On Windows npm is a .cmd launcher, which only a shell can start.
  const { status } =
    command === 'npm'
      ? spawnSync([command, ...args].join(' '), { ...options, shell: true })
      : spawnSync(command, args, options)
  if (status !== 0) process.exit(status ?? 1)
}

// A global install from a git URL runs this without the development packages.
if (!existsSync(join(root, 'node_modules/rolldown'))) {
  run('npm', 'ci', '--global=false', '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error')
}

const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path))
const inputs = [...sources, 'package-lock.json', 'package.json', 'scripts/build.js', 'scripts/licences.js']
if (inputs.some((path) => changed(path) > changed('dist/main.js'))) run(process.execPath, 'scripts/build.js')
