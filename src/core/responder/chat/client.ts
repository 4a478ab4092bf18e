// The way to the owner's model server, and what its failures mean.
import { once } from 'node:events'
import { request as httpRequest, type IncomingMessage } from 'node:http'
import { request as httpsRequest } from 'node:https'
import { Readable } from 'node:stream'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { APICallError, type LanguageModel, RetryError } from 'ai'
import { messageOf } from '../../errors.ts'
import { proxyAgent, proxyFor } from '../../relays/proxy.ts'
import { parseJson } from '../../text.ts'
import { SECOND } from '../../time.ts'
import { troubleWith } from '../agent.ts'
import type { EngineSetup, EngineTrouble } from '../engine.ts'

/** The instructions, a question with its passages, one page of a file and an answer. */
export const SMALLEST_CONTEXT = 16_384

// The library would print its warnings, over the dashboard too.
globalThis.AI_SDK_LOG_WARNINGS = false

function keyOf({ keyEnv, env }: EngineSetup): string | undefined {
  return keyEnv ? env[keyEnv]?.trim() : undefined
}

/** Unlike Node's fetch, this honours the owner's proxy, waits for a slow model, and follows no redirect elsewhere. */
async function send(env: NodeJS.ProcessEnv, url: URL, init: RequestInit = {}): Promise<Response> {
  const proxy = proxyFor(url, env)
  const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    signal: init.signal ?? undefined,
    // A connection of its own each time: llama.cpp hangs up on one that is used again after an error.
    agent: proxy ? await proxyAgent(proxy, {}) : false,
  })
  request.on('error', () => {})
  const [response] = (await once(request.end(init.body ?? undefined), 'response')) as [IncomingMessage]
  const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)])
  return new Response(Readable.toWeb(response) as ReadableStream, { status: response.statusCode, headers })
}

export function modelOf(setup: EngineSetup): LanguageModel {
  const base = new URL(setup.url ?? '')
  const provider = createOpenAICompatible({
    name: 'server',
    baseURL: base.origin + base.pathname,
    queryParams: Object.fromEntries(base.searchParams),
    apiKey: keyOf(setup),
    includeUsage: true,
    async fetch(address, init) {
      const url = new URL(String(address))
      const response = await send(setup.env, url, init)
      if (response.status !== 404 || base.pathname !== '/') return response
      // Ollama and vLLM print their address without the /v1 that their API lies under.
      await response.body?.cancel()
      return send(setup.env, new URL(`/v1${url.pathname}${url.search}`, url), init)
    },
  })
  return provider.chatModel(setup.model ?? '')
}

/** What each server that we know of says about its models. */
interface Description {
  readonly models?: { readonly name?: string; readonly context_length?: number }[]
  readonly default_generation_settings?: { readonly n_ctx?: number }
  readonly data?: { readonly id?: string; readonly max_model_len?: number }[]
}

/** In tokens, if the server says. Ollama does only while the model is loaded. */
export async function contextSize(setup: EngineSetup, signal?: AbortSignal): Promise<number | undefined> {
  const base = new URL(setup.url ?? '')
  const key = keyOf(setup)
  const describe = async (path: string): Promise<Description | undefined> => {
    const url = new URL(base.origin + base.pathname.replace(/(\/v1)?\/?$/, '') + path)
    const limit = AbortSignal.any([AbortSignal.timeout(5 * SECOND), ...(signal ? [signal] : [])])
    const text = await send(setup.env, url, { signal: limit, headers: key ? { authorization: `Bearer ${key}` } : {} })
      .then((response) => response.text())
      .catch(() => '')
    return parseJson(text) as Description | undefined
  }
  const [ollama, llamaCpp, vllm] = await Promise.all(['/api/ps', '/props', '/v1/models'].map(describe))
  const isOurs = (name?: string): boolean => name === setup.model || name === `${setup.model}:latest`
  return (
    ollama?.models?.find?.(({ name }) => isOurs(name))?.context_length ||
    llamaCpp?.default_generation_settings?.n_ctx ||
    vllm?.data?.find?.(({ id }) => isOurs(id))?.max_model_len
  )
}

export function smallContext(tokens?: number): EngineTrouble {
  return { code: 'small_context', detail: tokens ? String(tokens) : '' }
}

/** Servers agree on their status codes less than on their words. */
export function troubleOf(failure: unknown, setup: EngineSetup): EngineTrouble {
  const error = RetryError.isInstance(failure) ? failure.lastError : failure
  const call = APICallError.isInstance(error) ? error : undefined
  const status = call?.statusCode
  const message = (error as Error | undefined)?.message ?? messageOf(error)
  const words = `${message} ${call?.responseBody ?? ''}`
  const key = keyOf(setup)
  const detail = key ? message.replaceAll(key, '…') : message

  if (/context.?(size|length|window)|maximum.{0,20}tokens/i.test(words)) return smallContext()
  if (/not support tools|tool.choice|tools param requires/i.test(words)) return { code: 'calls_no_tools' }
  if (/content.?(filter|policy)/i.test(words)) return troubleWith('refused', detail)
  if (status === 402 || /insufficient.(quota|credit|balance)|billing|budget/i.test(words)) return { code: 'billing' }
  if (status === 401 || status === 403) return { code: 'bad_key', detail: setup.keyEnv ?? '' }
  if (status === 404 && /model/i.test(words)) return { code: 'unknown_model' }
  if (status === 429) {
    const seconds = Number(call?.responseHeaders?.['retry-after'])
    return { code: 'rate_limited', resumesAt: seconds > 0 ? Date.now() + seconds * SECOND : undefined }
  }
  if (status !== undefined && status >= 300 && status < 500 && status !== 408) {
    return troubleWith('refused', `${status} ${detail}`)
  }
  // The server itself reported this in mid-stream, as llama.cpp does when it cannot parse what the model wrote.
  if (!(error instanceof Error)) return troubleWith('refused', detail)
  // No words, since they may quote the question or a file.
  const { code } = Object(error.cause ?? error) as NodeJS.ErrnoException
  return troubleWith('overloaded', String(code ?? status ?? ''))
}
