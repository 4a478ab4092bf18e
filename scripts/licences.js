// Bundled packages are not installed, so their licences must travel with the bundle.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The notices of every package that one of these files belongs to. */
export function licenceNotices(root, files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []))
  const notices = [...folders].map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), 'utf8').trim()
    const { name, version, license = 'see below', author } = JSON.parse(read('package.json'))
    const texts = readdirSync(join(root, folder))
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map(read)
    const holder = author ? `, by ${author.name ?? author}` : ''
    if (texts.length === 0) texts.push(`It ships no licence file. The standard ${license} terms apply.`)
    return [`${name} ${version} (${license})${holder}`, ...texts].join('\n\n')
  })
  return `${[...new Set(notices)].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`
}
