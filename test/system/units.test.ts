import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import which from 'which'
import { carry, ownVariables } from '../../src/core/install/service/environment.ts'
import { managerFor } from '../../src/core/install/service/service.ts'
import { folder } from '../support/files.ts'

const has = (program) => process.platform !== 'win32' && Boolean(which.sync(program, { nothrow: true }))
const AWKWARD = `a b %h 100% $HOME \${X} "q" it's & <x> ; \\n ñ`

function written(platform, job) {
  const manager = managerFor(
    { dir: folder(), env: { HOME: folder(), LOCALAPPDATA: folder(), USERNAME: 'R&D' } },
    platform,
  )
  const files = manager.files(job)
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
  }
  return { ...manager, contents: Object.values(files) }
}

const python = (code, path) => JSON.parse(execFileSync('python3', ['-c', code, path], { encoding: 'utf8' }))

describe.skipIf(!has('systemd-analyze'))('systemd', () => {
  test.each(['a b %h $HOME & ñ', AWKWARD])('verifies the unit, and reads back a program in %s', (name) => {
    const node = join(folder(), name)
    symlinkSync(process.execPath, node)
    const { path } = written('linux', { words: [node, AWKWARD, 'run'], env: { ODD: AWKWARD } })
    const verify = (level) =>
      spawnSync('systemd-analyze', ['verify', '--user', path], {
        env: { PATH: process.env.PATH, HOME: folder(), XDG_RUNTIME_DIR: folder(), SYSTEMD_LOG_LEVEL: level },
        encoding: 'utf8',
      })
    expect(verify('notice')).toMatchObject({ status: 0, stderr: '' })

    const { stdout } = verify('debug')
    expect(stdout).toContain(`Environment: ODD=${AWKWARD}\n`)
    expect(stdout).toContain('Restart: always')
    // It prints the command as a shell would take it.
    const line = /Command Line: (.*)/.exec(stdout)?.[1]
    const words = execFileSync('/bin/sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    expect(words.trim().split('\n').slice(-3)).toEqual([node, AWKWARD, 'run'])
  })
})

test.skipIf(!has('python3'))('a property list parser reads back the launch agent', () => {
  const job = { words: [`/${AWKWARD}/node`, AWKWARD], env: { ODD: AWKWARD } }
  const { path, name } = written('darwin', job)
  expect(python('import json,plistlib,sys;print(json.dumps(plistlib.load(open(sys.argv[1],"rb"))))', path)).toEqual({
    Label: name,
    ProgramArguments: job.words,
    EnvironmentVariables: job.env,
    RunAtLoad: true,
    KeepAlive: true,
  })
})

test.skipIf(!has('python3'))(
  'an XML parser reads back the task, which has no time limit and names no path of the owner',
  () => {
    const { path, name } = written('win32', { words: [], env: {} })
    const code = `import json,sys,xml.etree.ElementTree as x
print(json.dumps({e.tag.split('}')[1]: e.text for e in x.parse(sys.argv[1]).iter()}))`
    expect(python(code, path)).toMatchObject({
      UserId: 'R&D',
      ExecutionTimeLimit: 'PT0S',
      StopIfGoingOnBatteries: 'false',
      Command: '%SystemRoot%\\System32\\cmd.exe',
      Arguments: `/d /v:off /c .\\${name}.cmd`,
      WorkingDirectory: '%LOCALAPPDATA%\\agentbridge',
    })
  },
)

test("the task's batch file escapes what cmd would read", () => {
  const words = ['C:\\Program Files (x86)\\node.exe', "C:\\R&D\\%TEMP%\\it's $5 ñ", 'D:\\']
  const { contents } = written('win32', { words, env: { PATH: '"C:\\a&b";C:\\50%^' } })
  expect(contents[1].split('\r\n').slice(2)).toEqual([
    'set PATH=^"C:\\a^&b^";C:\\50%%^^',
    `"C:\\Program Files (x86)\\node.exe" "C:\\R&D\\%%TEMP%%\\it's $5 ñ" "D:\\\\" "--detach"`,
    '',
  ])
})

test.skipIf(process.platform !== 'win32')('cmd hands on the words and the variables unchanged', () => {
  const odd = "a b %TEMP% $x it's & (y) ^ ! ñ\\"
  const script = join(
    folder({ 'show.js': 'console.log(JSON.stringify([process.argv[2], process.env.ODD]))' }),
    'show.js',
  )
  const { path, name } = written('win32', { words: [process.execPath, script, odd], env: { ODD: `"${odd}"` } })
  const shown = execFileSync('cmd.exe', ['/d', '/v:off', '/c', `.\\${name}.cmd`], { cwd: dirname(path) })
  expect(JSON.parse(shown.toString())).toEqual([odd, `"${odd}"`])
})

test('the usual home has the plain name, and every other home a name of its own', () => {
  const env = { HOME: folder() }
  const names = [join(env.HOME, '.agentbridge'), folder(), folder()].map(
    (dir) => managerFor({ dir, env }, 'linux').name,
  )
  expect(names[0]).toBe('agentbridge.service')
  expect(new Set(names).size).toBe(3)
})

describe('the environment', () => {
  const bin = folder()
  const env = {
    PATH: [join(bin, '_npx', '1', 'node_modules', '.bin'), '.', bin].join(delimiter),
    AGENTBRIDGE_RELAYS: 'ws://127.0.0.1:1',
    AGENTBRIDGE_KEY_PASSWORD: 'hunter2',
    HTTPS_PROXY: 'http://ana:hunter2@/#@proxy.test:3128',
    all_proxy: 'ana:hunter2@proxy.test:1080',
    NO_PROXY: '.corp.test',
    WORMHOLE_RELAY_URL: 'ws://127.0.0.1:4000/v1',
    KUBECONFIG: '/work/kube',
    ANTHROPIC_API_KEY: 'hunter2',
    ANTHROPIC_BASE_URL: 'https://ana:hunter2@gateway.test/v1',
    AWS_REGION: 'eu-west-1',
    GOOGLE_CREDENTIALS: 'hunter2',
    CODEX_API_KEY: 'hunter2',
    GITHUB_TOKEN: 'hunter2',
  }

  test('keeps the PATH, the relays, the proxies and what moves the vault, and no secret', () => {
    const dir = folder()
    expect(carry({ dir, env }, { engine: 'claude' }).env).toEqual({
      PATH: [bin, dirname(process.execPath)].join(delimiter),
      AGENTBRIDGE_HOME: dir,
      AGENTBRIDGE_RELAYS: 'ws://127.0.0.1:1',
      HTTPS_PROXY: 'http://proxy.test:3128',
      all_proxy: 'proxy.test:1080',
      NO_PROXY: '.corp.test',
      WORMHOLE_RELAY_URL: 'ws://127.0.0.1:4000/v1',
      KUBECONFIG: '/work/kube',
      ANTHROPIC_BASE_URL: 'https://gateway.test/v1',
      AWS_REGION: 'eu-west-1',
    })
  })

  test.each([
    ['claude', ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL', 'GOOGLE_CREDENTIALS', 'HTTPS_PROXY', 'all_proxy']],
    ['codex', ['CODEX_API_KEY', 'HTTPS_PROXY', 'all_proxy']],
    ['excerpts', ['HTTPS_PROXY', 'all_proxy']],
  ])('names what %s will lack', (engine, withheld) => {
    expect(carry({ dir: folder(), env }, { engine }).withheld).toEqual(withheld)
  })

  test('names nothing that service.env supplies', () => {
    const dir = folder({ 'service.env': 'HTTPS_PROXY=x\nall_proxy=y' })
    expect(carry({ dir, env }, { engine: 'excerpts' }).withheld).toEqual([])
  })

  test.each([
    ['A=1\nB="x #y"\n'],
    ['\ufeffA=1\r\nB="x #y"\r\n'],
    ["# mine\n\n  export A = 1  \n \nB='x #y' # why"],
    [Buffer.from('\ufeffA=1\r\nB="x #y"', 'utf16le')],
  ])('service.env may be saved as %j', (content) => {
    expect(ownVariables(folder({ 'service.env': content }))).toEqual({ A: '1', B: 'x #y' })
  })

  test('a service.env in another encoding is refused', () => {
    const dir = folder({ 'service.env': Buffer.from('A=año', 'latin1') })
    expect(() => ownVariables(dir)).toThrow('service_env_unreadable')
  })
})
