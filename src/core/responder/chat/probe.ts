// What `doctor` asks of a model server. No file and no question is sent.
import { jsonSchema, streamText, tool } from 'ai'
import { MINUTE } from '../../time.ts'
import type { EngineSetup, EngineTrouble } from '../engine.ts'
import { instructionsWith, PROMPT } from '../instructions.ts'
import { contextSize, modelOf, SMALLEST_CONTEXT, smallContext, troubleOf } from './client.ts'

/** A local model may have to be loaded first. */
const PATIENCE = 3 * MINUTE
/** Words of one token each, which leave room in the smallest context for the instructions and a reply. */
const PADDING_TOKENS = SMALLEST_CONTEXT - 3000
/** A count below this is a server that does not really count. */
const CREDIBLE_TOKENS = 1000

export async function probeServer(
  setup: EngineSetup,
  signal?: AbortSignal,
): Promise<{ version: string; trouble?: EngineTrouble }> {
  const limit = AbortSignal.any([AbortSignal.timeout(PATIENCE), ...(signal ? [signal] : [])])
  const trouble = await findTrouble(setup, limit).catch((error) => troubleOf(error, setup))
  return { version: setup.url ?? '', trouble }
}

async function findTrouble(setup: EngineSetup, signal: AbortSignal): Promise<EngineTrouble | undefined> {
  const { calls } = await firstTurn(setup, PROMPT, signal)
  const size = await contextSize(setup, signal)
  if (size && size < SMALLEST_CONTEXT) return smallContext(size)
  if (calls === 0) return { code: 'calls_no_tools' }
  if (size) return undefined
  // The server does not say, so see how much of a long prompt it takes.
  const { taken } = await firstTurn(setup, `${'the '.repeat(PADDING_TOKENS)}\n\n${PROMPT}`, signal)
  return taken > CREDIBLE_TOKENS && taken < PADDING_TOKENS ? smallContext(taken) : undefined
}

async function firstTurn(
  setup: EngineSetup,
  prompt: string,
  signal: AbortSignal,
): Promise<{ calls: number; taken: number }> {
  const inputSchema = jsonSchema({ type: 'object', properties: {} })
  const { fullStream } = streamText({
    model: modelOf(setup),
    system: instructionsWith(),
    prompt,
    tools: { question: tool({ description: 'Gives the question to answer. Call it first.', inputSchema }) },
    abortSignal: signal,
    maxRetries: 0,
    onError: () => {},
  })
  const turn = { calls: 0, taken: 0 }
  for await (const part of fullStream) {
    if (part.type === 'error') throw part.error
    if (part.type === 'tool-call') turn.calls++
    if (part.type === 'finish-step') turn.taken = part.usage.inputTokens ?? 0
  }
  signal.throwIfAborted()
  return turn
}
