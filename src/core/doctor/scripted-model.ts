// A stand-in for both vendors' APIs on loopback, which lets a real engine run at no cost in tokens.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { chatApi, type ModelApi, type ModelRequest, messagesApi, responsesApi, type Turn } from './model-apis.ts'

export type { Call, ModelRequest, Turn } from './model-apis.ts'

export type Script = (request: ModelRequest) => Turn | Promise<Turn>

export interface ScriptedModel {
  /** Its base for OpenAI's APIs. */
  readonly url: string
  /** Points both agents here with dummy keys, and sends whatever else they might dial to a proxy that refuses it. */
  readonly env: Readonly<Record<string, string>>
  /** Everything that reached the model, in order. */
  readonly requests: ModelRequest[]
  close(): Promise<void>
}

const APIS: Readonly<Record<string, ModelApi>> = {
  '/v1/messages': messagesApi,
  '/v1/responses': responsesApi,
  '/v1/chat/completions': chatApi,
}

/** Plays these turns in each conversation, and then has nothing more to say. */
export function inOrder(...turns: Turn[]): Script {
  return ({ turn }) => turns[turn] ?? { text: 'Done.' }
}

export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = []
  const answer = async (incoming: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const api = incoming.method === 'POST' && APIS[incoming.url?.split('?')[0] ?? '']
    if (!api) return response.writeHead(404).end()
    const request = api.parse(await text(incoming))
    requests.push(request)
    const turn = await script(request)
    if ('status' in turn) {
      const headers = { 'content-type': 'application/json', ...turn.headers }
      return response.writeHead(turn.status, headers).end(JSON.stringify({ type: 'error', error: turn.error }))
    }
    const events = api
      .stream(request, turn)
      .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''))
  }
  const server = createServer((incoming, response) => answer(incoming, response).catch(() => response.destroy()))
  // This status makes Codex fall back from a WebSocket to plain requests at once.
  server.on('upgrade', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\n\r\n'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    url: `${url}/v1`,
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'scripted',
      OPENAI_BASE_URL: `${url}/v1`,
      CODEX_API_KEY: 'scripted',
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: '127.0.0.1',
    },
    requests,
    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}
