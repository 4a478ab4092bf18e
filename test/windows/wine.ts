// Windows' own build of Node, under Wine, running the packed tarball. It needs wine, micromamba and npm's registry.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { afterAll } from 'vitest'
import { folder } from '../support/files.ts'

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
const { username, homedir } = userInfo()
const prefix = join(folder(), 'prefix')
const drive = join(prefix, 'drive_c')

/** The user's folder, as Windows spells it. */
export const PROFILE = `C:\\users\\${username}`
const NODE = 'C:\\node\\node.exe'
const BIN = `${PROFILE}\\AppData\\Roaming\\npm\\node_modules\\agentbridge\\bin\\agentbridge.js`

/** Built from nothing. With Mono and Gecko off, Wine does not offer to download them. */
const WINE = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  LANG: 'C.UTF-8',
  WINEPREFIX: prefix,
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree=;mshtml=',
  AGENTBRIDGE_LANG: 'en',
}

/** Where a path on drive C: lies on this machine. */
export const onLinux = (path: string) => join(drive, ...path.split('\\').slice(1))

export function writeFiles(top: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(onLinux(top), path)), { recursive: true })
    writeFileSync(join(onLinux(top), path), content)
  }
}

const wineTool = (...args: string[]) => once(spawn(args[0], args.slice(1), { env: WINE, stdio: 'ignore' }), 'exit')

async function installPackage() {
  // The package managers keep their own settings and caches, but not what `npm run` says of this checkout.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(userconfig|cache)$)/.test(name))
  const env = { ...Object.fromEntries(inherited), HOME: homedir }
  const tool = (cwd: string, command: string, ...args: string[]) => promisify(execFile)(command, args, { cwd, env })
  const [packed, installed] = [folder(), onLinux(`${PROFILE}\\AppData\\Roaming\\npm`)]
  mkdirSync(installed, { recursive: true })
  writeFileSync(join(installed, 'package.json'), '{}')
  await tool(packed, 'npm', 'pack', '--ignore-scripts', ROOT)
  const tarball = join(packed, readdirSync(packed)[0])
  await Promise.all([
    tool(installed, 'npm', 'install', '--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit', tarball),
    tool(
      drive,
      'micromamba',
      'create',
      '-qy',
      '-p',
      join(drive, 'node'),
      '--platform',
      'win-64',
      '-c',
      'conda-forge',
      'nodejs=22',
    ),
  ])
}

export async function installWindows() {
  afterAll(() => wineTool('wineserver', '--kill'))
  await wineTool('wineboot', '--init')
  // Otherwise Wine's services would start again for each command.
  await wineTool('wineserver', '--kill')
  await wineTool('wineserver', '--persistent')
  await wineTool('winecfg', '-v', 'win10')
  await installPackage()
}

/** Starts the installed command. Under Wine, node.exe can write to files but not to a pipe. */
export function startOnWindows(cwd: string, ...args: string[]) {
  const paths = ['stdout', 'stderr'].map((name) => join(folder(), name))
  const streams = paths.map((path) => openSync(path, 'w'))
  const child = spawn('wine', [NODE, BIN, ...args], { env: WINE, cwd: onLinux(cwd), stdio: ['ignore', ...streams] })
  for (const stream of streams) closeSync(stream)
  const ended = once(child, 'exit').then(([code]) => {
    const [stdout, stderr] = paths.map((path) => readFileSync(path, 'utf8'))
    return { code, stdout, stderr }
  })
  return { child, ended }
}

/** Runs it to its end with `--json`, and gives what it printed, or else its error. */
export async function onWindows(cwd: string, ...args: string[]) {
  const { stdout, stderr } = await startOnWindows(cwd, '--json', ...args).ended
  if (!stdout) throw new Error(`agentbridge ${args.join(' ')}: ${stderr}`)
  return JSON.parse(stdout)
}
