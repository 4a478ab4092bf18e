// Draws docs/dashboard.svg from the built demo, which it drives in tmux: node scripts/picture.js
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import './ready.js'

const [COLUMNS, ROWS] = [136, 40]
const [WIDTH, HEIGHT, MARGIN] = [8.4, 18, 14]
const [PAPER, INK] = ['#14171c', '#d7dce2']
const COLOURS = { 31: '#f47067', 32: '#6bc46d', 33: '#e3b341', 35: '#d2a8ff', 36: '#56c8d8', 90: '#59626e' }
/** Fonts leave gaps between box characters, so each is drawn as a line through its cell. */
const LINES = {
  '─━': 'M0 9h8.4',
  '│┃': 'M4.2 0v18',
  '╭┏': 'M8.4 9q-4.2 0-4.2 4.2V18',
  '╮┓': 'M0 9q4.2 0 4.2 4.2V18',
  '╰┗': 'M8.4 9q-4.2 0-4.2-4.2V0',
  '╯┛': 'M0 9q4.2 0 4.2-4.2V0',
  '▎': 'M1 0v18',
}

const bin = fileURLToPath(new URL('../bin/agentbridge.js', import.meta.url))
const scratch = mkdtempSync(join(tmpdir(), 'picture-'))
const env = { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch, LANG: 'C.UTF-8', AGENTBRIDGE_LANG: 'en' }
const run = (command, ...args) => execFileSync(command, args, { env, cwd: scratch, encoding: 'utf8', stdio: 'pipe' })
const tmux = (...args) => run('tmux', '-u', '-f', '/dev/null', '-S', join(scratch, 'socket'), ...args)

async function press(keys, then) {
  tmux('send-keys', ...keys)
  for (const deadline = Date.now() + 120_000; !then.test(tmux('capture-pane', '-p')); await sleep(200)) {
    if (Date.now() > deadline) throw new Error(`The demo never showed ${then}:\n${tmux('capture-pane', '-p')}`)
  }
}

async function play() {
  tmux('new', '-d', '-x', `${COLUMNS}`, '-y', `${ROWS}`, process.execPath, bin, 'demo')
  tmux('set', 'status', 'off', ';', 'resize-window', '-x', `${COLUMNS}`, '-y', `${ROWS}`)
  await press([], /1 answered · 2 passed/)
  await press(['n'], /Whoever knows/)
  await press(['Enter'], /Ask the team/)
  await press(['How do I run a relay for my team?', 'Enter'], /1 answered · 2 passed[\s\S]*answered .*How do I run/)
  const demo = readdirSync(scratch).find((name) => name.startsWith('agentbridge-demo-'))
  const command = (...args) => run(process.execPath, bin, '--home', join(scratch, demo, 'backend'), ...args)
  command('post', 'release', 'The build is green.', '--from', 'ci')
  command('approval', 'request', '--title', 'Reset the staging database')
  await press(['3'], /Reset the staging[\s\S]*release/)
  return tmux('capture-pane', '-p', '-e', '-N')
}

function restyle(style, code) {
  if (code === 0) return {}
  if (code === 39 || COLOURS[code]) return { ...style, colour: COLOURS[code] }
  const changes = {
    1: { bold: true },
    2: { dim: true },
    7: { inverse: true },
    22: { bold: false, dim: false },
    27: { inverse: false },
  }
  return { ...style, ...changes[code] }
}

function draw(text, column, row, { colour = INK, bold, dim, inverse }) {
  const [x, y] = [+(column * WIDTH).toFixed(1), row * HEIGHT]
  const length = +(text.length * WIDTH).toFixed(1)
  const line = Object.entries(LINES).find(([characters]) => characters.includes(text[0]))
  if (line) {
    const path = line[0] === '─━' ? `M0 9h${length}` : line[1]
    const stroke = `stroke="${dim ? COLOURS[90] : colour}" stroke-width="${line[0].indexOf(text[0]) ? 2 : 1}"`
    return `<path transform="translate(${x} ${y})" d="${path}" fill="none" ${stroke}/>`
  }
  const back = inverse ? `<rect x="${x}" y="${y}" width="${length + 0.5}" height="${HEIGHT}" fill="${colour}"/>` : ''
  if (!text.trim()) return back
  const escaped = text.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`)
  const look = `fill="${inverse ? PAPER : colour}"${bold ? ' font-weight="bold"' : ''}${dim ? ' opacity=".6"' : ''}`
  return `${back}<text x="${x}" y="${y + 14}" ${look}>${escaped}</text>`
}

function toSvg(screen) {
  let style = {}
  const rows = screen.split('\n').map((line, row) => {
    let column = 0
    // Word by word, so that a font of another width cannot drift.
    // biome-ignore lint/suspicious/noControlCharactersInRegex: tmux gives styles as escape sequences
    const parts = [...line.matchAll(/\x1b\[([\d;]*)m|[!-~]+| +|─+|━+|./g)].map(([text, codes]) => {
      if (codes !== undefined) {
        style = codes.split(';').map(Number).reduce(restyle, style)
        return ''
      }
      column += text.length
      return draw(text, column - text.length, row, style)
    })
    return parts.join('')
  })
  const size = `width="${Math.ceil(COLUMNS * WIDTH) + 2 * MARGIN}" height="${ROWS * HEIGHT + 2 * MARGIN}"`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img"><title>The agentbridge dashboard</title>
<rect ${size} rx="8" fill="${PAPER}"/>
<g transform="translate(${MARGIN} ${MARGIN})" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace" font-size="14">
${rows.filter(Boolean).join('\n')}
</g></svg>\n`
}

try {
  writeFileSync(new URL('../docs/dashboard.svg', import.meta.url), toSvg(await play()))
} finally {
  tmux('kill-server')
  await sleep(1000)
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
}
