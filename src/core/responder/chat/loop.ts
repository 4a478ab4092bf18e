// The tool loop of the `api` engine.
import { jsonSchema, stepCountIs, streamText, type ToolSet, tool } from 'ai'
import { MAX_TURNS } from '../../fence/lockdown/lockdown.ts'
import type { EngineOutcome, EngineRun, EngineSetup, EngineTrouble } from '../engine.ts'
import { PROMPT } from '../instructions.ts'
import { callTool, definitionsOf } from '../tool-calls.ts'
import { contextSize, modelOf, SMALLEST_CONTEXT, smallContext, troubleOf } from './client.ts'

export async function runLoop(setup: EngineSetup, { tools, instructions, signal }: EngineRun): Promise<EngineOutcome> {
  const usage = { model: setup.model ?? '', inputTokens: 0, outputTokens: 0 }
  let trouble: EngineTrouble | undefined
  let calls = 0
  let replied = false
  let isOllama = false

  const offered: ToolSet = {}
  for (const { name, description, inputSchema } of definitionsOf(tools)) {
    const execute = async (input: unknown): Promise<string> => {
      const { text, isError } = await callTool(tools, name, input)
      replied ||= name === 'reply' && !isError
      return text
    }
    offered[name] = tool({ description, inputSchema: jsonSchema(inputSchema), execute })
  }

  /** Ollama cuts what does not fit its context without a word, so its answers would rest on half a question. */
  const wouldTruncate = async (turns: number): Promise<boolean> => {
    const size = isOllama && turns === 1 ? await contextSize(setup, signal) : undefined
    if (size && size < SMALLEST_CONTEXT) trouble = smallContext(size)
    return trouble !== undefined
  }

  const { fullStream } = streamText({
    model: modelOf(setup),
    system: instructions,
    prompt: PROMPT,
    tools: offered,
    stopWhen: [stepCountIs(MAX_TURNS), () => replied, ({ steps }) => wouldTruncate(steps.length)],
    providerOptions: setup.effort ? { server: { reasoningEffort: setup.effort } } : {},
    abortSignal: signal,
    includeRawChunks: true,
    onChunk({ chunk }) {
      if (chunk.type === 'raw') isOllama ||= Object(chunk.rawValue).system_fingerprint === 'fp_ollama'
    },
    onError: () => {},
  })

  let turns = 0
  try {
    for await (const part of fullStream) {
      if (part.type === 'error') throw part.error
      if (part.type === 'tool-call') calls++
      if (part.type !== 'finish-step') continue
      turns++
      usage.inputTokens += part.usage.inputTokens ?? 0
      usage.outputTokens += part.usage.outputTokens ?? 0
    }
    if (calls === 0 && !signal.aborted) trouble = { code: 'calls_no_tools' }
  } catch (error) {
    trouble = troubleOf(error, setup)
    // Once the first turn has fitted, it may be this question alone that is too much for the model.
    if (trouble.code === 'small_context' && turns > 0) trouble = { code: 'refused' }
  }
  return { usage: turns > 0 ? usage : undefined, trouble }
}
