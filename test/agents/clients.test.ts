// A client that we do not otherwise drive, from its makers' npm package.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { ASKING_TOOLS } from '../../src/mcp/asking.ts'
import { CHANNEL_TOOLS } from '../../src/mcp/channels.ts'
import { agentEnv, installPackage } from '../support/agents.ts'
import { json } from '../support/command.ts'
import { folder } from '../support/files.ts'

const SETTINGS = `{
  // Mine
  "security": { "auth": { "selectedType": "gemini-api-key" }, "folderTrust": { "enabled": false } },
  "privacy": { "usageStatisticsEnabled": false }
}`

/** Answers every request with one word, and keeps what it was sent. As a proxy, it refuses all else. */
async function scriptedGemini() {
  const bodies: string[] = []
  const reply = { candidates: [{ content: { role: 'model', parts: [{ text: 'Done.' }] }, finishReason: 'STOP' }] }
  const server = createServer(async (request, response) => {
    bodies.push(await text(request))
    const streams = request.url?.includes('stream')
    response.writeHead(200, { 'content-type': streams ? 'text/event-stream' : 'application/json' })
    response.end(streams ? `data: ${JSON.stringify(reply)}\n\n` : JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const url = `http://127.0.0.1:${server.address().port}`
  const env = {
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: 'scripted',
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: '127.0.0.1',
  }
  return { bodies, env }
}

test('Gemini CLI offers its model every one of our tools, and the skill', async () => {
  const program = join(installPackage('gemini', '@google/gemini-cli', '0.72.0'), 'node_modules/.bin/gemini')
  const model = await scriptedGemini()
  const user = folder({ '.gemini/settings.json': SETTINGS })
  const env = { ...agentEnv(), HOME: user, USERPROFILE: user, ...model.env }
  expect((await json({ dir: folder(), env }, 'install', 'gemini')).installed).toBe(true)
  const args = ['--model', 'gemini-2.5-flash', '--approval-mode', 'yolo', '--prompt', 'List your tools']
  const running = promisify(execFile)(program, args, { env, cwd: folder(), timeout: 300_000 })
  running.child.stdin.end()
  expect((await running).stdout).toContain('Done.')
  const request = model.bodies.find((body) => body.includes('functionDeclarations')) ?? '{}'
  const offered = JSON.parse(request).tools.flatMap((each) => each.functionDeclarations.map(({ name }) => name))
  for (const { definition } of [...ASKING_TOOLS, ...CHANNEL_TOOLS]) expect(offered.join()).toContain(definition.name)
  expect(request).toContain('agentbridge/SKILL.md')
})
