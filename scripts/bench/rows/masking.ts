// MASKING_CORPUS names folders of real source, separated as in PATH. The default is this project's node_modules.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { findSecrets } from '../../../src/core/fence/mask/secrets.ts'
import { packagePath } from '../../../src/core/package.ts'
import { atMost, medians, type Row, round } from '../harness.ts'

const LINES = 500_000
const MAX_FILE = 300_000
const SOURCE = /\.(?:[cm]?[jt]sx?|py|rs|go|java|kt|cs|rb|php|p[lm]|[ch]|[ch]pp|sh|sql|md|json|ya?ml|toml|xml)$/

/** Files from all over a folder, in an order that is the same on each run. */
function filesIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => SOURCE.test(path))
  const placed = paths.sort().map((path, index) => ({ path: join(folder, path), place: (index * 0.618_033_988_7) % 1 }))
  return placed.sort((one, other) => one.place - other.place).map(({ path }) => path)
}

async function maskedLines(): Promise<Row> {
  const folders = (process.env.MASKING_CORPUS ?? packagePath('node_modules')).split(delimiter)
  let [total, masked] = [0, 0]
  for (const folder of folders) {
    const goal = total + LINES / folders.length
    for (const path of filesIn(folder)) {
      const stats = statSync(path, { throwIfNoEntry: false })
      if (total >= goal) break
      if (!stats?.isFile() || stats.size > MAX_FILE) continue
      const text = readFileSync(path, 'utf8')
      total += text.split('\n').length
      masked += new Set((await findSecrets(text, path)).map(({ line }) => line)).size
    }
  }
  const rate = (masked / total) * 10_000
  return {
    work: `Lines with a mask in ${total.toLocaleString('en')} lines of real source, true secrets included`,
    ours: `${masked} lines`,
    result: `${round(rate)} in 10,000`,
    target: 'under 1 in 10,000',
    met: rate < 1,
  }
}

async function columnOfSecrets(): Promise<Row> {
  const sheet = (rows: number): string => `user,notes,password\n${'ana,"main, site",pumpkin\n'.repeat(rows)}`
  const [large, small] = [sheet(100_000), sheet(10_000)]
  const [ours, tenth] = await medians(
    3,
    () => findSecrets(large, 'a.csv'),
    () => findSecrets(small, 'a.csv'),
  )
  return atMost(12, 'Masking a column of 100,000 passwords', ours, '10,000', tenth)
}

export default async function masking(): Promise<Row[]> {
  return [await maskedLines(), await columnOfSecrets()]
}
