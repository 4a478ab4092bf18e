// Builds version 1.0 from git history, for `npm run test:upgrade`. It is kept until the next `npm ci`.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const COMMIT = '748eace'
const root = fileURLToPath(new URL('..', import.meta.url))
const target = join(root, 'node_modules', '.cache', 'agentbridge-1.0')

if (!existsSync(join(target, 'dist', 'LICENSES.txt'))) {
  rmSync(target, { recursive: true, force: true })
  mkdirSync(target, { recursive: true })
  const archive = execFileSync('git', ['archive', COMMIT], { cwd: root, maxBuffer: 2 ** 26 })
  execFileSync('tar', ['-x'], { cwd: target, input: archive })
  execFileSync(process.execPath, ['scripts/ready.js'], { cwd: target, stdio: 'inherit' })
}
